//go:build !purego

package kernel

func addLookups(blocks []Block, live []uint32, columns []lookupColumn, limit uint16) int {
	if len(live) == 0 {
		return 0
	}
	return addLookupsNEON(&blocks[0].Totals, live, &columns[:1][0].coarse, len(columns), limit)
}

func maxLookups(blocks []Block, live []uint32, columns []lookupColumn, limit uint16) int {
	if len(live) == 0 {
		return 0
	}
	return maxLookupsNEON(&blocks[0].Totals, live, &columns[:1][0].coarse, len(columns), limit)
}
