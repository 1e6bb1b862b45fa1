package features

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func TestAMirrorChangesOnlyTheLayout(t *testing.T) {
	p := methodtest.Scene(4, 128, 88)
	for i := range p.R {
		if (i%p.Width+2*(i/p.Width))%23 < 4 {
			p.G[i] /= 2
		}
	}
	mirrored := methodtest.Paint(p.Width, p.Height, func(x, y int) colorspace.RGB {
		return p.Color(y*p.Width + p.Width - 1 - x)
	})
	want, got := Append(nil, p), Append(nil, mirrored)
	if len(got) != Len() {
		t.Fatalf("got %d features, want %d", len(got), Len())
	}
	layout, near := Len()-layoutLen, cmpopts.EquateApprox(0, 0.003)
	if diff := cmp.Diff(want[:layout], got[:layout], near); diff != "" {
		t.Errorf("(-picture +mirror):\n%s", diff)
	}
	if cmp.Equal(want[layout:], got[layout:], near) {
		t.Error("the layout does not tell the mirror image")
	}
}

func TestEverySizeGivesTheSameFiniteFeaturesInAnyWorkspace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for side := 1; side <= picture.WorkingSide; side++ {
		size := [2]int{side, picture.WorkingSide - random.IntN(2)*random.IntN(picture.WorkingSide)}
		p := methodtest.Scene(side, size[side%2], size[1-side%2])
		reused := Append(nil, p)
		if slices.ContainsFunc(reused, func(value float32) bool { return !(math.Abs(float64(value)) < 10) }) {
			t.Fatalf("%d×%d has a feature out of range", p.Width, p.Height)
		}
		if !slices.Equal(reused, new(workspace).append(nil, p)) {
			t.Fatalf("%d×%d depends on the pictures before it", p.Width, p.Height)
		}
	}
}

func TestHistogramsSumToOne(t *testing.T) {
	roots := Append(nil, methodtest.Scene(7, 100, 128))
	for i, part := range Parts()[:2] {
		var sum float32
		for _, value := range roots[i*part.Len:][:part.Len] {
			sum += value * value
		}
		// A hue between two bins gets up to 3.5% more than one on a bin.
		if sum < 0.999 || sum > 1.036 {
			t.Errorf("%s sums to %v", part.Name, sum)
		}
	}
}

func TestLogMomentsActOnEigenvalues(t *testing.T) {
	// The rows of a scaled reflection have these eigenvalues as their second moments.
	w, random := new(workspace), rand.New(rand.NewPCG(2, 1))
	var normal, eigenvalues [order]float32
	for i := range normal {
		normal[i], eigenvalues[i] = float32(random.NormFloat64()), float32(2*math.Pow(0.75, float64(i)))
	}
	normalize(normal[:])
	vector := func(i, k int) float32 {
		if i == k {
			return 1 - 2*normal[i]*normal[k]
		}
		return -2 * normal[i] * normal[k]
	}
	channels := w.channels.reset(order, order)
	for i := range channels.values {
		channels.values[i] = vector(i/order, i%order) * root(eigenvalues[i%order])
	}
	entries := mirrorEntries(func(channel int) int { return channel })
	for n, got := range w.appendLogMoments(nil, channels, entries) {
		i, j := int(entries[n].at)/order, int(entries[n].at)%order
		var want float32
		for k, value := range eigenvalues {
			for _, shift := range shifts {
				want += vector(i, k) * vector(j, k) * value / (value + shift)
			}
		}
		want *= 2 * entries[n].gain
		if math.Abs(float64(got-want)) > 0.002 {
			t.Errorf("entry %d, %d is %v, want %v", i, j, got, want)
		}
	}
}
