package look

import (
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/matrix"
)

// Finding the neighbors of many pictures at once needs no tree. The distance along the first
// axes is a lower bound, and is a small matrix product. Each tile of pictures stays in the
// cache while all the queries pass over it, and only rows within the bound get a full distance.
const (
	boundAxes = 64
	groupRows = 32
	// tileGroups make a tile of about 500 kB.
	tileGroups = 64
)

// group has the first axes of 32 pictures, laid out for vectors.
type group struct {
	// Values has two axes of each picture side by side, for each pair of axes.
	Values [boundAxes / 2][2 * groupRows]int16
	// Squares are the pictures' squared lengths along those axes.
	Squares [groupRows]int32
}

// slotOf returns where a group keeps its ith picture. The kernel's packing then gives it bit i.
func slotOf(i int) int { return i%16/4*8 + i/16*4 + i%4 }

type collection struct {
	rows   []byte
	groups []group
}

func (look) Collect(rows []byte) method.Collection {
	count := len(rows) / axes
	c := &collection{rows: rows, groups: make([]group, (count+groupRows-1)/groupRows)}
	for row := range count {
		g, slot := &c.groups[row/groupRows], slotOf(row%groupRows)
		for axis, value := range c.row(row)[:boundAxes] {
			g.Values[axis/2][2*slot+axis%2] = int16(value)
			g.Squares[slot] += int32(value) * int32(value)
		}
	}
	return c
}

func (c *collection) row(row int) []byte { return c.rows[row*axes:][:axes] }

// seeker is one picture's search.
type seeker struct {
	row     int
	doubled [boundAxes]int16
	squares int32
	// nearest are in order. Each has a squared distance above its row.
	nearest []uint64
}

func (c *collection) Nearest(rows []int, k int) [][]int {
	seekers := make([]seeker, len(rows))
	for i, row := range rows {
		seekers[i] = seeker{row: row, nearest: make([]uint64, 0, k+1)}
		for axis, value := range c.row(row)[:boundAxes] {
			seekers[i].doubled[axis] = 2 * int16(value)
			seekers[i].squares += int32(value) * int32(value)
		}
	}
	for first := 0; first < len(c.groups); first += tileGroups {
		for i := range seekers {
			c.visitTile(&seekers[i], first, k)
		}
	}
	found := make([][]int, len(rows))
	for i := range seekers {
		for _, neighbor := range seekers[i].nearest {
			found[i] = append(found[i], int(uint32(neighbor)))
		}
	}
	return found
}

func (c *collection) visitTile(s *seeker, first, k int) {
	// Rows come in order, so one that only ties with the last neighbor loses.
	limit := int32(math.MaxInt32)
	if len(s.nearest) == k {
		limit = int32(s.nearest[k-1] >> 32)
	}
	var buffer [tileGroups]uint32
	masks := buffer[:min(tileGroups, len(c.groups)-first)]
	markCloser(masks, c.groups[first:][:len(masks)], &s.doubled, limit-s.squares)
	own := c.row(s.row)
	for g, mask := range masks {
		for ; mask != 0; mask &= mask - 1 {
			row := (first+g)*groupRows + bits.TrailingZeros32(mask)
			if row == s.row || row*axes >= len(c.rows) {
				continue
			}
			distance := int32(matrix.SquaredDistance(own, c.row(row)))
			if distance >= limit {
				continue
			}
			neighbor := uint64(distance)<<32 | uint64(row)
			at, _ := slices.BinarySearch(s.nearest, neighbor)
			s.nearest = slices.Insert(s.nearest, at, neighbor)
			if len(s.nearest) >= k {
				s.nearest = s.nearest[:k]
				limit = int32(s.nearest[k-1] >> 32)
			}
		}
	}
}

// markCloserPlain sets a bit for each picture whose squared length, less its dot product with
// doubled, is below the limit.
func markCloserPlain(masks []uint32, groups []group, doubled *[boundAxes]int16, limit int32) {
	for g := range masks {
		masks[g] = 0
		for i := range groupRows {
			slot := slotOf(i)
			sum := groups[g].Squares[slot]
			for axis, weight := range doubled {
				sum -= int32(weight) * int32(groups[g].Values[axis/2][2*slot+axis%2])
			}
			if sum < limit {
				masks[g] |= 1 << i
			}
		}
	}
}
