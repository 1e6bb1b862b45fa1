package unfilter

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestUnfilterEqualsPlain(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	for filter := Sub; filter <= Paeth; filter++ {
		for step := 1; step <= 10; step++ {
			for pixels := range 70 {
				n := step * pixels
				residuals, above := make([]byte, n), make([]byte, n)
				_, _ = random.Read(residuals)
				_, _ = random.Read(above)
				got, want := make([]byte, n+32), make([]byte, n+32)
				Row(filter, got[:n], residuals, above, step)
				restorePlain(filter, want[:n], residuals, above, step)
				if !bytes.Equal(got, want) {
					t.Fatalf("filter %d, %d pixels of %d bytes:\ngot  %v\nwant %v", filter, pixels, step, got, want)
				}
			}
		}
	}
}

func TestPaethIsTheSpecifications(t *testing.T) {
	for i := range 1 << 18 {
		a, b, c := i&63, i>>6&63, i>>12
		distance := func(n int) int { return max(a+b-c-n, n-(a+b-c)) }
		want := c
		if distance(a) <= min(distance(b), distance(c)) {
			want = a
		} else if distance(b) <= distance(c) {
			want = b
		}
		if got := paeth(a, b, c); got != want {
			t.Fatalf("paeth(%d, %d, %d) = %d, want %d", a, b, c, got, want)
		}
	}
}
