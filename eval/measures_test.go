package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func TestMeasuresWorkedOnPaper(t *testing.T) {
	r := ranks{1, 3, 4, 22}
	near(t, "AP", r.averagePrecision(), (1+2.0/3+3.0/4+4.0/22)/4)
	near(t, "P@3", r.precision(3), 2.0/3)
	near(t, "P@20", r.precision(20), 3.0/20)
	near(t, "N-S", r.nisterStewenius(), 3)
	near(t, "effectiveness", r.effectiveness(), 3.0/4)
	near(t, "worst", float64(r.worst()), 22)
	curve := r.interpolatedPrecision()
	for step, want := range map[int]float64{0: 1, 5: 1, 6: 0.75, 15: 0.75, 16: 4.0 / 22, 20: 4.0 / 22} {
		near(t, "curve", curve[step], want)
	}
}

func TestEffectivenessOfMoreMatchesThanFit(t *testing.T) {
	var odd ranks
	for rank := 1; rank < 100; rank += 2 {
		odd = append(odd, rank)
	}
	near(t, "effectiveness", odd.effectiveness(), 11.0/21)
}

func TestTiesPutWrongHitsFirst(t *testing.T) {
	r := ranking{{0, 0.5, true}, {1, 0.5, true}, {2, 0.5, false}, {3, 0.9, true}, {4, 0.1, false}}
	if files, at := r.matches(); !slices.Equal(files, []int{3, 0, 1}) || !slices.Equal(at, ranks{1, 3, 4}) {
		t.Errorf("files %v at %v", files, at)
	}
}

func TestRankingAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		r := make(ranking, 1+random.IntN(40))
		for i := range r {
			r[i] = candidate{i, float64(random.IntN(8)), random.IntN(3) == 0}
		}
		sorted := slices.Clone(r)
		sort.SliceStable(sorted, func(i, j int) bool { return sorted[i].before(sorted[j]) })
		var want ranks
		for i, c := range sorted {
			if c.match {
				want = append(want, i+1)
			}
		}
		if _, got := r.matches(); !slices.Equal(got, want) {
			t.Fatalf("%v: ranks %v, want %v", r, got, want)
		}
		if got := r.top(5); !slices.Equal(got, sorted[:min(5, len(r))]) {
			t.Fatalf("%v: top %v", r, got)
		}
	}
}
