package segment

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"runtime/debug"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// blockSize is the unit of checksums: a page, so that reading one row costs little more.
const blockSize = 4096

// Damage is the error for a segment whose bytes are wrong.
type Damage struct {
	Name    Name
	Problem string
}

func (d Damage) Error() string {
	return fmt.Sprintf("%v: segment %s %s", store.ErrDamaged, d.Name.File(), d.Problem)
}

func (d Damage) Unwrap() error { return store.ErrDamaged }

// Guard runs a function that reads segments, and returns any damage that it meets as an error.
//
// Segments are read in place through memory mappings, where a failing disk faults in the middle
// of a method's scan and Go turns that into a panic. A block that fails its checksum there has no
// other way out either, so it panics likewise. Every other failure is a plain error.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Damage:
			err = cause
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("%w: a segment file can no longer be read; "+
				"it was cut short, or its disk failed or was removed", store.ErrDamaged)
		default:
			panic(cause)
		}
	}()
	return read()
}

type file struct {
	name Name
	data []byte
}

// section is an extent of a file, with a note of the blocks that are known to be good.
type section struct {
	extent
	*file
	// verified has a bit for each block. It is nil if the file ends too early.
	verified []atomic.Uint64
}

func (s *section) open(f *file, e extent) {
	s.extent = e
	s.file = f
	if e.end() <= len(f.data) {
		s.verified = make([]atomic.Uint64, e.blocks()/64+1)
	}
}

func checksum(name Name, offset int, block []byte) uint64 {
	return xxh3.Hash(block) ^ uint64(name) ^ uint64(offset)
}

func (s *section) slice(offset, length int) []byte {
	s.verify(offset, length)
	return s.data[s.offset+offset:][:length:length]
}

func (s *section) blob() method.Blob {
	s.verify(0, 0)
	return method.NewBlob(s.data[s.offset:][:s.length], s.verify)
}

func (s *section) verify(offset, length int) {
	switch {
	case s.verified == nil && len(s.data) == 0:
		panic(Damage{s.name, "is absent or empty"})
	case s.verified == nil:
		panic(Damage{s.name, "is cut short"})
	case offset < 0 || length < 0 || length > s.length-offset:
		panic(Damage{s.name, "points outside a section"})
	}
	end := uint(offset + length)
	for block := uint(offset) / blockSize; block*blockSize < end; block++ {
		switch word := s.verified[block/64].Load(); {
		case word == ^uint64(0):
			block |= 63
		case word>>(block%64)&1 == 0:
			s.verifyBlock(int(block))
		}
	}
}

func (s *section) verifyBlock(block int) {
	from := s.offset + block*blockSize
	to := min(from+blockSize, s.offset+s.length)
	stored := binary.LittleEndian.Uint64(s.data[s.checksums()+8*block:])
	if checksum(s.name, from, s.data[from:to]) != stored {
		panic(Damage{s.name, fmt.Sprintf("fails its checksum at byte %d", from)})
	}
	s.verified[block/64].Or(1 << (block % 64))
}

// numbers is a verified run of a section of numbers, less their base.
type numbers struct {
	data  []byte
	width int
}

func (s *section) numbers(from, to int) numbers {
	if from < 0 || from > to || to > s.length {
		panic(Damage{s.name, "points outside a section"})
	}
	return numbers{s.slice(from*s.width, (to-from)*s.width), s.width}
}

func (s *section) number(i int) int64 { return s.base + int64(s.numbers(i, i+1).at(0)) }

func (n numbers) at(i int) uint64 {
	switch n.width {
	case 1:
		return uint64(n.data[i])
	case 2:
		return uint64(binary.LittleEndian.Uint16(n.data[2*i:]))
	case 4:
		return uint64(binary.LittleEndian.Uint32(n.data[4*i:]))
	}
	return binary.LittleEndian.Uint64(n.data[8*i:])
}

func (n numbers) len() int { return len(n.data) >> bits.TrailingZeros(uint(n.width)) }
