package layout

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/picture"
)

func measure(p *picture.Picture, labels ...uint8) []Entry {
	entries := make([]Entry, 3)
	Measure(entries, quantize.Segment(p, labels, nil))
	return entries
}

func check(t *testing.T, got, want []Entry, tolerance float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, tolerance)); diff != "" {
		t.Error(diff)
	}
}

func TestMeasure(t *testing.T) {
	// Pixel centers are at eighths across, and at quarters down.
	got := measure(picture.New(4, 2, false),
		0, 0, 0, 0,
		1, 2, 2, 1)
	check(t, got, []Entry{
		{0.5, 0.5, 0.25, math.Sqrt(5) / 8}, {0.25, 0.5, 0.75, 3.0 / 8}, {0.25, 0.5, 0.75, 1.0 / 8},
	}, 1e-12)
	check(t, []Entry{
		Union(Union(Entry{}, got[1]), Union(got[2], Entry{})),
	}, []Entry{{0.5, 0.5, 0.75, math.Sqrt(5) / 8}}, 1e-12)
	check(t, []Entry{Union(got[0], Union(got[1], got[2]))}, []Entry{{1, 0.5, 0.5, 3.0 / 8}}, 1e-12)
}

func TestMeasureWeightsByAlpha(t *testing.T) {
	p := picture.New(2, 2, true)
	p.A = []uint8{150, 50, 200, 0}
	check(t, measure(p, 0, 0, 1, 2), []Entry{{0.5, 3.0 / 8, 0.25, math.Sqrt(3) / 8}, {0.5, 0.25, 0.75, 0}, {}}, 1e-7)
}

func TestPlaceAndSpread(t *testing.T) {
	corner, opposite, center := &Entry{}, &Entry{X: 1, Y: 1, Spread: 0.1}, &Entry{X: 0.5, Y: 0.5, Spread: 0.4}
	got := []float64{
		Place(corner, opposite), Place(corner, center), Place(center, center), Spread(corner, corner),
		Spread(corner, center), Spread(center, opposite),
	}
	if diff := cmp.Diff([]float64{0, 0.5, 1, 1, 0, 0.25}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPackings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for packing, tolerance := range map[*Packing]float64{Fine: 0.0005, Compact: 0.002} {
		entries := []Entry{{0.5, 1, 1, math.Sqrt(0.5)}, {}}
		for range 60 {
			entries = append(entries, Entry{0.5 / 60, random.Float64(), random.Float64(), 0.7 * random.Float64()})
		}
		stored, got, total := make([]byte, len(entries)*packing.Size), make([]Entry, len(entries)), 0.0
		packing.Put(stored, packing.Size, entries)
		for i := range got {
			got[i] = packing.Get(stored[i*packing.Size:])
			total += got[i].Share
		}
		check(t, got, entries, tolerance)
		if math.Abs(total-1) > 1e-12 {
			t.Errorf("the shares sum to %v", total)
		}
	}
}

func TestQuickFineAgreesWithGet(t *testing.T) {
	packed := make([]byte, 8)
	Fine.Put(packed, Fine.Size, []Entry{{0.9, 0.99, 0.3, 0.7}})
	packed[6], packed[7] = 0xff, 0xff
	share, x, y, spread := QuickFine(packed)
	check(t, []Entry{{float64(share), float64(x), float64(y), float64(spread)}}, []Entry{Fine.Get(packed)}, 1e-6)
}
