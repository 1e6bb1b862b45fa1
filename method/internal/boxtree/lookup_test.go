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
			codes := make([]byte, 3*blockBytes)
			var entries terms
			for i := range codes {
				codes[i], entries[i%16] = byte(random.Uint32()), float32(random.IntN(largest))
			}
			l.Append(codes, &entries, 1)
		}
		got := make([]block, 9)
		for i := range got {
			got[i].Index = uint32(random.IntN(3))
			for group := range blockGroups {
				got[i].Within[group] = random.Uint64() >> random.IntN(90)
			}
			for lane := range blockItems {
				got[i].Totals[lane] = uint16(random.Uint32()) >> (round % 11)
			}
		}
		fast, plain := l.Add, (*block).add
		if round%2 == 1 {
			fast, plain = l.Max, (*block).max
		}
		sample := got[0]
		plain(&sample, 0, &l)
		limit, live := *sample.total(0, random.IntN(groupItems)), []uint32{0, 8, 2, 3, 7, 5, 4}[:random.IntN(8)]
		want, wantLive := slices.Clone(got), slices.Clone(live)
		wantLive = wantLive[:l.keepWithin(want, wantLive, limit, plain)]
		live = fast(got, live, limit)
		if !slices.Equal(live, wantLive) || !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v of %v, want %v of %v", round, live, got, wantLive, want)
		}
	}
}

func TestLookupsOfOneItem(t *testing.T) {
	const item = codeBytes + 20
	var l lookups
	first, second := [blockBytes]byte{codeBytes + 20: 0x30}, [blockBytes]byte{codeBytes + 20: 0x90}
	l.Append(first[:], &terms{3: 500}, 2)
	l.Append(second[:], &terms{9: 47.9}, 1)
	start := block{Within: [blockGroups]uint64{1: 1 << item}}
	*start.total(1, item) = 5
	blocks := []block{start, start}
	if live := l.Add(blocks, []uint32{0}, 1051); *blocks[0].total(1, item) != 1052 || len(live) != 0 {
		t.Errorf("sum %d, live %v", *blocks[0].total(1, item), live)
	}
	if live := l.Max(blocks, []uint32{1}, 992); *blocks[1].total(1, item) != 992 || len(live) != 1 {
		t.Errorf("largest %d, live %v", *blocks[1].total(1, item), live)
	}
}

func TestTablesMatchPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 500 {
		var starts [cells + 1]uint16
		for cell := 1; cell < cells; cell++ {
			starts[cell] = starts[cell-1] + uint16(random.IntN(4000))
		}
		low := 80000*random.Float32() - 5000
		high := low + 100*random.Float32()
		below, above := random.Float32(), random.Float32()
		var got, want terms
		fillTerms(&got, &starts, low, high, below, above, round%2)
		fillTermsPlain(&want, &starts, low, high, below, above, round%2)
		if got != want {
			t.Fatalf("round %d: the terms are %v, not %v", round, got, want)
		}
		var table, wantTable column
		scale := 2 * maxEntry / slices.Max(want[:])
		fillTable(&table, &want, scale)
		fillTablePlain(&wantTable, &want, scale)
		if table.coarse != wantTable.coarse || table.fine != wantTable.fine {
			t.Fatalf("round %d: the table is %v, not %v", round, table, wantTable)
		}
	}
}
