package hevc

import (
	"image"
	"math"
	"math/bits"
)

// coefficientReader reads the coefficients of one block, in groups of 4×4 from the last to the first (7.3.8.11).
type coefficientReader struct {
	*decoder
	*block
	// isChroma is 0 or 1.
	isChroma, order int
	// untransformed is set for a block whose coefficients are its residual.
	untransformed, hidesSigns bool
	// within orders the coefficients of a group.
	within *scan
	// sawLarge says that the previous group had a coefficient above 1.
	sawLarge bool

	// A coefficient is its level times step and the entry of scaling, divided by 1<<shift.
	step    int64
	scaling *scalingList
	shift   uint
	// extent is the size of the corner that holds all coefficients.
	extent image.Point
}

// group is the nonzero coefficients among 4×4, from the last to the first.
type group struct {
	place
	count   int
	indexes [17]uint8
	levels  [16]int
}

func (r *coefficientReader) read() {
	x, y := r.readLastPlace()
	among := &scans()[r.order][r.log-2]
	last := int(among.indexes[y>>2][x>>2])
	var coded [9][9]uint8
	var g group
	for i := last; i >= 0; i-- {
		g.place = among.places[i]
		g.count = 0
		neighbors := int(coded[g.y][g.x+1] + 2*coded[g.y+1][g.x])
		first := 15
		isInner := i > 0 && i < last
		if i == last {
			g.indexes[0] = r.within.indexes[y&3][x&3]
			g.count = 1
			first = int(g.indexes[0]) - 1
		} else if isInner && !r.flag(groupCodedBit+2*r.isChroma+min(neighbors, 1)) {
			continue
		}
		coded[g.y][g.x] = 1
		r.readPlaces(&g, first, neighbors, isInner)
		if g.count > 0 {
			r.readLevels(&g)
		}
	}
}

// readLastPlace returns the frequencies of the last coefficient.
func (r *coefficientReader) readLastPlace() (x, y int) {
	offset, shift := 3*(r.log-2)+(r.log-1)>>2, (r.log+1)>>2
	if r.component > 0 {
		offset, shift = 15, r.log-2
	}
	var place [2]int
	for axis, context := range [2]int{lastColumnBit, lastRowBit} {
		for place[axis] < 2*r.log-1 && r.flag(context+offset+place[axis]>>shift) {
			place[axis]++
		}
	}
	for axis, prefix := range place {
		if length := prefix>>1 - 1; length > 0 {
			place[axis] = (2+prefix&1)<<length + r.cabac.raw(length)
		}
	}
	if r.order == byColumns {
		return place[1], place[0]
	}
	return place[0], place[1]
}

// readPlaces finds which coefficients are nonzero, from an index down. An inner group has at least one.
func (r *coefficientReader) readPlaces(g *group, first, neighbors int, isInner bool) {
	const chromaContexts, untransformedContexts = 27, 42
	start, pattern := nonzeroBit+chromaContexts*r.isChroma, neighbors
	meanContext := start
	switch {
	case r.untransformed && r.untransformedContexts:
		start, pattern = nonzeroBit+untransformedContexts+r.isChroma, evenPattern
		meanContext = start
	case r.log == 2:
		pattern = smallPattern
	case r.component > 0:
		start += 9 + 3*count(r.log > 3)
	case r.log == 3:
		start += 9 + 6*count(r.order != diagonal) + 3*count(g.place != place{})
	default:
		start += 21 + 3*count(g.place != place{})
	}
	contexts, probabilities := &r.within.patterns[pattern], r.contexts.probabilities[start:]
	found := g.count
	for i := first; i > 0; i-- {
		g.indexes[found] = uint8(i)
		found += r.cabac.bit(&probabilities[contexts[i&15]])
	}
	if g.place != (place{}) {
		meanContext = start + int(contexts[0])
	}
	g.indexes[found] = 0
	if isInner && found == 0 {
		found++
	} else if first >= 0 {
		found += r.bit(meanContext)
	}
	g.count = found
}

// readLevels reads the values of a group's coefficients, and stores them.
func (r *coefficientReader) readLevels(g *group) {
	unfinished := r.readSmallLevels(g)
	// The sign of the last coefficient may be hidden in the parity of the levels' sum.
	hidden := count(r.hidesSigns && g.indexes[0]-g.indexes[g.count-1] > 3)
	signs := r.cabac.raw(g.count-hidden) << hidden
	r.readRemainders(g, unfinished)
	sum := 0
	for i, level := range g.levels[:g.count] {
		sum += level
		negative := signs >> uint(g.count-1-i) & 1
		if i == g.count-1 {
			negative |= hidden & sum
		}
		at := r.within.places[g.indexes[i]]
		r.store(int(4*g.x+at.x), int(4*g.y+at.y), level*(1-2*negative))
	}
}

// readSmallLevels reads whether the first eight levels exceed 1, and whether the first of those exceeds 2.
// It returns a bit for each level that may be higher still.
func (r *coefficientReader) readSmallLevels(g *group) (unfinished uint) {
	set := 4*r.isChroma + 2*count(r.component == 0 && g.place != place{}) + count(r.sawLarge)
	probabilities := r.contexts.probabilities[greaterThanOneBit+4*set:]
	for i := range g.count {
		g.levels[i] = 1
	}
	for i := range min(g.count, 8) {
		context := min(i+1, 3)
		if unfinished != 0 {
			context = 0
		}
		large := r.cabac.bit(&probabilities[context])
		g.levels[i] += large
		unfinished |= uint(large) << uint(i)
	}
	r.sawLarge = unfinished != 0
	if r.sawLarge {
		first := bits.TrailingZeros(unfinished)
		larger := r.bit(greaterThanTwoBit + set)
		g.levels[first] += larger
		unfinished &^= uint(1-larger) << first
	}
	return unfinished | (1<<uint(g.count)-1)&^0xff
}

// readRemainders finishes levels with Rice codes, whose parameter follows their size (9.3.3.11).
func (r *coefficientReader) readRemainders(g *group, unfinished uint) {
	statistic := &r.contexts.riceStatistics[r.isChroma][count(r.untransformed)]
	rice := *statistic / 4
	for first := true; unfinished != 0; first = false {
		i := bits.TrailingZeros(unfinished)
		unfinished &= unfinished - 1
		prefix := r.cabac.rawOnes(maxRawBits)
		length := rice + max(prefix-3, 0)
		if length > 15 {
			r.damaged = true
			return
		}
		remainder := 1<<length + (min(prefix, 3)-1)<<rice + r.cabac.raw(length)
		if first && r.persistentRice {
			*statistic += count(remainder >= 3<<rice) - count(2*remainder < 1<<rice && *statistic > 0)
		}
		g.levels[i] += remainder
		rice += count(g.levels[i] > 3<<rice && (rice < 4 || r.persistentRice))
	}
}

// store turns a level into a coefficient (8.6.3).
func (r *coefficientReader) store(x, y, level int) {
	value := (int64(level)*r.step*int64(r.scaling.step(x, y, r.log)) + 1<<r.shift>>1) >> r.shift
	r.coefficients[(y*maxBlock+x)%len(square{})] = int32(min(max(value, math.MinInt16), math.MaxInt16))
	r.extent = image.Pt(max(r.extent.X, x+1), max(r.extent.Y, y+1))
}
