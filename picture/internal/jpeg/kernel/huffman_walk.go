package kernel

// A Huffman decoder waits for each lookup before it can start the next, and
// mispredicts the end of each block. The walker avoids both. It only finds where
// blocks start, as a state machine without branches that passes several symbols
// in a step, and it follows several stretches of the data in turn.

const (
	// WalkLanes is how many stretches are walked at once.
	WalkLanes = 6
	// WalkBytes is a good length for a stretch: long beside the way to
	// synchronization, yet short enough for the marks to stay in the cache.
	WalkBytes = 16 << 10

	walkIndexBits = 12
	// A step passes at most walkReach coefficients before its last symbol.
	walkReach = 15
	// Lanes are checked after at most walkRun steps.
	walkRun     = 512
	walkRunBits = walkRun * maxSymbolBits
	// laneMarks is enough for blocks of 4 bits, and keeps the lanes in different cache sets.
	laneMarks = 2*WalkBytes + 2*walkRun + 72

	// A lane is one word: the index of its next mark, its position and its state.
	// The state is 128×slot + k, where k is the next zigzag index, or past 63
	// between blocks. A step is bits<<lanePosShift | advance, and is simply added.
	lanePosShift  = 11
	laneMarkShift = lanePosShift + 32
	laneStates    = 1 << lanePosShift
)

// BlockMark records where a block starts.
type BlockMark uint64

// Pos is the block's first bit.
func (m BlockMark) Pos() int { return int(uint32(m >> lanePosShift)) }

// BitSpan is a stretch of entropy-coded data.
type BitSpan struct{ Start, End int }

// Each pair of codes has a table of steps for the start of a block, one for the
// middle, and one of single symbols for where the block may end without a symbol that says so.
const (
	walkFirst = iota
	walkMiddle
	walkLast
	walkTables
)

// codePair is the definitions of a block's DC and AC codes.
type codePair [2]string

// BlockWalker finds where the blocks of a scan start.
type BlockWalker struct {
	lanes [WalkLanes]uint64
	// By state: what to add to a lane before its step, and where its table starts in steps.
	turns  [laneStates]uint64
	tables [laneStates]uint16
	// steps has zero where the first code is longer than the index.
	steps [4 * walkTables << walkIndexBits]uint16
	// By slot, then 0 for DC or 1 for AC: the code, and each symbol's step less the length of its code.
	codes       [MaxBlockSlots][2]*Huffman
	symbolSteps [2][256]uint16

	built  [4]codePair
	period int
	marks  [WalkLanes * laneMarks]BlockMark
}

// Reset prepares for a scan, whose slots use at most four pairs of codes.
func (w *BlockWalker) Reset(slots []BlockSlot) {
	dcAdvance := 1
	if slots[0].AC == nil {
		dcAdvance = endOfBlock
	}
	for symbol := range 256 {
		run, size := symbol>>4, symbol&15
		w.symbolSteps[0][symbol] = uint16(size<<lanePosShift | dcAdvance)
		w.symbolSteps[1][symbol] = uint16(size<<lanePosShift | acAdvance(run, size))
	}
	pairs := map[codePair]int{}
	var pairOf [MaxBlockSlots]int
	for i, slot := range slots {
		pair := codePair{slot.DC.definition}
		if slot.AC != nil {
			pair[1] = slot.AC.definition
		}
		if _, seen := pairs[pair]; !seen {
			number := len(pairs)
			pairs[pair] = number
			if w.built[number] != pair {
				w.built[number] = pair
				w.buildSteps(w.steps[number*walkTables<<walkIndexBits:], slot.DC, slot.AC)
			}
		}
		pairOf[i], w.codes[i] = pairs[pair], [2]*Huffman{slot.DC, slot.AC}
	}
	// Where all slots share their codes, nothing in the data tells them apart.
	w.period = len(slots)
	if len(pairs) == 1 {
		w.period = 1
	}
	for state := range 128 * w.period {
		slot, k := state/128, state%128
		table := walkMiddle
		turn := 0
		switch {
		case k > 63:
			slot, table = (slot+1)%w.period, walkFirst
			turn = 128*slot - state
		case k+walkReach > 63:
			table = walkLast
		}
		w.turns[state] = uint64(turn) + uint64(k/64)<<laneMarkShift
		w.tables[state] = uint16((pairOf[slot]*walkTables + table) << walkIndexBits)
	}
}

