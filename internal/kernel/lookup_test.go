package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestLookupsMatchPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	type lookups func(*[Lanes]uint16, []byte, [][2]Table, uint16) uint32
	for round := range 2000 {
		tables := make([][2]Table, round%(LookupPairs+1))
		codes := make([]byte, Lanes*len(tables))
		largest := 1 + MaxEntry>>random.IntN(8)
		for i := range codes {
			codes[i] = byte(random.Uint32())
			tables[i/Lanes][i/16%2].Set(i%16, uint16(random.IntN(largest)))
		}
		var start [Lanes]uint16
		for lane := range start {
			start[lane] = uint16(random.Uint32()) >> (round % 11)
		}
		Prefetch(codes)
		for name, versions := range map[string][2]lookups{"add": {AddLookups, addLookupsGo}, "max": {MaxLookups, maxLookupsGo}} {
			got, want := start, start
			versions[1](&got, codes, tables, 0)
			limit := got[round%Lanes]
			got = start
			if a, b := versions[0](&got, codes, tables, limit), versions[1](&want, codes, tables, limit); a != b || got != want {
				t.Fatalf("%s, round %d: got %032b %v, want %032b %v", name, round, a, got, b, want)
			}
		}
	}
}

func TestLookupsOfOneLane(t *testing.T) {
	tables, codes := make([][2]Table, 1), make([]byte, Lanes)
	tables[0][0].Set(3, 1000)
	tables[0][1].Set(9, 47)
	codes[20] = 0x93
	sums, largest := [Lanes]uint16{20: 5}, [Lanes]uint16{20: 5}
	if within := AddLookups(&sums, codes, tables, 1051); sums[20] != 1052 || within != ^uint32(1<<20) {
		t.Errorf("sum %d, within %032b", sums[20], within)
	}
	if within := MaxLookups(&largest, codes, tables, 992); largest[20] != 992 || within != ^uint32(0) {
		t.Errorf("largest %d, within %032b", largest[20], within)
	}
}
