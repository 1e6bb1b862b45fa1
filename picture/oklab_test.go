package picture_test

import (
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

func TestOKLabAgreesWithColorspace(t *testing.T) {
	levels := []uint8{1, 2, 9, 11, 12, 254}
	for level := 0; level < 256; level += 5 {
		levels = append(levels, uint8(level))
	}
	n := len(levels)
	p := picture.New(n*n*n+3, 1, false)
	for i := range p.R {
		p.R[i], p.G[i], p.B[i] = levels[i%n], levels[i/n%n], levels[i/n/n%n]
	}
	lab := p.OKLab()
	for i := range p.R {
		got := colorspace.OKLab{L: float64(lab.L[i]), A: float64(lab.A[i]), B: float64(lab.B[i])}
		if want := p.Color(i).OKLab(); !(got.DeltaE(want) < 0.0005) || got.L < 0 || got.L > 1 {
			t.Fatalf("%s: got %v, want %v", p.Color(i).Hex(), got, want)
		}
		if p.R[i] == p.G[i] && p.G[i] == p.B[i] && got.Chroma() != 0 {
			t.Fatalf("gray %s has chroma %v", p.Color(i).Hex(), got.Chroma())
		}
	}
}

func BenchmarkOKLab(b *testing.B) {
	p := picture.New(128, 85, false)
	for i := range p.R {
		p.R[i], p.G[i], p.B[i] = uint8(i), uint8(i>>3), uint8(7*i)
	}
	for b.Loop() {
		p.OKLab()
		p.Release()
	}
}
