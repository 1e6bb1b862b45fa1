//go:build !purego

package kernel

func addLookups(totals *[Lanes]uint16, codes []byte, tables [][2]Table, limit uint16) uint32 {
	if len(tables) == 0 {
		return addLookupsGo(totals, codes, tables, limit)
	}
	return addLookupsNEON(totals, &codes[0], &tables[0][0].coarse[0], len(tables), limit)
}

func maxLookups(totals *[Lanes]uint16, codes []byte, tables [][2]Table, limit uint16) uint32 {
	if len(tables) == 0 {
		return maxLookupsGo(totals, codes, tables, limit)
	}
	return maxLookupsNEON(totals, &codes[0], &tables[0][0].coarse[0], len(tables), limit)
}
