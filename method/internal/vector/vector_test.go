package vector

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/query"
)

func TestRadiusCoversItsScore(t *testing.T) {
	const scale Scale = 0.3
	if got := scale.Score(0.3).Value; got != 0.5 {
		t.Errorf("the scale scores %v", got)
	}
	for distance := 1e-12; distance < 1e6; distance *= 1.07 {
		if radius := scale.Radius(scale.Score(distance).Value); radius < distance || radius > 1.001*distance+1e-6 {
			t.Fatalf("%v comes back as %v", distance, radius)
		}
	}
	if !math.IsInf(scale.Radius(0), 1) {
		t.Error("a threshold of 0 leaves something out")
	}
}

func points(pairs ...[2]byte) (descriptors [][]byte) {
	for _, pair := range pairs {
		descriptors = append(descriptors, []byte{pair[0], 0, pair[1], 0})
	}
	return descriptors
}

func TestFeedback(t *testing.T) {
	target := func(q method.Query) Target {
		target, err := Feedback{Repel: 0.5, Reweight: 1}.Target(q, 4, Words)
		if err != nil {
			t.Fatal(err)
		}
		return target
	}
	got := target(method.Query{Likes: points([2]byte{3, 4})})
	if !slices.Equal(got.Center, []float64{3, 4}) || !slices.Equal(got.Weights, []float64{1, 1}) {
		t.Errorf("a lone example gives %v", got)
	}
	// The liked agree on the first axis, and only it tells the unliked from them.
	got = target(method.Query{Likes: points([2]byte{20, 0}, [2]byte{20, 100}), Unlikes: points([2]byte{30, 50})})
	if !slices.Equal(got.Center, []float64{15, 50}) || got.Weights[0] < 2*got.Weights[1] ||
		math.Abs(sum(got.Weights)-2) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestFeedbackNeedsExamplesOfItsOwn(t *testing.T) {
	one := points([2]byte{1, 2})
	for _, q := range []method.Query{{}, {Unlikes: one}, {Likes: one, Colors: new(query.Query)}} {
		if _, err := (Feedback{}).Target(q, 4, Words); !errors.Is(err, method.ErrUnanswerable) {
			t.Errorf("%+v: %v", q, err)
		}
	}
	if _, err := (Feedback{}).Target(method.Query{Likes: one, Unlikes: [][]byte{{1}}}, 4, Words); err == nil {
		t.Error("a short descriptor is accepted")
	}
}
