package signature

import "math"

// MatchLanes is how many entries an EntryGroup holds.
const MatchLanes = 8

// Entry is an entry of a color signature, with the features in the order of their
// constants. The share and the spread are themselves, not logarithms, and are
// positive. Colors and places are scaled so that their distances are at most 1.
type Entry = [EntryFeatures]float32

// EntryGroup holds each feature of several entries.
type EntryGroup = [EntryFeatures][MatchLanes]float32

// BestMatches compares every entry of query with every one of entries, by
// (share ratio + spread ratio + 1 − distance in place) × (1 − distance in color).
// It writes the best of each query entry to forward, and returns the sum of the
// best of each of entries. Processors may differ in the last bits.
func BestMatches(forward [][MatchLanes]float32, query []EntryGroup, entries []Entry) (backward float32) {
	clear(forward)
	return bestMatches(forward[:len(query)], query, entries)
}

func bestMatchesPlain(forward [][MatchLanes]float32, query []EntryGroup, entries []Entry) (backward float32) {
	for _, e := range entries {
		var best float32
		for g := range query {
			for lane := range MatchLanes {
				wanted := func(f int) float32 { return query[g][f][lane] }
				ratio := func(f int) float32 { return min(e[f], wanted(f)) / max(e[f], wanted(f)) }
				square := func(f int) float64 { return float64((e[f] - wanted(f)) * (e[f] - wanted(f))) }
				place := 1 - float32(math.Sqrt(square(PlaceX)+square(PlaceY)))
				color := 1 - float32(math.Sqrt(square(ColorX)+square(ColorY)+square(ColorZ)))
				match := (ratio(EntryShare) + ratio(EntrySpread) + place) * color
				forward[g][lane] = max(forward[g][lane], match)
				best = max(best, match)
			}
		}
		backward += best
	}
	return backward
}
