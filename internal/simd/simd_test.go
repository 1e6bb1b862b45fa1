package simd

import "testing"

func TestRoundToByte(t *testing.T) {
	for x, want := range map[float32]uint8{
		-1e9: 0, -0.6: 0, 0.5: 0, 0.51: 1, 1.5: 2, 254.4: 254, 255.6: 255, 1e9: 255,
	} {
		if got := RoundToByte(x); got != want {
			t.Errorf("RoundToByte(%g) = %d, want %d", x, got, want)
		}
	}
}
