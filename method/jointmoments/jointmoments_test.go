package jointmoments

import (
	"testing"

	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "joint-moments")
}

func BenchmarkSearch(b *testing.B) {
	methodtest.Benchmark(b, Definition, "joint-moments")
}
