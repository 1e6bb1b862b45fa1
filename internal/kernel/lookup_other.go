//go:build !(amd64 || arm64) || purego

package kernel

func addLookups(blocks []Block, live []uint32, columns []lookupColumn, limit uint16) int {
	return lookupsGo(blocks, live, columns, limit, (*Block).add)
}

func maxLookups(blocks []Block, live []uint32, columns []lookupColumn, limit uint16) int {
	return lookupsGo(blocks, live, columns, limit, (*Block).max)
}

func prefetch([]byte) {}
