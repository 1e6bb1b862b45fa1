package hist

import (
	"testing"

	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "hist", "hist:metric=l2", "hist:metric=linf", "hist:metric=quadratic", "hist:bins=8x2x2", "hist:bins=7x3x1,metric=quadratic")
}

func BenchmarkSearch(b *testing.B) {
	methodtest.Benchmark(b, Definition, "hist", "hist:metric=l2", "hist:metric=linf", "hist:metric=quadratic", "hist:bins=8x2x2")
}
