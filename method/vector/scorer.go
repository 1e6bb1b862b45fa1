package vector

import (
	"fmt"
	"math"

	"github.com/huedex/huedex/method"
)

const (
	// unlikeWeight is how far feedback moves the query away from the unwanted pictures.
	unlikeWeight = 0.4
	// largestWeight keeps a dot product of the most dimensions within 31 bits.
	largestWeight = 2047
)

// scorer holds the query as whole numbers, so that every processor gives the same sums.
type scorer struct {
	weights []int16
	// unit turns the weights into a vector of length 1, and sum is the sum of that vector.
	unit, sum float64
}

// Prepare aims at the mean of the wanted vectors, less a part of the mean of the unwanted ones.
func (v vectors) Prepare(q method.Query) (method.Scorer, error) {
	if q.Colors != nil || q.Sketch != nil || len(q.Likes) == 0 && q.Vector == nil {
		return nil, fmt.Errorf("%w: it needs an example picture or a vector", method.ErrUnanswerable)
	}
	target := make([]float64, Dimensions(v.width))
	var likes [][]float32
	if q.Vector != nil {
		if err := check(q.Vector); err != nil {
			return nil, err
		}
		likes = append(likes, q.Vector)
	}
	for _, descriptor := range q.Likes {
		likes = append(likes, Decode(descriptor))
	}
	for _, values := range likes {
		if len(values) != len(target) {
			return nil, fmt.Errorf("the vector has %d values, but those named %s have %d", len(values), v.name, len(target))
		}
		addDirection(target, values, 1/float64(len(likes)))
	}
	for _, descriptor := range q.Unlikes {
		addDirection(target, Decode(descriptor), -unlikeWeight/float64(len(q.Unlikes)))
	}
	dropSharedDirection(target, q.Sample)
	return newScorer(target), nil
}

// dropSharedDirection centers a query on a sample. A picture near the collection's mean is fairly
// close to every query, and that says nothing that another method should be weighed against.
func dropSharedDirection(target []float64, sample [][]byte) {
	const leastSample = 32
	if len(sample) < leastSample {
		return
	}
	mean := make([]float64, len(target))
	values := make([]float32, len(target))
	for _, descriptor := range sample {
		decodeInto(values, descriptor)
		for i, value := range values {
			mean[i] += float64(value)
		}
	}
	var along, squares float64
	for i, value := range mean {
		along += float64(value * target[i])
		squares += float64(value * value)
	}
	// The mean of vectors that share no direction is only noise.
	const leastLength = 0.25
	if math.Sqrt(squares) < leastLength*float64(len(sample)) {
		return
	}
	for i, value := range mean {
		target[i] -= float64(along / squares * value)
	}
}

// addDirection adds a vector, scaled to a length, to sum.
func addDirection(sum []float64, values []float32, length float64) {
	squares := 0.0
	for _, value := range values {
		squares += float64(value) * float64(value)
	}
	if squares == 0 {
		return
	}
	scale := length / math.Sqrt(squares)
	for i, value := range values {
		sum[i] += float64(scale * float64(value))
	}
}

func newScorer(target []float64) *scorer {
	s := &scorer{weights: make([]int16, len(target))}
	largest := 0.0
	for _, value := range target {
		largest = max(largest, math.Abs(value))
	}
	if largest == 0 {
		return s
	}
	var sum, squares int64
	for i, value := range target {
		s.weights[i] = int16(math.Round(value / largest * largestWeight))
		sum += int64(s.weights[i])
		squares += int64(s.weights[i]) * int64(s.weights[i])
	}
	s.unit = 1 / math.Sqrt(float64(squares))
	s.sum = float64(sum) * s.unit
	return s
}

// Score is (1 + cosine) / 2.
func (s *scorer) Score(descriptor []byte) method.Score {
	offset, step := float64(readFloat(descriptor)), float64(readFloat(descriptor[4:]))
	product := float64(dot(descriptor[headerBytes:], s.weights))
	cosine := max(-1, min(1, float64(offset*s.sum)+float64(step*s.unit*product)))
	return method.Score{Value: (1 + cosine) / 2, Raw: cosine}
}

func dot(codes []byte, weights []int16) int32 {
	whole := len(weights) &^ 15
	return dotBytes(codes[:whole], weights[:whole]) + dotBytesPlain(codes[whole:], weights[whole:])
}

// dotBytesPlain returns a dot product. The fast version takes lengths that are multiples of 16.
func dotBytesPlain(codes []byte, weights []int16) (sum int32) {
	for i, weight := range weights {
		sum += int32(codes[i]) * int32(weight)
	}
	return sum
}
