package projection

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestApplyMatchesTheMatrixBeforeRounding(t *testing.T) {
	const n = 37
	random := rand.New(rand.NewPCG(1, 1))
	matrix, mean, features := make([][Axes]float64, n), make([]float64, n), make([]float32, n)
	var want [Axes]float64
	// The first feature is unused, so its row is zero.
	for i := 1; i < n; i++ {
		mean[i], features[i] = 100, 100+random.Float32()
		for axis := range Axes {
			matrix[i][axis] = (2*random.Float64() - 1) / float64(i)
			want[axis] += (float64(features[i]) - mean[i]) * matrix[i][axis]
		}
	}
	p := New(matrix, mean)
	if p.Features() != n {
		t.Fatalf("got %d features, want %d", p.Features(), n)
	}
	for axis, got := range p.Apply(features) {
		if !(math.Abs(float64(got)-want[axis]) < 0.015) {
			t.Errorf("axis %d is %v, want %v", axis, got, want[axis])
		}
	}
}

func TestAddRowsEqualsPlain(t *testing.T) {
	// These sums are exact, whether or not a product is rounded.
	weights, rows := []float32{0.5, -0.25, 2}, make([]byte, 3*rowWidth)
	for i := range rows {
		rows[i] = byte(37 * i)
	}
	got := [rowWidth]float32{1, 2, 63: 3}
	want := got
	addRows(&got, rows, weights)
	addRowsPlain(&want, rows, weights)
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
