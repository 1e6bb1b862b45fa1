package quantize

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

// onALine puts label i at the i-th position on one axis.
func onALine(positions ...int16) *Distances {
	var points []Point
	for _, x := range positions {
		points = append(points, Point{x})
	}
	d := new(Distances)
	d.Set(points)
	return d
}

func TestVectorMedian(t *testing.T) {
	d, opaque := onALine(0, 10, 20, 100), window{255, 255, 255, 255, 255, 255, 255, 255, 255}
	for _, c := range []struct {
		name          string
		labels, alpha window
		want          uint8
	}{
		{"a speck goes", window{0, 0, 0, 0, 3, 0, 0, 0, 0}, opaque, 0},
		{"an edge stays", window{0, 3, 3, 0, 3, 3, 0, 3, 3}, opaque, 3},
		// The sums are 410, 400 and 490.
		{"the middle color beats the commonest", window{0, 0, 0, 0, 3, 3, 3, 3, 1}, opaque, 1},
		{"transparent pixels have no say", window{0, 0, 0, 0, 3, 0, 0, 0, 0}, window{4: 1}, 3},
		{"faint pixels have little", window{0, 0, 0, 0, 3, 0, 0, 0, 0}, window{9, 9, 9, 9, 99, 9, 9, 9, 9}, 3},
		{"the center wins a tie", window{0, 0, 0, 0, 2, 2, 2, 2, 1}, window{1, 1, 1, 1, 1, 1, 1, 1, 0}, 2},
	} {
		if got := d.vectorMedian(&c.labels, &c.alpha); got != c.want {
			t.Errorf("%s: got %d, want %d", c.name, got, c.want)
		}
	}
}

// plainFilter is the vector median filter, pixel by pixel.
func plainFilter(p *picture.Picture, labels []uint8, d *Distances) []uint8 {
	filtered := make([]uint8, len(labels))
	for i := range filtered {
		var around, alpha window
		for place := range around {
			x, y := min(max(i%p.Width+place%3-1, 0), p.Width-1), min(max(i/p.Width+place/3-1, 0), p.Height-1)
			around[place], alpha[place] = labels[y*p.Width+x], p.Alpha(y*p.Width+x)
		}
		filtered[i] = d.vectorMedian(&around, &alpha)
	}
	return filtered
}

func TestSegmentAgreesWithThePlainFilter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		p := picture.New(1+trial%150, 1+random.IntN(6), trial%4 == 0)
		// Few places make ties, and some labels share a color.
		points, labels := make([]Point, []int{2, 3, 11, 16, 17, 64}[random.IntN(6)]), make([]uint8, p.Pixels())
		for i := range points {
			points[i] = Point{int16(random.IntN(3)*2048 - 2048), int16(random.IntN(3) * 700), int16(random.IntN(3) * 7)}
		}
		for i := range labels {
			labels[i] = uint8(random.IntN(len(points)))
			if i > 0 && random.IntN(3) > 0 {
				labels[i] = labels[i-1]
			}
			if p.A != nil {
				p.A[i] = []uint8{0, 7, 255, 255, 255, 255}[random.IntN(6)]
			}
		}
		var d Distances
		d.Set(points)
		checkRuns(t, p, Segment(p, labels, nil), labels)
		checkRuns(t, p, Segment(p, labels, &d), plainFilter(p, labels, &d))
	}
}

func checkRuns(t *testing.T, p *picture.Picture, s *Segmentation, labels []uint8) {
	t.Helper()
	defer s.Release()
	var want []Run
	for i, label := range labels {
		run := Run{
			Y: int32(i / p.Width), Start: int32(i % p.Width), End: int32(i%p.Width + 1), Label: label,
			Alpha: p.Alpha(i),
		}
		switch {
		case run.Alpha == 0:
		case run.Start > 0 && labels[i-1] == label && p.Alpha(i-1) == run.Alpha:
			want[len(want)-1].End++
		default:
			want = append(want, run)
		}
	}
	if !slices.Equal(s.Runs, want) {
		t.Fatalf("%d×%d: got %v, want %v", p.Width, p.Height, s.Runs, want)
	}
}

func TestPalettes(t *testing.T) {
	for _, palette := range []*Palette{Basic, Cube} {
		for label := range palette.Size {
			if got := palette.Label(palette.Color(label)); got != label {
				t.Errorf("of %d colors, that of label %d has label %d", palette.Size, label, got)
			}
		}
		for name := range colorspace.Name(colorspace.NameCount) {
			if got := palette.Name(palette.Label(name.RGB())); got != name {
				t.Errorf("of %d colors, %v is called %v", palette.Size, name, got)
			}
		}
	}
}
