package signature

import "math"

// Entry is an entry of a color signature, with the features in the order of their
// constants. The share and the spread are themselves, not logarithms, and are
// positive. Colors and places are scaled so that their distances are at most 1.
type Entry = [EntryFeatures]float32

// Matcher finds the best matches between a query's entries and those of one picture after another.
type Matcher struct {
	// Best has the best match of each of the query's entries, and then some padding.
	Best []float32
	// query has a plane as long as Best for each feature.
	query []float32
	count int
}

// NewMatcher takes a query of at least one entry.
func NewMatcher(query []Entry) *Matcher {
	const widest = 16
	padded := (len(query) + widest - 1) / widest * widest
	m := &Matcher{Best: make([]float32, padded), query: make([]float32, EntryFeatures*padded), count: len(query)}
	// Spare lanes repeat entries, which changes no best match.
	for i := range padded {
		for f, value := range query[i%len(query)] {
			m.query[f*padded+i] = value
		}
	}
	return m
}

// Match compares every entry of the query with every one of entries, by
// (share ratio + spread ratio + 1 − distance in place) × (1 − distance in color).
// It sets Best, and returns the sum of the best of each of entries.
// Processors may differ in the last bits.
func (m *Matcher) Match(entries []Entry) float32 {
	clear(m.Best)
	if len(entries) == 0 {
		return 0
	}
	return bestMatches(m.Best, m.query, m.count, entries)
}

func bestMatchesPlain(forward, query []float32, count int, entries []Entry) (backward float32) {
	for _, e := range entries {
		var best float32
		for k := range count {
			wanted := func(f int) float32 { return query[f*len(forward)+k] }
			ratio := func(f int) float32 { return min(e[f], wanted(f)) / max(e[f], wanted(f)) }
			square := func(f int) float64 { return float64((e[f] - wanted(f)) * (e[f] - wanted(f))) }
			place := 1 - float32(math.Sqrt(square(PlaceX)+square(PlaceY)))
			color := 1 - float32(math.Sqrt(square(ColorX)+square(ColorY)+square(ColorZ)))
			match := (ratio(EntryShare) + ratio(EntrySpread) + place) * color
			forward[k] = max(forward[k], match)
			best = max(best, match)
		}
		backward += best
	}
	return backward
}
