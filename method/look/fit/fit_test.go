package main

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/huedex/huedex/method/look/internal/projection"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func TestTheLeadingDiscriminantIgnoresViews(t *testing.T) {
	// Column 0 is the widest but changes from view to view, and column 1 marks the class.
	const pictures = 200
	x, classes, random := newTable(pictures*views, projection.Axes), make([]int, pictures), rand.New(rand.NewPCG(1, 1))
	for i := range x.rows {
		classes[i/views] = i / views % 2
		for j := range x.columns {
			x.row(i)[j] = float32(0.1 * random.NormFloat64())
		}
		x.row(i)[0] *= 100
		x.row(i)[1] += float32(4*classes[i/views] - 2)
	}
	photos := samples{x, classes}
	all := training{photos: photos, graphics: photos, recolored: newTable(pictures, x.columns)}
	axes, err := discriminants(signal(all), noise(all))
	if err != nil {
		t.Fatal(err)
	}
	if share := math.Abs(axes.At(1, 0)) / mat.Norm(axes.ColView(0), 2); share < 0.99 {
		t.Errorf("the class's column is %v of the leading axis", share)
	}
}

func TestViewsStayInsideThePicture(t *testing.T) {
	for seed := range 40 {
		p := methodtest.Scene(seed, 160, 30+3*seed)
		for _, view := range viewsOf(p, rand.New(rand.NewPCG(uint64(seed), 1))) {
			if view.A != nil || view.Width != picture.WorkingSide {
				t.Fatalf("seed %d: a view is %d wide, or has blank corners", seed, view.Width)
			}
		}
	}
}
