//go:build !purego

package kernel

func addLookups(blocks []Block, live []uint32, columns []lookupColumn, limit uint16) int {
	if !hasAVX2 || len(live) == 0 {
		return lookupsGo(blocks, live, columns, limit, (*Block).add)
	}
	return addLookupsAVX2(&blocks[0].Totals, live, &columns[:1][0].coarse, len(columns), limit)
}

func maxLookups(blocks []Block, live []uint32, columns []lookupColumn, limit uint16) int {
	if !hasAVX2 || len(live) == 0 {
		return lookupsGo(blocks, live, columns, limit, (*Block).max)
	}
	return maxLookupsAVX2(&blocks[0].Totals, live, &columns[:1][0].coarse, len(columns), limit)
}
