package look_test

import (
	"testing"

	"github.com/huedex/huedex/method/look"
	"github.com/huedex/huedex/method/methodtest"
)

func TestConformance(t *testing.T) { methodtest.Run(t, look.Definition) }

func BenchmarkExtract(b *testing.B) {
	methodtest.BenchmarkExtract(b, methodtest.New(b, look.Definition, "look"))
}

func BenchmarkSearch(b *testing.B) { methodtest.Benchmark(b, look.Definition, "look") }
