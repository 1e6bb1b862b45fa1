//go:build unix

package cells

import (
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestEachPixelGetsTheLabelOfItsCellsMiddle(t *testing.T) {
	label := func(r, g, b uint8) uint8 { return r + 3*g + 7*b }
	table, random := NewTable(label), rand.NewChaCha8([32]byte{})
	fence.Run(t, func(f fence.Fence, n int) {
		labels, r, g, b := f.Bytes(n), f.Bytes(n), f.Bytes(n), f.Bytes(n)
		for _, plane := range [][]uint8{r, g, b} {
			_, _ = random.Read(plane)
		}
		LookUp(labels, r, g, b, table)
		for i, got := range labels {
			if want := label(r[i]&^7+4, g[i]&^7+4, b[i]&^7+4); got != want {
				t.Fatalf("pixel %d of %d has the label %d, not %d", i, n, got, want)
			}
		}
	})
}
