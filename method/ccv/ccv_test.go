package ccv

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/method/internal/spatialtest"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func TestConformance(t *testing.T) { methodtest.Run(t, Definition, "ccv", "ccv:median=on") }
func TestFeedback(t *testing.T)    { spatialtest.CheckFeedback(t, methodtest.New(t, Definition, "ccv")) }
func TestDrawing(t *testing.T)     { spatialtest.CheckDrawing(t, methodtest.New(t, Definition, "ccv")) }

func TestColorsAreUnanswerable(t *testing.T) {
	_, err := methodtest.New(t, Definition, "ccv").Prepare(spatialtest.Text(t, "red"))
	if !errors.Is(err, method.ErrUnanswerable) {
		t.Error(err)
	}
}

// dotted is a black picture of 20×10 with some white pixels, each 0.5% of it.
func dotted(dots ...[2]int) *picture.Picture {
	p := picture.New(20, 10, false)
	for _, dot := range dots {
		i := dot[1]*p.Width + dot[0]
		p.R[i], p.G[i], p.B[i] = 255, 255, 255
	}
	return p
}

func TestCoherenceOnPaper(t *testing.T) {
	m, white := methodtest.New(t, Definition, "ccv"), quantize.Cube.Label(colorspace.RGB{R: 255, G: 255, B: 255})
	for _, c := range []struct {
		name        string
		p           *picture.Picture
		alpha, beta float64
	}{
		{"exactly 1%", dotted([2]int{3, 3}, [2]int{4, 3}), 0, 0.01},
		{"a diagonal", dotted([2]int{3, 3}, [2]int{4, 4}, [2]int{5, 5}), 0.015, 0},
		{"a V and a speck", dotted([2]int{3, 3}, [2]int{5, 3}, [2]int{4, 4}, [2]int{9, 9}), 0.015, 0.005},
		{"across the edge", dotted([2]int{19, 3}, [2]int{0, 4}, [2]int{1, 4}), 0, 0.015},
	} {
		pair := m.Describe(method.Descriptor(m, c.p)).(description).Colors[1]
		if pair.Label != white {
			t.Fatalf("%s: the second color is %+v", c.name, pair)
		}
		spatialtest.Near(t, c.name+": α", pair.Coherent, c.alpha, 1e-4)
		spatialtest.Near(t, c.name+": β", pair.Incoherent, c.beta, 1e-4)
	}
}

func TestDistanceOnPaper(t *testing.T) {
	m := methodtest.New(t, Definition, "ccv")
	// The histograms are the same, and 1.5% moves from α to β.
	score := methodtest.Compare(t, m, dotted([2]int{3, 3}, [2]int{4, 3}, [2]int{5, 3}),
		dotted([2]int{3, 3}, [2]int{5, 3}, [2]int{7, 3}))
	spatialtest.Near(t, "the distance", score.Raw, 0.03, 2e-4)
	spatialtest.Near(t, "the score", score.Value, 0.985, 1e-4)
	score = methodtest.Compare(t, m, spatialtest.Grid(4, "rb"), spatialtest.Grid(4, "gy"))
	if score.Raw != 2 || score.Value != 0 {
		t.Errorf("pictures with no color in common: %+v", score)
	}
	p := methodtest.Scene(1, 128, 85)
	if score := methodtest.Compare(t, m, p, spatialtest.UpsideDown(p)); score.Raw != 0 || score.Value != 1 {
		t.Errorf("upside down: %+v", score)
	}
}

// floodFill finds the coherence pairs pixel by pixel.
func floodFill(p *picture.Picture, labels []uint8) (pairs [axes]int64) {
	seen, total := make([]bool, len(labels)), int64(0)
	var fill func(x, y int, label uint8) int64
	fill = func(x, y int, label uint8) int64 {
		i := y*p.Width + x
		if x < 0 || x >= p.Width || y < 0 || y >= p.Height || seen[i] || labels[i] != label || p.Alpha(i) == 0 {
			return 0
		}
		seen[i] = true
		weight := int64(p.Alpha(i))
		for n := range 9 {
			weight += fill(x+n%3-1, y+n/3-1, label)
		}
		return weight
	}
	for i := range labels {
		total += int64(p.Alpha(i))
	}
	for i, label := range labels {
		if weight := fill(i%p.Width, i/p.Width, label); 100*weight > total {
			pairs[2*label] += weight
		} else {
			pairs[2*label+1] += weight
		}
	}
	return pairs
}

func TestRegionsAgreeWithFloodFill(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		p := picture.New(1+random.IntN(140), 1+random.IntN(30), trial%3 == 0)
		labels := make([]uint8, p.Pixels())
		for i := range labels {
			labels[i] = uint8(random.IntN(2 + trial%5))
			if i > 0 && random.IntN(1+trial%4) > 0 {
				labels[i] = labels[i-1]
			}
			if p.A != nil && (i/p.Width%9 != 4 || trial%2 == 0) {
				p.A[i] = []uint8{0, 60, 255, 255}[random.IntN(4)]
			}
		}
		got, want := findRegions(quantize.Segment(p, labels, nil)).coherencePairs(), floodFill(p, labels)
		if got != want {
			t.Fatalf("trial %d: got %v, want %v", trial, got[:12], want[:12])
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	methodtest.BenchmarkExtract(b, methodtest.New(b, Definition, "ccv"))
}

func BenchmarkSearch(b *testing.B) {
	spatialtest.BenchmarkSearch(b, methodtest.Corpora(b, methodtest.New(b, Definition, "ccv"))[0], nil)
}
