package kernel

import "encoding/binary"

//go:generate go run -C gen ./norms -out ../norms_amd64.s -stubs ../norms_stubs_amd64.go -pkg kernel
//go:generate go run -C gen ./normsneon -out ../norms_arm64.s -stubs ../norms_stubs_arm64.go

// MaxNormWeight is the largest weight for [DifferenceNorms].
const MaxNormWeight = 63

// Norms are a vector's sum of magnitudes, sum of squares, and largest magnitude.
type Norms struct{ Sum, Squares, Largest uint64 }

// DifferenceNorms returns the exact norms of weights × (values − center), where
// values holds up to 8,192 little-endian 16-bit numbers.
func DifferenceNorms(values []byte, center, weights []uint16) Norms {
	values, weights = values[:2*len(center)], weights[:len(center)]
	var norms Norms
	done := differenceNorms(&norms, values, center, weights)
	norms.add(values[2*done:], center[done:], weights[done:])
	return norms
}

func (n *Norms) add(values []byte, center, weights []uint16) {
	for i, c := range center {
		value := binary.LittleEndian.Uint16(values[2*i:])
		term := uint64(max(value, c)-min(value, c)) * uint64(weights[i])
		n.Sum, n.Squares, n.Largest = n.Sum+term, n.Squares+term*term, max(n.Largest, term)
	}
}

// SquaredDistance returns the squared Euclidean distance between two vectors of up to 32,768 bytes.
func SquaredDistance(a, b []byte) int {
	b = b[:len(a)]
	sum, done := squaredDistance(a, b)
	for i, value := range a[done:] {
		difference := int(value) - int(b[done+i])
		sum += difference * difference
	}
	return sum
}
