package hevc

import (
	"image"
	"math"
	"math/bits"
)

// coefficientReader reads the coefficients of one block, in sub-blocks of 4×4 from the last to the first (7.3.8.11).
type coefficientReader struct {
	*decoder
	*block
	// isChroma is 0 or 1.
	isChroma, scanIndex int
	// skipsTransform is set by transform skip and by transquant bypass: the coefficients are the residual.
	skipsTransform, signHiding bool
	// coefficientScan orders the coefficients of a sub-block.
	coefficientScan *scan
	// sawGreater1 says that the previous sub-block had a level above 1.
	sawGreater1 bool

	// A coefficient is its level times step and the entry of scaling, divided by 1<<shift.
	step    int64
	scaling *scalingList
	shift   uint
	// extent is the size of the corner that holds all coefficients.
	extent image.Point
}

// subBlock is the significant (nonzero) coefficients among 4×4, from the last to the first.
type subBlock struct {
	position
	count   int
	indexes [17]uint8
	levels  [16]int
}

func (r *coefficientReader) read() {
	x, y := r.readLastPosition()
	subBlockScan := &scans()[r.scanIndex][r.log-2]
	last := int(subBlockScan.indexes[y>>2][x>>2])
	var coded [9][9]uint8
	var sub subBlock
	for i := last; i >= 0; i-- {
		sub.position = subBlockScan.positions[i]
		sub.count = 0
		neighbors := int(coded[sub.y][sub.x+1] + 2*coded[sub.y+1][sub.x])
		first := 15
		isInner := i > 0 && i < last
		if i == last {
			sub.indexes[0] = r.coefficientScan.indexes[y&3][x&3]
			sub.count = 1
			first = int(sub.indexes[0]) - 1
		} else if isInner && !r.flag(ctxCodedSubBlock+2*r.isChroma+min(neighbors, 1)) {
			continue
		}
		coded[sub.y][sub.x] = 1
		r.readSignificance(&sub, first, neighbors, isInner)
		if sub.count > 0 {
			r.readLevels(&sub)
		}
	}
}

// readLastPosition returns where the last significant coefficient is.
func (r *coefficientReader) readLastPosition() (x, y int) {
	offset, shift := 3*(r.log-2)+(r.log-1)>>2, (r.log+1)>>2
	if r.component > 0 {
		offset, shift = 15, r.log-2
	}
	var last [2]int
	for axis, context := range [2]int{ctxLastX, ctxLastY} {
		for last[axis] < 2*r.log-1 && r.flag(context+offset+last[axis]>>shift) {
			last[axis]++
		}
	}
	for axis, prefix := range last {
		if length := prefix>>1 - 1; length > 0 {
			last[axis] = (2+prefix&1)<<length + r.cabac.bypass(length)
		}
	}
	if r.scanIndex == verticalScan {
		return last[1], last[0]
	}
	return last[0], last[1]
}

// readSignificance finds the significant coefficients, from an index down. An inner sub-block has at least one.
func (r *coefficientReader) readSignificance(sub *subBlock, first, neighbors int, isInner bool) {
	const chromaContexts, transformSkipContexts = 27, 42
	start, pattern := ctxSigCoeff+chromaContexts*r.isChroma, neighbors
	dcContext := start
	switch {
	case r.skipsTransform && r.transformSkipContext:
		start, pattern = ctxSigCoeff+transformSkipContexts+r.isChroma, transformSkipPattern
		dcContext = start
	case r.log == 2:
		pattern = pattern4x4
	case r.component > 0:
		start += 9 + 3*count(r.log > 3)
	case r.log == 3:
		start += 9 + 6*count(r.scanIndex != diagonalScan) + 3*count(sub.position != position{})
	default:
		start += 21 + 3*count(sub.position != position{})
	}
	contexts, models := &r.coefficientScan.patterns[pattern], r.contexts.models[start:]
	found := sub.count
	for i := first; i > 0; i-- {
		sub.indexes[found] = uint8(i)
		found += r.cabac.bin(&models[contexts[i&15]])
	}
	if sub.position != (position{}) {
		dcContext = start + int(contexts[0])
	}
	sub.indexes[found] = 0
	if isInner && found == 0 {
		found++
	} else if first >= 0 {
		found += r.bin(dcContext)
	}
	sub.count = found
}

