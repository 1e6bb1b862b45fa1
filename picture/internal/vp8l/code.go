package vp8l

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

// reader reads bits from the lowest up. Past the end it gives zeros; see overrun.
type reader struct {
	// data ends in 8 bytes of padding.
	data []byte
	at   uint
}

func (r *reader) word(at uint) uint64 {
	return binary.LittleEndian.Uint64(r.data[min(at, uint(len(r.data)-8)):])
}

// peek returns at least 57 bits.
func (r *reader) peek() uint64 { return r.word(r.at/8) >> (r.at % 8) }

func (r *reader) bits(count int) int {
	n := r.peek() & (1<<count - 1)
	r.at += uint(count)
	return int(n)
}

func (r *reader) flag() bool    { return r.bits(1) == 1 }
func (r *reader) overrun() bool { return r.at > 8*uint(len(r.data)-8) }

func (r *reader) symbol(c *code) int {
	symbol, length := c.lookUp(r.peek())
	r.at += length
	return int(symbol)
}

const (
	rootBits, longestCode = 10, 15
	// link, as an entry's length, makes its symbol the number of a table in long.
	link = 15
)

// code is a prefix code. An entry is a symbol<<4, plus how many bits it takes in that table.
type code struct {
	root [1 << rootBits]uint16
	long [][1 << (longestCode - rootBits)]uint16
}

func (c *code) lookUp(window uint64) (symbol uint32, length uint) {
	entry := uint32(c.root[window%(1<<rootBits)])
	if entry&15 == link {
		entry = uint32(c.long[entry>>4][window>>rootBits%32]) + rootBits
	}
	return entry >> 4, uint(entry & 15)
}

var errCode = errors.New("bad prefix code")

// build makes the canonical code with the given lengths. A lone symbol takes no bits.
func (c *code) build(lengths []uint8) error {
	var next [longestCode + 2]int
	for _, length := range lengths {
		next[length+1]++
	}
	if unused := next[1]; unused == len(lengths)-1 {
		c.fill(0, 0, slices.Index(lengths, slices.Max(lengths)))
		return nil
	}
	next[1] = 0
	for length := 2; length < len(next); length++ {
		next[length] = 2 * (next[length-1] + next[length])
	}
	if next[longestCode+1] != 2<<longestCode {
		return errCode
	}
	for symbol, length := range lengths {
		if length > 0 {
			c.fill(int(bits.Reverse16(uint16(next[length]))>>(16-length)), int(length), symbol)
			next[length]++
		}
	}
	return nil
}

// fill enters a symbol wherever the bits start with its word. The code was zero at first.
func (c *code) fill(word, length, symbol int) {
	table := c.root[:]
	if length > rootBits {
		entry := &c.root[word%(1<<rootBits)]
		if *entry == 0 {
			*entry = uint16(len(c.long)<<4 | link)
			c.long = append(c.long, [32]uint16{})
		}
		table, word, length = c.long[*entry>>4][:], word>>rootBits, length-rootBits
	}
	for ; word < len(table); word += 1 << length {
		table[word] = uint16(symbol<<4 | length)
	}
}

// readLengths reads the code lengths of an alphabet (3.7.2.1).
func (r *reader) readLengths(lengths []uint8) error {
	clear(lengths)
	if simple := r.flag(); simple {
		count, size := 1+r.bits(1), 1+7*r.bits(1)
		for range count {
			if symbol := r.bits(size); symbol < len(lengths) {
				lengths[symbol] = 1
			}
			size = 8
		}
		return nil
	}
	var ofLengths [19]uint8
	for _, symbol := range []uint8{17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}[:4+r.bits(4)] {
		ofLengths[symbol] = uint8(r.bits(3))
	}
	var c code
	tokens := len(lengths)
	if limited := r.flag(); limited {
		tokens = 2 + r.bits(2+2*r.bits(3))
	}
	if c.build(ofLengths[:]) != nil || tokens > len(lengths) {
		return errCode
	}
	for previous := uint8(8); tokens > 0 && len(lengths) > 0; tokens-- {
		length, run := uint8(r.symbol(&c)), 1
		switch length {
		case 0:
		case 16:
			length, run = previous, 3+r.bits(2)
		case 17:
			length, run = 0, 3+r.bits(3)
		case 18:
			length, run = 0, 11+r.bits(7)
		default:
			previous = length
		}
		if run > len(lengths) {
			return errCode
		}
		for i := range run {
			lengths[i] = length
		}
		lengths = lengths[run:]
	}
	return nil
}
