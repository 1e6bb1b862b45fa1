package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestHSVAndItsBinsAreExact(t *testing.T) {
	const n = 1<<16 - 3
	red, green, blue := make([]uint8, n), make([]uint8, n), make([]uint8, n)
	var got, want [3][]float32
	for c := range got {
		got[c], want[c] = make([]float32, n), make([]float32, n)
	}
	bins, plainBins := make([]uint16, n), make([]uint16, 1)
	for _, level := range []uint8{0, 1, 64, 127, 204, 255} {
		for i := range n {
			red[i], green[i], blue[i] = uint8(i), uint8(i>>8), level
		}
		red, green, blue = green, blue, red
		HSV(got[0], got[1], got[2], red, green, blue)
		hsvPlain(want[0], want[1], want[2], red, green, blue)
		if !slices.EqualFunc(got[:], want[:], slices.Equal) {
			t.Fatalf("level %d: the planes differ from plain Go's", level)
		}
		for _, grid := range [][3]int{{16, 4, 4}, {MaxHSVBins, 5, 3}, {7, MaxHSVBins, 1}, {18, 1, 255}} {
			HSVBins(bins, got[0], got[1], got[2], grid[0], grid[1], grid[2])
			for i, bin := range bins {
				high := int(max(red[i], green[i], blue[i]))
				chroma := high - int(min(red[i], green[i], blue[i]))
				sixths := int(math.Round(float64(got[0][i]) * float64(3*chroma)))
				h, s, v := sixths*grid[0]/max(6*chroma, 1), min(chroma*grid[1]/max(high, 1), grid[1]-1), min(high*grid[2]/255, grid[2]-1)
				HSVBins(plainBins, got[0][i:], got[1][i:], got[2][i:], grid[0], grid[1], grid[2])
				if exact := uint16((h*grid[1]+s)*grid[2] + v); bin != exact || plainBins[0] != exact {
					t.Fatalf("%d,%d,%d in %v: bin %d, alone %d, want %d", red[i], green[i], blue[i], grid, bin, plainBins[0], exact)
				}
			}
		}
	}
}
