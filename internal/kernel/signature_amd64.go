//go:build !purego

package kernel

func leastLosses(forward, backward []Losses, query, block []byte, neutral uint8) {
	if hasAVX2 {
		leastLossesAVX2(forward, backward, query, block, neutral)
	} else {
		leastLossesGo(forward, backward, query, block, neutral)
	}
}

func lossesWithin(losses []Losses, weights []int16, limit int16) uint32 {
	if hasAVX2 {
		return lossesWithinAVX2(losses, weights, limit)
	}
	return lossesWithinGo(losses, weights, limit)
}

func addOverlaps(sums []int16, roots [][]uint8, share, weight int16) {
	if hasAVX2 {
		addOverlapsAVX2(sums, roots, share, weight)
	} else {
		addOverlapsGo(sums, roots, share, weight)
	}
}

func addPlacedOverlaps(sums []int16, roots, xs, ys, spreads []uint8, share, weight int16, x, y, spread uint8) {
	if hasAVX2 {
		addPlacedOverlapsAVX2(sums, roots, xs, ys, spreads, share, weight, x, y, spread)
	} else {
		addPlacedOverlapsGo(sums, roots, xs, ys, spreads, share, weight, x, y, spread)
	}
}

func firstAtLeast(sums []int16, least int16) int {
	if hasAVX2 {
		return firstAtLeastAVX2(sums, least)
	}
	return firstAtLeastGo(sums, least)
}

func bestMatches(forward [][MatchLanes]float32, query []EntryGroup, entries []Entry) float32 {
	if hasAVX2 {
		return bestMatchesAVX2(forward, query, entries)
	}
	return bestMatchesGo(forward, query, entries)
}
