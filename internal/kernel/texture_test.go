package kernel

import "testing"

func TestTextureFiltersMatchPlain(t *testing.T) {
	for _, s := range []Strip{{Width: 8, Stride: 5, Rows: 1}, {Width: 32, Stride: 34, Rows: 2}, {Width: 128, Stride: 130, Rows: 4}} {
		s.Pixels = unitFloats(1, (s.Rows+1)*s.Stride+s.Width+2)
		for _, filter := range []struct {
			name    string
			outputs int
			fast    func(dst []float32, scale float32)
			plain   func(dst, src []float32, width, stride, rows int, scale float32)
		}{{"Edges", 4, s.Edges, edgesPlain}, {"Lines", 4, s.Lines, linesPlain}, {"Spots", 2, s.Spots, spotsPlain}} {
			sameFloats(t, filter.name, unitFloats(2, filter.outputs*s.Width),
				func(dst []float32) { filter.fast(dst, 0.3) },
				func(dst []float32) { filter.plain(dst, s.Pixels, s.Width, s.Stride, s.Rows, 0.3) })
		}
	}
}
