package hevc

import "sync"

// The orders in which coefficients are coded.
const (
	diagonal = iota
	byRows
	byColumns
)

type place struct{ x, y uint8 }

// scan is an order of the places in a square of up to 8×8 (6.5.3 to 6.5.5).
type scan struct {
	places  []place
	indexes [8][8]uint8
	// patterns are for a square of 4×4. They hold the context of the bit that says whether each coefficient
	// is nonzero (9.3.4.2.5). The first four are by the neighbors that have coefficients: 1 for the group
	// to the right, plus 2 for the one below.
	patterns [patternCount][16]uint8
}

const (
	// smallPattern is for a block of 4×4, and evenPattern has one context for all.
	smallPattern = 4 + iota
	evenPattern
	patternCount
)

// scans are by order, and by the logarithm of the square's side.
var scans = sync.OnceValue(func() *[3][4]scan {
	var all [3][4]scan
	for log := range 4 {
		side := uint8(1) << log
		for i := range side * side {
			all[byRows][log].add(place{i % side, i / side})
			all[byColumns][log].add(place{i / side, i % side})
		}
		for sum := range 2*side - 1 {
			for x := range sum + 1 {
				if x < side && sum-x < side {
					all[diagonal][log].add(place{x, sum - x})
				}
			}
		}
	}
	for order := range all {
		all[order][2].fillPatterns()
	}
	return &all
})

func (s *scan) add(p place) {
	s.indexes[p.y][p.x] = uint8(len(s.places))
	s.places = append(s.places, p)
}

func (s *scan) fillPatterns() {
	for i, p := range s.places {
		s.patterns[0][i] = [7]uint8{2, 1, 1}[p.x+p.y]
		s.patterns[1][i] = [4]uint8{2, 1}[p.y]
		s.patterns[2][i] = [4]uint8{2, 1}[p.x]
		s.patterns[3][i] = 2
		s.patterns[smallPattern][i] = [4][4]uint8{{0, 1, 4, 5}, {2, 3, 4, 5}, {6, 6, 8, 8}, {7, 7, 8, 8}}[p.y][p.x]
	}
}
