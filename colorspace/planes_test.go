package colorspace

import (
	"math"
	"slices"
	"testing"
)

func TestOKLabMatchesPlainOnEveryColor(t *testing.T) {
	const n = 1 << 16
	red, green, blue := make([]uint8, n), make([]uint8, n), make([]uint8, n)
	got, want := make([]float32, 3*n), make([]float32, 3*n)
	step := 1
	if testing.Short() {
		step = 15
	}
	for r := 0; r < 256; r += step {
		for i := range n {
			red[i], green[i], blue[i] = uint8(r), uint8(i>>8), uint8(i)
		}
		ToOKLab(got[:n], got[n:2*n], got[2*n:], red, green, blue)
		okLabPlain(want[:n], want[n:2*n], want[2*n:], red, green, blue)
		for i := range got {
			if !(math.Abs(float64(got[i]-want[i])) < 1e-4) {
				t.Fatalf("color %02x%04x, channel %d: got %v, want %v", r, i%n, i/n, got[i], want[i])
			}
		}
	}
}

func TestHSVEqualsPlain(t *testing.T) {
	const n = 1<<16 - 3
	red, green, blue := make([]uint8, n), make([]uint8, n), make([]uint8, n)
	got, want := make([]float32, 3*n), make([]float32, 3*n)
	for _, level := range []uint8{0, 1, 64, 127, 204, 255} {
		for i := range n {
			red[i], green[i], blue[i] = uint8(i), uint8(i>>8), level
		}
		red, green, blue = green, blue, red
		ToHSV(got[:n], got[n:], got[2*n:], red, green, blue)
		toHSVPlain(want[:n], want[n:], want[2*n:], red, green, blue)
		if !slices.Equal(got, want) {
			t.Fatalf("level %d: the planes differ", level)
		}
	}
}