// readLevels reads the values of a sub-block's coefficients, and stores them.
func (r *coefficientReader) readLevels(sub *subBlock) {
	unfinished := r.readBaseLevels(sub)
	// The sign of the last coefficient may be hidden in the parity of the levels' sum.
	hidden := count(r.signHiding && sub.indexes[0]-sub.indexes[sub.count-1] > 3)
	signs := r.cabac.bypass(sub.count-hidden) << hidden
	r.readRemainders(sub, unfinished)
	sum := 0
	for i, level := range sub.levels[:sub.count] {
		sum += level
		negative := signs >> uint(sub.count-1-i) & 1
		if i == sub.count-1 {
			negative |= hidden & sum
		}
		at := r.coefficientScan.positions[sub.indexes[i]]
		r.dequantize(int(4*sub.x+at.x), int(4*sub.y+at.y), level*(1-2*negative))
	}
}

// readBaseLevels reads whether the first eight levels exceed 1, and whether the first of those exceeds 2.
// It returns a bit for each level that may be higher still.
func (r *coefficientReader) readBaseLevels(sub *subBlock) (unfinished uint) {
	set := 4*r.isChroma + 2*count(r.component == 0 && sub.position != position{}) + count(r.sawGreater1)
	models := r.contexts.models[ctxGreater1+4*set:]
	for i := range sub.count {
		sub.levels[i] = 1
	}
	for i := range min(sub.count, 8) {
		context := min(i+1, 3)
		if unfinished != 0 {
			context = 0
		}
		greater1 := r.cabac.bin(&models[context])
		sub.levels[i] += greater1
		unfinished |= uint(greater1) << uint(i)
	}
	r.sawGreater1 = unfinished != 0
	if r.sawGreater1 {
		first := bits.TrailingZeros(unfinished)
		greater2 := r.bin(ctxGreater2 + set)
		sub.levels[first] += greater2
		unfinished &^= uint(1-greater2) << first
	}
	return unfinished | (1<<uint(sub.count)-1)&^0xff
}

// readRemainders finishes levels with Rice codes, whose parameter follows their size (9.3.3.11).
func (r *coefficientReader) readRemainders(sub *subBlock, unfinished uint) {
	statistic := &r.contexts.riceStatistics[r.isChroma][count(r.skipsTransform)]
	rice := *statistic / 4
	for first := true; unfinished != 0; first = false {
		i := bits.TrailingZeros(unfinished)
		unfinished &= unfinished - 1
		prefix := r.cabac.bypassUnary(maxBypassBins)
		length := rice + max(prefix-3, 0)
		if length > 15 {
			r.damaged = true
			return
		}
		remainder := 1<<length + (min(prefix, 3)-1)<<rice + r.cabac.bypass(length)
		if first && r.persistentRice {
			*statistic += count(remainder >= 3<<rice) - count(2*remainder < 1<<rice && *statistic > 0)
		}
		sub.levels[i] += remainder
		rice += count(sub.levels[i] > 3<<rice && (rice < 4 || r.persistentRice))
	}
}

// dequantize turns a level into a coefficient, and stores it (8.6.3).
func (r *coefficientReader) dequantize(x, y, level int) {
	value := (int64(level)*r.step*int64(r.scaling.factor(x, y, r.log)) + 1<<r.shift>>1) >> r.shift
	r.coefficients[(y*maxBlock+x)%len(square{})] = int32(min(max(value, math.MinInt16), math.MaxInt16))
	r.extent = image.Pt(max(r.extent.X, x+1), max(r.extent.Y, y+1))
}
