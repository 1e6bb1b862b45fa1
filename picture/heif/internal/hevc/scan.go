package hevc

import "sync"

// The scan indexes: the orders in which coefficients are coded.
const (
	diagonalScan = iota
	horizontalScan
	verticalScan
)

type position struct{ x, y uint8 }

// scan is an order of the positions in a square of up to 8×8 (6.5.3 to 6.5.5).
type scan struct {
	positions []position
	indexes   [8][8]uint8
	// patterns are for a sub-block. They hold the context of each coefficient's significance flag (9.3.4.2.5).
	// The first four are by the neighbors that have coefficients: 1 for the sub-block to the right,
	// plus 2 for the one below.
	patterns [patternCount][16]uint8
}

const (
	// pattern4x4 is for a block of 4×4, and transformSkipPattern has one context for all.
	pattern4x4 = 4 + iota
	transformSkipPattern
	patternCount
)

// scans are by scan index, and by the logarithm of the square's side.
var scans = sync.OnceValue(func() *[3][4]scan {
	var all [3][4]scan
	for log := range 4 {
		side := uint8(1) << log
		for i := range side * side {
			all[horizontalScan][log].add(position{i % side, i / side})
			all[verticalScan][log].add(position{i / side, i % side})
		}
		for sum := range 2*side - 1 {
			for x := range sum + 1 {
				if x < side && sum-x < side {
					all[diagonalScan][log].add(position{x, sum - x})
				}
			}
		}
	}
	for scanIndex := range all {
		all[scanIndex][2].fillPatterns()
	}
	return &all
})

func (s *scan) add(p position) {
	s.indexes[p.y][p.x] = uint8(len(s.positions))
	s.positions = append(s.positions, p)
}

func (s *scan) fillPatterns() {
	for i, p := range s.positions {
		s.patterns[0][i] = [7]uint8{2, 1, 1}[p.x+p.y]
		s.patterns[1][i] = [4]uint8{2, 1}[p.y]
		s.patterns[2][i] = [4]uint8{2, 1}[p.x]
		s.patterns[3][i] = 2
		s.patterns[pattern4x4][i] = [4][4]uint8{{0, 1, 4, 5}, {2, 3, 4, 5}, {6, 6, 8, 8}, {7, 7, 8, 8}}[p.y][p.x]
	}
}
