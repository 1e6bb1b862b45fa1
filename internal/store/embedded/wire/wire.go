// Package wire has the few encodings that the store's format is made of: varints,
// little-endian words, strings that follow their length, and a closing checksum.
package wire

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/zeebo/xxh3"
)

// Encoder is a message being written.
type Encoder []byte

// Count appends a number that is not negative.
func (e *Encoder) Count(n int) { *e = binary.AppendUvarint(*e, uint64(n)) }

// Int appends any number, zigzag encoded.
func (e *Encoder) Int(n int64) { *e = binary.AppendVarint(*e, n) }

// Word appends eight bytes.
func (e *Encoder) Word(word uint64) { *e = binary.LittleEndian.AppendUint64(*e, word) }

// Bool appends one byte.
func (e *Encoder) Bool(b bool) {
	if b {
		e.Count(1)
	} else {
		e.Count(0)
	}
}

// Text appends any bytes, after their length.
func (e *Encoder) Text(text string) {
	e.Count(len(text))
	*e = append(*e, text...)
}

// Bytes is [Encoder.Text] for a slice.
func (e *Encoder) Bytes(data []byte) {
	e.Count(len(data))
	*e = append(*e, data...)
}

// Seal returns the message followed by its checksum.
func (e Encoder) Seal() []byte { return binary.LittleEndian.AppendUint64(e, xxh3.Hash(e)) }

// Decoder reads a message. After a mistake it gives only zeros, and Failed says so.
type Decoder struct {
	// Rest is what has not been read.
	Rest   []byte
	Failed bool
}

// Unseal starts on a sealed message. It has failed if the checksum is wrong.
func Unseal(sealed []byte) *Decoder {
	end := len(sealed) - 8
	if end < 0 || xxh3.Hash(sealed[:end]) != binary.LittleEndian.Uint64(sealed[end:]) {
		return &Decoder{Failed: true}
	}
	return &Decoder{Rest: sealed[:end]}
}

// Correct returns a copy of a sealed message that passes its checksum, or else nil.
// In a small message it finds one wrong bit, by trying each.
func Correct(sealed []byte) []byte {
	const small = 40 << 10
	sealed = slices.Clone(sealed)
	if !Unseal(sealed).Failed {
		return sealed
	}
	for bit := 0; bit < 8*len(sealed) && len(sealed) <= small; bit++ {
		sealed[bit/8] ^= 1 << (bit % 8)
		if !Unseal(sealed).Failed {
			return sealed
		}
		sealed[bit/8] ^= 1 << (bit % 8)
	}
	return nil
}

// Require fails unless the condition holds.
func (d *Decoder) Require(condition bool) bool {
	if !condition {
		d.Rest = nil
		d.Failed = true
	}
	return condition
}

// Count reads what [Encoder.Count] wrote. Sums of a few counts cannot overflow.
func (d *Decoder) Count() int {
	n, size := binary.Uvarint(d.Rest)
	if !d.Require(size > 0 && n <= math.MaxInt>>4) {
		return 0
	}
	d.Rest = d.Rest[size:]
	return int(n)
}

// Items reads the length of a list, which cannot be more than the bytes that are left.
func (d *Decoder) Items() int {
	if n := d.Count(); d.Require(n <= len(d.Rest)) {
		return n
	}
	return 0
}

// Int reads what [Encoder.Int] wrote.
func (d *Decoder) Int() int64 {
	n, size := binary.Varint(d.Rest)
	if !d.Require(size > 0) {
		return 0
	}
	d.Rest = d.Rest[size:]
	return n
}

// Word reads eight bytes.
func (d *Decoder) Word() uint64 {
	if !d.Require(len(d.Rest) >= 8) {
		return 0
	}
	return binary.LittleEndian.Uint64(d.Take(8))
}

// Bool reads one byte.
func (d *Decoder) Bool() bool { return d.Count() != 0 }

// Bytes reads what [Encoder.Text] wrote, without a copy.
func (d *Decoder) Bytes() []byte { return d.Take(d.Items()) }

// Text reads what [Encoder.Text] wrote.
func (d *Decoder) Text() string { return string(d.Bytes()) }

// Take reads n bytes, without a copy.
func (d *Decoder) Take(n int) []byte {
	if !d.Require(n <= len(d.Rest)) {
		return nil
	}
	taken := d.Rest[:n]
	d.Rest = d.Rest[n:]
	return taken
}
