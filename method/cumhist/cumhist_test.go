package cumhist

import (
	"testing"

	"github.com/huedex/huedex/method/hist"
	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "cumhist", "cumhist:metric=l1", "cumhist:metric=l2", "cumhist:bins=8x2x2",
		"cumhist:bins=7x3x5,metric=l1", "cumhist:bins=1x9x9,metric=l2")
}

func TestSharesTheColumnOfHist(t *testing.T) {
	for _, options := range []string{"", ":bins=8x2x2"} {
		got, want := methodtest.New(t, Definition, "cumhist"+options).Column(),
			methodtest.New(t, hist.Definition, "hist"+options).Column()
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	methodtest.Benchmark(b, Definition, "cumhist", "cumhist:metric=l1", "cumhist:metric=l2", "cumhist:bins=8x2x2")
}