func (w *BlockWalker) buildSteps(steps []uint16, dc, ac *Huffman) {
	table := func(kind int) []uint16 { return steps[kind<<walkIndexBits:][:1<<walkIndexBits] }
	stepFiller{w, ac, walkReach}.fill(table(walkFirst), dc, 0, 0)
	if ac != nil {
		stepFiller{w, ac, walkReach}.fill(table(walkMiddle), ac, 1, 0)
		stepFiller{w, ac, 0}.fill(table(walkLast), ac, 1, 0)
	}
}

// stepFiller makes steps that pass AC symbols until they have advanced more than reach coefficients.
type stepFiller struct {
	*BlockWalker
	ac    *Huffman
	reach int
}

// fill sets the part of a table whose indexes start with the symbols of a step. It extends that
// step by a symbol of the given code and class, and then by more, while their codes lie within the index.
func (f stepFiller) fill(part []uint16, code *Huffman, class int, step uint16) {
	left := walkIndexBits - int(step>>lanePosShift)
	for index := 0; index < len(part); {
		length, run, size := code.Symbol(uint64(index) << (64 - left))
		if length > left {
			// Codes are in order of length, so the rest are too long as well.
			fillCodes(part[index:], step)
			return
		}
		longer := step + uint16(length<<lanePosShift) + f.symbolSteps[class][run<<4|size]
		advance := int(longer % laneStates)
		longer -= uint16(max(advance-endOfBlock, 0))
		own := part[index:][:1<<(left-length)]
		index += len(own)
		if advance > f.reach || length+size >= left {
			fillCodes(own, longer)
			continue
		}
		// What follows the symbol is the same for each of its values.
		first := len(own) >> size
		f.fill(own[:first], f.ac, 1, longer)
		for ; first < len(own); first *= 2 {
			copy(own[first:], own[:first])
		}
	}
}

// Period is how many marks lie between those that the walker takes for the start of an MCU.
func (w *BlockWalker) Period() int { return w.period }

// Walk marks the blocks of up to [WalkLanes] spans, as if an MCU began at the
// start of each. Marks may stop short of a span's end or go past it, and are
// valid until the next call. The data is padded as for a [BlockReader].
func (w *BlockWalker) Walk(data []byte, spans []BitSpan) (marks [WalkLanes][]BlockMark) {
	var ends [WalkLanes]int
	for i := range w.lanes {
		// Spare lanes repeat the work of others.
		span := spans[i%len(spans)]
		_ = data[span.Start>>3 : span.End>>3+HuffmanPadding : min(len(data), MaxHuffmanBytes+HuffmanPadding)]
		ends[i] = max(span.Start, span.End)
		w.lanes[i] = w.newLane(i, span.Start)
	}
	hasRoom := func(i int) bool { return int(w.lanes[i]>>laneMarkShift) < (i+1)*laneMarks-2*walkRun }
	for {
		farthest := -1
		for i, lane := range w.lanes {
			if hasRoom(i) {
				farthest = max(farthest, ends[i]-BlockMark(lane).Pos())
			}
		}
		if farthest < 0 {
			break
		}
		before := w.lanes
		walk(w, data, min(walkRun, farthest/walkIndexBits+16))
		// A lane that is done may go on a little, which helps to meet the next. Then it treads in place.
		for i, lane := range w.lanes {
			if BlockMark(lane).Pos() > ends[i]+walkRunBits || int(lane>>laneMarkShift) >= (i+1)*laneMarks-walkRun {
				w.lanes[i] = before[i]
			}
		}
	}
	for i := range spans {
		marks[i] = w.marks[i*laneMarks : w.lanes[i]>>laneMarkShift]
	}
	return marks
}

// newLane returns lane i at pos, as if it had just finished an MCU.
func (w *BlockWalker) newLane(i, pos int) uint64 {
	return uint64(i*laneMarks)<<laneMarkShift | uint64(pos)<<lanePosShift | uint64(128*w.period-64)
}

// walkPlain takes each lane a number of steps further.
func walkPlain(w *BlockWalker, data []byte, steps int) {
	for range steps {
		for i := range w.lanes {
			lane := w.lanes[i]
			state, window := lane%laneStates, BitWindow(data, BlockMark(lane).Pos())
			// The mark is overwritten until a turn to the next block moves on from it.
			w.marks[lane>>laneMarkShift] = BlockMark(lane)
			lane += w.turns[state]
			step := w.steps[uint64(w.tables[state])+window>>(64-walkIndexBits)]
			if step == 0 {
				class := min(lane%128, 1)
				length, run, size := w.codes[lane%laneStates/128][class].Symbol(window)
				step = w.symbolSteps[class][run<<4|size] + uint16(length<<lanePosShift)
			}
			w.lanes[i] = lane + uint64(step)
		}
	}
}
