//go:build !(amd64 || arm64) || purego

package kernel

func addLookups(totals *[Lanes]uint16, codes []byte, tables [][2]Table, limit uint16) uint32 {
	return addLookupsGo(totals, codes, tables, limit)
}

func maxLookups(totals *[Lanes]uint16, codes []byte, tables [][2]Table, limit uint16) uint32 {
	return maxLookupsGo(totals, codes, tables, limit)
}

func prefetch([]byte) {}
