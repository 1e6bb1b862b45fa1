// Package inflate expands DEFLATE (RFC 1951), which is most of the work in a PNG.
//
// The readers in libraries take their input a byte at a time, so as never to read
// past its end. This one reads ahead and takes 8 bytes at a time, which halves the time.
package inflate

import (
	"encoding/binary"
	"errors"
	"io"
)

const (
	inputSize  = 1 << 15
	outputSize = 1 << 17
	windowSize = 1 << 15
	// margin is more than a block's header takes, and more than a match gives.
	margin = 1 << 10
)

var errCorrupt = errors.New("corrupt compressed data")

type state uint8

const (
	betweenBlocks state = iota
	inStored
	inCoded
)

// Reader expands a stream. It is large, and meant to be reused with [Reader.Reset].
type Reader struct {
	// The buffers have margins, so that a masked offset needs no check of bounds.
	in  [inputSize + margin]byte
	out [outputSize + margin]byte
	// bit is the position in in, and filled the bytes there.
	bit, filled uint
	// out has been written up to written, and delivered up to delivered.
	written, delivered uint

	literals, distances table
	state               state
	last                bool
	stored              uint

	source         io.Reader
	sourceErr, err error
}

// Reset starts on a new stream.
func (r *Reader) Reset(source io.Reader) {
	r.bit, r.filled, r.written, r.delivered = 0, 0, 0, 0
	r.state, r.last = betweenBlocks, false
	r.source, r.sourceErr, r.err = source, nil, nil
}

func (r *Reader) Read(to []byte) (int, error) {
	for r.delivered == r.written {
		if r.err != nil {
			return 0, r.err
		}
		r.err = r.step()
		if r.bit > 8*r.filled { // What came last was made of padding.
			r.written, r.err = r.delivered, r.sourceErr
			if errors.Is(r.err, io.EOF) {
				r.err = io.ErrUnexpectedEOF
			}
		}
	}
	n := copy(to, r.out[r.delivered:r.written])
	r.delivered += uint(n)
	return n, nil
}

// step makes room, and then reads a header or a part of a block.
func (r *Reader) step() error {
	if r.written >= outputSize-margin {
		copy(r.out[:], r.out[r.written-windowSize:r.written])
		r.written, r.delivered = windowSize, windowSize
	}
	r.fill()
	switch {
	case r.state == inCoded:
		return r.expand()
	case r.state == inStored:
		r.copyStored()
		return nil
	case r.last:
		return io.EOF
	}
	return r.readHeader()
}

// fill leaves at least a margin of input, unless the source has ended.
func (r *Reader) fill() {
	if r.sourceErr != nil || r.bit/8+margin < r.filled {
		return
	}
	r.filled, r.bit = uint(copy(r.in[:], r.in[r.bit/8:r.filled])), r.bit%8
	for r.filled < inputSize-margin && r.sourceErr == nil {
		var n int
		n, r.sourceErr = r.source.Read(r.in[r.filled : inputSize-margin])
		r.filled += uint(n)
	}
}

// peek returns at least 57 bits from a position on.
func (r *Reader) peek(bit uint) uint64 {
	at := bit / 8 % inputSize
	return binary.LittleEndian.Uint64(r.in[at:at+8]) >> (bit % 8)
}

func (r *Reader) take(bits uint) uint {
	n := uint(r.peek(r.bit)) & (1<<bits - 1)
	r.bit += bits
	return n
}

func (r *Reader) copyStored() {
	from := r.in[r.bit/8 : r.filled]
	n := uint(copy(r.out[r.written:outputSize], from[:min(r.stored, uint(len(from)))]))
	r.bit, r.written, r.stored = r.bit+8*n, r.written+n, r.stored-n
	if r.stored == 0 {
		r.state = betweenBlocks
	} else if n == 0 {
		r.bit++ // past the end
	}
}

// expand decodes symbols until the block ends, or the input or the room does.
func (r *Reader) expand() (err error) {
	bit, written, limit := r.bit, r.written, 8*r.filled
	if r.sourceErr == nil {
		limit -= 8 * 16
	}
	for bit <= limit && written < outputSize-margin {
		bits := r.peek(bit)
		e := r.literals[bits%primarySize]
		if e&isLiteral != 0 {
			r.out[written] = byte(e.value())
			written, bit, bits = written+1, bit+e.size(), bits>>e.size()
			if e = r.literals[bits%primarySize]; e&isLiteral != 0 {
				r.out[written] = byte(e.value())
				written, bit, bits = written+1, bit+e.size(), bits>>e.size()
				if e = r.literals[bits%primarySize]; e&isLiteral != 0 {
					r.out[written] = byte(e.value())
					written, bit = written+1, bit+e.size()
					continue
				}
			}
			bits = r.peek(bit)
		}
		if e&(isLink|isEnd|isInvalid) != 0 {
			if e = r.literals.follow(e, bits); e&isLiteral != 0 {
				r.out[written] = byte(e.value())
				written, bit = written+1, bit+e.size()
				continue
			}
			if e&isInvalid != 0 {
				err = errCorrupt
			}
			if e&(isEnd|isInvalid) != 0 {
				bit, r.state = bit+e.size(), betweenBlocks
				break
			}
		}
		length := e.withExtra(bits)
		bit, bits = bit+e.size(), bits>>e.size()
		e = r.distances.follow(r.distances[bits%primarySize], bits)
		distance := e.withExtra(bits)
		bit += e.size()
		if e&isInvalid != 0 || distance > written {
			err = errCorrupt
			break
		}
		from, to := (written-distance)%outputSize, written%outputSize
		written += length
		if length <= 16 && length <= distance {
			*(*[16]byte)(r.out[to : to+16]) = [16]byte(r.out[from : from+16])
			continue
		}
		// A match may overlap its own output, and then doubles with each copy.
		for to < written {
			to += uint(copy(r.out[to:written], r.out[from:to]))
		}
	}
	r.bit, r.written = bit, written
	return err
}
