package boxtree

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/kernel"
)

// tables are terms in whole steps, rounded down.
type tables struct {
	// scale is the number of steps in a total of 1.
	scale float64
	pairs [][2]kernel.Table
	// stages are in the order in which they are likely to add most. Those that add nothing are left out.
	stages []stage
}

type stage struct{ first, gain int }

func (t *tables) set(pair, half, cell int, term float64) {
	entry := steps(term*t.scale, kernel.MaxEntry)
	t.pairs[pair][half].Set(cell, entry)
	t.stages[pair/kernel.LookupPairs].gain += int(entry)
}

func (t *tables) orderStages() {
	slices.SortStableFunc(t.stages, func(a, b stage) int { return b.gain - a.gain })
	for len(t.stages) > 1 && t.stages[len(t.stages)-1].gain == 0 {
		t.stages = t.stages[:len(t.stages)-1]
	}
}

func (t *tables) reset(scale float64, width int) {
	t.scale, t.pairs = scale, append(t.pairs[:0], make([][2]kernel.Table, width)...)
	t.stages = t.stages[:0]
	for first := 0; first < width; first += kernel.LookupPairs {
		t.stages = append(t.stages, stage{first: first})
	}
}

// limit returns the steps within which a row may have at most a total.
func (t *tables) limit(total float64) uint16 {
	// One step more covers the rounding of floats, here and in the method's formula.
	return steps(total*t.scale+1, math.MaxUint16)
}

func steps(value float64, most uint16) uint16 {
	if value < float64(most) {
		return uint16(value)
	}
	return most
}

func (t *tables) fillRows(axes []terms, scale float64) {
	t.reset(scale, ceilDiv(len(axes), 2))
	for i := range axes {
		for cell, term := range &axes[i] {
			t.set(i/2, i%2, cell, term)
		}
	}
	t.orderStages()
}

// fillBoxes charges a box for its lowest cell if that is above the nearest
// cell, and for its highest if that is below.
func (t *tables) fillBoxes(axes []terms, scale float64) {
	t.reset(scale, len(axes))
	for i := range axes {
		nearest := 0
		for cell, term := range &axes[i] {
			if term < axes[i][nearest] {
				nearest = cell
			}
		}
		for cell, term := range &axes[i] {
			if cell > nearest {
				t.set(i, 0, cell, term)
			} else if cell < nearest {
				t.set(i, 1, cell, term)
			}
		}
	}
	t.orderStages()
}
