package hevc

import "github.com/huedex/huedex/picture/heif/internal/bitstream"

// scalingList has the scaling factors of a block, in 16ths. Blocks that are
// larger than 8×8 repeat each factor, and have a separate one for DC.
type scalingList struct {
	factors [8][8]uint8
	dc      uint8
}

// scalingLists are by size, from 4×4 up, and then by component. The last three are for inter prediction.
type scalingLists [4][6]scalingList

// The default lists (7.3.4).
var (
	flatRow  = [8]uint8{16, 16, 16, 16, 16, 16, 16, 16}
	flatList = scalingList{[8][8]uint8{flatRow, flatRow, flatRow, flatRow, flatRow, flatRow, flatRow, flatRow}, 16}
	// defaultIntraList is coarser for fine detail.
	defaultIntraList = scalingList{[8][8]uint8{
		{16, 16, 16, 16, 17, 18, 21, 24},
		{16, 16, 16, 16, 17, 19, 22, 25},
		{16, 16, 17, 18, 20, 22, 25, 29},
		{16, 16, 18, 21, 24, 27, 31, 36},
		{17, 17, 20, 24, 30, 35, 41, 47},
		{18, 19, 22, 27, 35, 44, 54, 65},
		{21, 22, 25, 31, 41, 54, 70, 88},
		{24, 25, 29, 36, 47, 65, 88, 115},
	}, 16}
)

func defaultScalingLists() *scalingLists {
	var lists scalingLists
	for i := range lists[0] {
		lists[0][i] = flatList
		lists[1][i], lists[2][i], lists[3][i] = defaultIntraList, defaultIntraList, defaultIntraList
	}
	return &lists
}

// read changes the default lists.
func (l *scalingLists) read(r *bitstream.Reader) {
	for size := range l {
		for i := range l[size] {
			if size == 3 && i%3 != 0 {
				l[size][i] = l[2][i]
			} else if explicit := r.Flag(); explicit {
				l[size][i].read(r, size)
			} else {
				l[size][i] = l[size][max(i-r.Golomb(), 0)]
			}
		}
	}
}

func (l *scalingList) read(r *bitstream.Reader, size int) {
	factor := uint8(8)
	if size > 1 {
		factor += uint8(r.SignedGolomb())
		l.dc = factor
	}
	for _, at := range scans()[diagonalScan][min(size+2, 3)].positions {
		factor += uint8(r.SignedGolomb())
		l.factors[at.y][at.x] = factor
	}
	if size <= 1 {
		l.dc = l.factors[0][0]
	}
}

// factor is for the coefficient at (x, y) of a block.
func (l *scalingList) factor(x, y, log int) int {
	if x|y == 0 {
		return int(l.dc)
	}
	coarser := uint(max(log-3, 0)) & 3
	return int(l.factors[y>>coarser&7][x>>coarser&7])
}
