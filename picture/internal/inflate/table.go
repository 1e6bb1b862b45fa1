package inflate

import "math/bits"

const (
	maxCodeBits = 15
	primaryBits = 10
	primarySize = 1 << primaryBits
	// Each run of codes that share their first bits gets a secondary table.
	secondarySize = 1 << (maxCodeBits - primaryBits)
	tableSize     = 1 << 13
)

// entry says what a code means. Its lowest byte is the size in bits of the code
// with its extra bits, the next 4 bits that of the code alone, and the upper half a value.
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota)
	isEnd
	isInvalid
	// isLink marks the first bits of longer codes. Its value is where their table starts.
	isLink
)

func (e entry) size() uint  { return uint(e & 63) }
func (e entry) value() uint { return uint(e >> 16) }

// withExtra adds the extra bits that follow the code to its value.
func (e entry) withExtra(bits uint64) uint {
	return e.value() + uint(bits&(1<<e.size()-1)>>(e>>8&15))
}

// table is indexed by the next bits of the input.
type table [tableSize]entry

func (t *table) follow(e entry, bits uint64) entry {
	if e&isLink != 0 {
		return t[(e.value()+uint(bits>>primaryBits)%secondarySize)%tableSize]
	}
	return e
}

// build fills the table for the canonical code with the given lengths, and reports whether there is one.
func (t *table) build(lengths []uint8, meaning func(symbol uint) entry) bool {
	var counts, nextCode [maxCodeBits + 2]uint
	for _, length := range lengths {
		counts[length]++
	}
	for length := 1; length <= maxCodeBits; length++ {
		nextCode[length+1] = 2 * (nextCode[length] + counts[length])
	}
	// All codes must be in use, unless there is at most one.
	if used := uint(len(lengths)) - counts[0]; nextCode[maxCodeBits+1] != 2<<maxCodeBits && (used > 1 || used != counts[1]) {
		return false
	}
	for i := range primarySize {
		t[i] = isInvalid
	}
	free := uint(primarySize)
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		code := uint(bits.Reverse16(uint16(nextCode[length])) >> (16 - length))
		nextCode[length]++
		e, slots := meaning(uint(symbol))+entry(length)<<8+entry(length), t[:primarySize]
		if length > primaryBits {
			link := &t[code%primarySize]
			if *link&isLink == 0 {
				*link, free = isLink|entry(free)<<16, free+secondarySize
			}
			slots, code, length = t[link.value():][:secondarySize], code>>primaryBits, length-primaryBits
		}
		for step := uint(1) << length; code < uint(len(slots)); code += step {
			slots[code] = e
		}
	}
	return true
}

// The meanings of symbols are those of RFC 1951, 3.2.5.

func literal(symbol uint) entry { return isLiteral | entry(symbol)<<16 }

func literalOrLength(symbol uint) entry {
	switch {
	case symbol < 256:
		return literal(symbol)
	case symbol == 256:
		return isEnd
	case symbol < 265:
		return entry(symbol-254) << 16
	case symbol < 285:
		extra := (symbol - 261) / 4
		return entry((3+(4+(symbol-261)%4)<<extra)<<16 | extra)
	case symbol == 285:
		return 258 << 16
	}
	return isInvalid
}

func distance(symbol uint) entry {
	switch {
	case symbol < 4:
		return entry(symbol+1) << 16
	case symbol < 30:
		extra := symbol/2 - 1
		return entry((1+(2+symbol%2)<<extra)<<16 | extra)
	}
	return isInvalid
}

func (r *Reader) readHeader() error {
	const stored, fixed, dynamic = 0, 1, 2
	r.last = r.take(1) == 1
	var lengths [288 + 32]uint8
	literals, distances := uint(288), uint(32)
	switch r.take(2) {
	case stored:
		r.bit = (r.bit + 7) &^ 7
		if r.state, r.stored = inStored, r.take(16); r.stored^r.take(16) != 0xffff {
			return errCorrupt
		}
		return nil
	case fixed:
		i := 0
		for _, run := range [...]struct{ end, length int }{{144, 8}, {256, 9}, {280, 7}, {288, 8}, {320, 5}} {
			for ; i < run.end; i++ {
				lengths[i] = uint8(run.length)
			}
		}
	case dynamic:
		literals, distances = 257+r.take(5), 1+r.take(5)
		if literals > 286 || distances > 30 || !r.readLengths(lengths[:literals+distances]) {
			return errCorrupt
		}
	default:
		return errCorrupt
	}
	if !r.literals.build(lengths[:literals], literalOrLength) || !r.distances.build(lengths[literals:][:distances], distance) {
		return errCorrupt
	}
	r.state = inCoded
	return nil
}

// readLengths reads the lengths of a block's codes, which are coded themselves (3.2.7).
func (r *Reader) readLengths(lengths []uint8) bool {
	order := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var own [len(order)]uint8
	for _, symbol := range order[:4+r.take(4)] {
		own[symbol] = uint8(r.take(3))
	}
	codes := &r.literals
	if !codes.build(own[:], literal) {
		return false
	}
	for i := uint(0); i < uint(len(lengths)); {
		e := codes[r.peek(r.bit)%primarySize]
		r.bit += e.size()
		length, count := uint8(0), uint(1)
		switch symbol := e.value(); {
		case e&isInvalid != 0 || symbol == 16 && i == 0:
			return false
		case symbol < 16:
			length = uint8(symbol)
		case symbol == 16:
			length, count = lengths[i-1], 3+r.take(2)
		case symbol == 17:
			count = 3 + r.take(3)
		default:
			count = 11 + r.take(7)
		}
		if i+count > uint(len(lengths)) {
			return false
		}
		for ; count > 0; i, count = i+1, count-1 {
			lengths[i] = length
		}
	}
	return true
}
