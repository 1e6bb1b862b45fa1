package boxtree

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLookupsMatchPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 2000 {
		l := lookups{fresh: round%3 == 0}
		largest := 1 + maxEntry>>random.IntN(8)
		for range round % (stageColumns + 1) {
			codes := make([]byte, 3*codeBytes)
			var entries [16]uint16
			for i := range codes {
				codes[i], entries[i%16] = byte(random.Uint32()), uint16(random.IntN(largest))
			}
			l.Append(codes, &entries)
		}
		got := make([]block, 9)
		for i := range got {
			got[i].Within, got[i].Index = random.Uint64()>>random.IntN(70), uint32(random.IntN(3))
			for lane := range lanes {
				got[i].Totals[lane] = uint16(random.Uint32()) >> (round % 11)
			}
		}
		fast, plain := l.Add, (*block).add
		if round%2 == 1 {
			fast, plain = l.Max, (*block).max
		}
		sample := got[0]
		plain(&sample, &l)
		limit, live := sample.Totals[random.IntN(lanes)], []uint32{0, 8, 2, 3, 7, 5, 4}[:random.IntN(8)]
		want, wantLive := slices.Clone(got), slices.Clone(live)
		wantLive = wantLive[:l.keepWithin(want, wantLive, limit, plain)]
		live = fast(got, live, limit)
		if !slices.Equal(live, wantLive) || !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v of %v, want %v of %v", round, live, got, wantLive, want)
		}
	}
}

func TestLookupsOfOneLane(t *testing.T) {
	const lane = codeBytes + 20
	var l lookups
	first, second := [codeBytes]byte{20: 0x30}, [codeBytes]byte{20: 0x90}
	l.Append(first[:], &[16]uint16{3: 1000})
	l.Append(second[:], &[16]uint16{9: 47})
	start := block{Totals: [lanes]uint16{lane: 5}, Within: 1 << lane}
	blocks := []block{start, start}
	if live := l.Add(blocks, []uint32{0}, 1051); blocks[0].Totals[lane] != 1052 || len(live) != 0 {
		t.Errorf("sum %d, live %v", blocks[0].Totals[lane], live)
	}
	if live := l.Max(blocks, []uint32{1}, 992); blocks[1].Totals[lane] != 992 || len(live) != 1 {
		t.Errorf("largest %d, live %v", blocks[1].Totals[lane], live)
	}
}
