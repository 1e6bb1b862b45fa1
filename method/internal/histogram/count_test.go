package histogram

import (
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
)

func TestBinsAreExact(t *testing.T) {
	const n = 1<<16 - 3
	red, green, blue := make([]uint8, n), make([]uint8, n), make([]uint8, n)
	h, s, v := make([]float32, n), make([]float32, n), make([]float32, n)
	got, plain := make([]uint16, n), make([]uint16, n)
	for _, level := range []uint8{0, 1, 64, 127, 204, 255} {
		for i := range n {
			red[i], green[i], blue[i] = uint8(i), uint8(i>>8), level
		}
		red, green, blue = green, blue, red
		colorspace.ToHSV(h, s, v, red, green, blue)
		for _, b := range []Bins{{16, 4, 4}, {maxAxisBins, 5, 3}, {7, maxAxisBins, 1}, {18, 1, 255}} {
			grid := b.grid()
			findBins(got, h, s, v, &grid)
			findBinsPlain(plain, h, s, v, &grid)
			for i := range n {
				high := int(max(red[i], green[i], blue[i]))
				chroma := high - int(min(red[i], green[i], blue[i]))
				sixths := int(math.Round(float64(h[i]) * float64(3*chroma)))
				want := b.Index(sixths*b.H/max(6*chroma, 1), min(chroma*b.S/max(high, 1), b.S-1),
					min(high*b.V/255, b.V-1))
				if int(got[i]) != want || int(plain[i]) != want {
					t.Fatalf("%d,%d,%d in %v: bin %d, plain %d, want %d", red[i], green[i], blue[i], b, got[i],
						plain[i], want)
				}
			}
		}
	}
}
