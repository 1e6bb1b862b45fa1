package boxtree

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPackCells(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	groups := make([]cellGroup, 50)
	want := make([]byte, 16*len(groups))
	for i := range 2 * len(want) {
		g, lane, half := &groups[i/32], i/2%16, i%2
		// Few distinct numbers, so that values often lie on a start.
		draw := func() uint16 { return uint16(random.IntN(18) * 3855) }
		starts := make([]uint16, len(g.Starts))
		for cell := range starts {
			starts[cell] = draw()
		}
		slices.Sort(starts)
		g.Values[half][lane] = draw()
		for cell, start := range starts {
			g.Starts[cell][half][lane] = start
			if g.Values[half][lane] >= start {
				want[i/2] += 1 << (4 * half)
			}
		}
	}
	for name, pack := range map[string]func([]byte, []cellGroup){"fast": packCells, "plain": packCellsPlain} {
		got := make([]byte, len(want))
		pack(got, groups)
		if !bytes.Equal(got, want) {
			t.Errorf("%s: got %x, want %x", name, got, want)
		}
	}
}
