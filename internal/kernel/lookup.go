package kernel

//go:generate go run -C gen ./lookup -out ../lookup_amd64.s -stubs ../lookup_stubs_amd64.go -pkg kernel
//go:generate go run -C gen ./lookupneon -out ../lookup_arm64.s -stubs ../lookup_stubs_arm64.go

const (
	// Lanes is the number of items that a lookup works on at once.
	Lanes = 32
	// LookupPairs is the most pairs of tables in one call: more could overflow a byte of fine parts.
	LookupPairs = 8
	// MaxEntry is the largest value in a [Table].
	MaxEntry = 1<<12 - 1
)

// Table maps 4 bits to 12, in two parts that each fit a byte shuffle.
type Table struct{ coarse, fine [16]uint8 }

// Set stores a value of at most [MaxEntry].
func (t *Table) Set(code int, value uint16) {
	t.coarse[code], t.fine[code] = uint8(value>>4), uint8(value&15)
}

// AddLookups adds to each lane's total the entries for its codes, and returns a
// bit for each total that is at most limit. For each pair of tables, codes has
// [Lanes] bytes, whose low half indexes the first table and high half the second.
// Sums saturate near [MaxEntry] in one call, and at 65535 in all.
func AddLookups(totals *[Lanes]uint16, codes []byte, tables [][2]Table, limit uint16) uint32 {
	return addLookups(totals, codes[:Lanes*len(tables)], tables, limit)
}

// MaxLookups is [AddLookups] with the largest entry, less its low 4 bits, in place of the sum.
func MaxLookups(totals *[Lanes]uint16, codes []byte, tables [][2]Table, limit uint16) uint32 {
	return maxLookups(totals, codes[:Lanes*len(tables)], tables, limit)
}

// Prefetch starts to bring data into the cache, where the processor can.
func Prefetch(data []byte) { prefetch(data) }

func addLookupsGo(totals *[Lanes]uint16, codes []byte, tables [][2]Table, limit uint16) (within uint32) {
	for lane := range totals {
		coarse, fine := 0, 0
		for i := range tables {
			pair, code := &tables[i], codes[i*Lanes+lane]
			coarse += int(pair[0].coarse[code&15]) + int(pair[1].coarse[code>>4])
			fine += int(pair[0].fine[code&15]) + int(pair[1].fine[code>>4])
		}
		if totals[lane] = uint16(min(int(totals[lane])+min(coarse, 255)<<4+fine, 65535)); totals[lane] <= limit {
			within |= 1 << lane
		}
	}
	return within
}

func maxLookupsGo(totals *[Lanes]uint16, codes []byte, tables [][2]Table, limit uint16) (within uint32) {
	for lane := range totals {
		var coarse uint8
		for i := range tables {
			code := codes[i*Lanes+lane]
			coarse = max(coarse, tables[i][0].coarse[code&15], tables[i][1].coarse[code>>4])
		}
		if totals[lane] = max(totals[lane], uint16(coarse)<<4); totals[lane] <= limit {
			within |= 1 << lane
		}
	}
	return within
}
