package cumhist

import (
	"slices"
	"testing"

	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "cumhist", "cumhist:metric=l1", "cumhist:metric=l2", "cumhist:bins=8x2x2", "cumhist:bins=7x3x5,metric=l1", "cumhist:bins=1x9x9,metric=l2")
}

func TestSumsRunAlongThreeAxes(t *testing.T) {
	bins := histogram.Bins{H: 4, S: 2, V: 3}
	counts, want := make([]int64, bins.Len()), make([]int64, bins.Len())
	for i := range counts {
		counts[i] = 1 << i
		h, s, v := bins.Place(i)
		for j := range want {
			if h2, s2, v2 := bins.Place(j); h <= h2 && s <= s2 && v <= v2 {
				want[j] += counts[i]
			}
		}
	}
	if accumulate(counts, bins); !slices.Equal(counts, want) {
		t.Errorf("got %b, want %b", counts, want)
	}
}

func BenchmarkSearch(b *testing.B) {
	methodtest.Benchmark(b, Definition, "cumhist", "cumhist:metric=l1", "cumhist:metric=l2", "cumhist:bins=8x2x2")
}
