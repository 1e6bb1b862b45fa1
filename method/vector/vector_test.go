package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/method"
)

// families are the shapes that networks' vectors have.
var families = map[string]func(random *rand.Rand, i int) float64{
	"normal":         func(r *rand.Rand, _ int) float64 { return r.NormFloat64() },
	"after a ReLU":   func(r *rand.Rand, i int) float64 { return max(0, r.NormFloat64()-1) + float64(1/(i+1)) },
	"a narrow cone":  func(r *rand.Rand, i int) float64 { return 1e20 * (5*math.Sin(float64(i+1)) + r.NormFloat64()) },
	"loud axes":      func(r *rand.Rand, i int) float64 { return r.NormFloat64() * 100 / float64(i*i+1) },
	"all of a value": func(*rand.Rand, int) float64 { return -3e-30 },
}

func draw(random *rand.Rand, family func(*rand.Rand, int) float64, dimensions int) []float32 {
	values := make([]float32, dimensions)
	for i := range values {
		values[i] = float32(family(random, i))
	}
	return values
}

func cosine(a, b []float32) float64 {
	var product, first, second float64
	for i := range a {
		product += float64(a[i]) * float64(b[i])
		first += float64(a[i]) * float64(a[i])
		second += float64(b[i]) * float64(b[i])
	}
	return product / math.Sqrt(first) / math.Sqrt(second)
}

// bounds is a collector that takes every row's bound.
type bounds map[int]float64

func (bounds) Threshold() float64            { return 0 }
func (b bounds) Offer(row int)               { b[row] = 1 }
func (b bounds) Note(row int, bound float64) { b[row] = bound }

func TestScoresAreCosinesAndBoundsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, family := range families {
		for _, dimensions := range []int{1, 3, 64, 100, 512, MaxDimensions} {
			m := vectors{"test", Width(dimensions)}
			var all [][]float32
			var rows []byte
			for range blockRows + 7 {
				all = append(all, draw(random, family, dimensions))
				descriptor, err := Encode(all[len(all)-1])
				if err != nil {
					t.Fatal(err)
				}
				rows = append(rows, descriptor...)
			}
			segment := method.Segment{
				Count: len(all), Rows: method.NewBlob(rows, nil), Accelerator: method.NewBlob(m.Accelerate(rows), nil),
			}
			for _, target := range [][]float32{all[0], draw(random, families["normal"], dimensions)} {
				scorer, err := m.Prepare(method.Query{Vector: target})
				if err != nil {
					t.Fatal(err)
				}
				noted := bounds{}
				scorer.Scan(segment, noted)
				for row, values := range all {
					score := scorer.Score(rows[row*m.width:][:m.width])
					tolerance := 0.01
					if name == "loud axes" {
						tolerance = 0.1
					}
					if want := cosine(target, values); !(math.Abs(score.Raw-want) < tolerance && noted[row] >= score.Value) {
						t.Fatalf("%s, %d values: %+v has the cosine %v and the bound %v", name, dimensions, score, want, noted[row])
					}
				}
			}
		}
	}
}

func TestKernelsMatchTheirPlainVersions(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, dimensions := range []int{64, 192, MaxDimensions} {
		stride := dimensions/2 + rowHeaderBytes
		rows, weights := make([]byte, 5*stride), make([]byte, dimensions)
		_, _ = random.Read(rows)
		_, _ = random.Read(weights)
		got, want := make([]int32, 5), make([]int32, 5)
		dotCodes(got, rows, weights, stride)
		dotCodesPlain(want, rows, weights, stride)
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	codes := slices.Repeat([]byte{255}, MaxDimensions)
	if got := dot(codes, slices.Repeat([]int16{-largestWeight}, MaxDimensions)); got != -255*largestWeight*MaxDimensions {
		t.Errorf("the largest dot product is %d", got)
	}
}

func TestVectorsWithoutADirectionAreRefused(t *testing.T) {
	nan, infinite := float32(math.NaN()), float32(math.Inf(1))
	for _, values := range [][]float32{nil, {0, 0}, {1, nan}, {infinite}, slices.Repeat([]float32{1}, MaxDimensions+1)} {
		if _, err := Encode(values); err == nil {
			t.Errorf("%.20v was taken", values)
		}
	}
}
