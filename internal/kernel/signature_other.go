//go:build !(amd64 || arm64) || purego

package kernel

func leastLosses(forward, backward []Losses, query, block []byte, neutral uint8) {
	leastLossesGo(forward, backward, query, block, neutral)
}

func lossesWithin(losses []Losses, weights []int16, limit int16) uint32 {
	return lossesWithinGo(losses, weights, limit)
}

func addOverlaps(sums []int16, roots [][]uint8, share, weight int16) {
	addOverlapsGo(sums, roots, share, weight)
}

func addPlacedOverlaps(sums []int16, roots, xs, ys, spreads []uint8, share, weight int16, x, y, spread uint8) {
	addPlacedOverlapsGo(sums, roots, xs, ys, spreads, share, weight, x, y, spread)
}

func firstAtLeast(sums []int16, least int16) int { return firstAtLeastGo(sums, least) }

func bestMatches(forward [][MatchLanes]float32, query []EntryGroup, entries []Entry) float32 {
	return bestMatchesGo(forward, query, entries)
}
