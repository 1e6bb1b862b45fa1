package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// dctSample is the inverse DCT of T.81, A.3.3, at the center of sample (x, y) of size×size.
func dctSample(l *BlockLayout, block []int16, quantizer *[64]uint16, x, y int) float64 {
	basis := func(u uint8, x int) float64 {
		if u == 0 {
			return math.Sqrt2 / 2
		}
		return math.Cos(float64((2*x+1)*int(u)) * math.Pi / float64(2*l.size))
	}
	sum := 128.0
	for k, at := range zigzag {
		if k == 0 || l.Offset(k) != 0 {
			sum += float64(block[l.Offset(k)]) * float64(quantizer[k]) * basis(at%8, x) * basis(at/8, y) / 4
		}
	}
	return min(max(sum, 0), 255)
}

func TestInverseDCT(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var quantizer [64]uint16
	for k := range quantizer {
		quantizer[k] = uint16(1 + random.IntN(20))
	}
	for size := 1; size <= 8; size *= 2 {
		var l BlockLayout
		l.Reset(size, 19)
		coefficients, scales := make([]int16, l.Len()), l.DCTScales(&quantizer)
		for range l.Len() / 3 {
			coefficients[random.IntN(l.Len())] = int16(random.IntN(101) - 50)
		}
		got, plain := make([]uint8, l.Len()), make([]uint8, l.Len())
		l.InverseDCT(got, coefficients, &scales)
		inverseDCTPlain(plain, coefficients, &scales, l.size, l.stride)
		if !slices.Equal(got, plain) {
			t.Errorf("size %d differs from the plain version", size)
		}
		for i, sample := range got {
			x, y := i%(size*l.stride), i/(size*l.stride)
			want := dctSample(&l, coefficients[x/size:], &quantizer, x%size, y)
			if math.Abs(float64(sample)-want) > 0.501 {
				t.Fatalf("size %d: sample (%d, %d) is %d, want %.2f", size, x, y, sample, want)
			}
		}
	}
}
