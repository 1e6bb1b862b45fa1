package moments

import (
	"testing"

	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "moments", "moments:weights=w3", "moments:weights=0/0.5/1000/0/0/1/0/0/0.001")
}

func BenchmarkSearch(b *testing.B) {
	methodtest.Benchmark(b, Definition, "moments", "moments:weights=w2", "moments:weights=w3", "moments:weights=0/0/1/0/0/9/0/0/0", "moments:weights=9/1/1/9/1/1/9/1/1")
}
