package layout

import (
	"encoding/binary"

	"github.com/huedex/huedex/method/internal/vector"
)

// Packing stores an entry as one little-endian number. From its low bits up, it
// holds the share, x, y and the spread.
type Packing struct {
	// Size is the bytes that an entry takes.
	Size int

	shareBits, placeBits uint8
	// A step is what one unit of a field stands for.
	shareStep, placeStep, spreadStep float64
}

// No spread exceeds √½, so its steps need not reach 1.
var (
	// Fine has 16 bits for the share, 11 for each coordinate and 10 for the spread.
	Fine = &Packing{6, 16, 11, 1.0 / 65535, 1.0 / 2048, 1.0 / 1440}
	// Compact has 14, 9 and 8 bits.
	Compact = &Packing{5, 14, 9, 1.0 / 16383, 1.0 / 512, 1.0 / 360}
)

// Put stores a picture's entries, stride bytes apart. It rounds the running
// total of the shares, so that the stored ones sum to 1 as well.
func (p *Packing) Put(dst []byte, stride int, entries []Entry) {
	place := func(v float64) uint64 { return min(uint64(v/p.placeStep+0.5), 1<<p.placeBits-1) }
	total, stored := 0.0, uint64(0)
	for i, e := range entries {
		total += e.Share
		word := uint64(total/p.shareStep+0.5) - stored
		stored += word
		if word > 0 {
			spread := uint64(e.Spread/p.spreadStep + 0.5)
			word |= ((spread<<p.placeBits|place(e.Y))<<p.placeBits | place(e.X)) << p.shareBits
		}
		var encoded [8]byte
		binary.LittleEndian.PutUint64(encoded[:], word)
		copy(dst[i*stride:], encoded[:p.Size])
	}
}

// Get reads the entry that src starts with.
func (p *Packing) Get(src []byte) Entry {
	word := int64(binary.LittleEndian.Uint32(src))
	word |= int64(binary.LittleEndian.Uint16(src[p.Size-2:])) << (8 * (p.Size - 2) & 63)
	placeBits := p.placeBits & 63
	share, x := word&(1<<(p.shareBits&63)-1), word>>(p.shareBits&63)
	y, placeMask := x>>placeBits, int64(1)<<placeBits-1
	return Entry{
		Share: float64(share) * p.shareStep, Spread: float64(y>>placeBits) * p.spreadStep,
		X: float64(x&placeMask) * p.placeStep, Y: float64(y&placeMask) * p.placeStep,
	}
}

// QuickFine is Fine.Get in single precision, for a src of at least 8 bytes. It is small enough to be inlined.
func QuickFine(src []byte) (share, x, y, spread float32) {
	word := int64(binary.LittleEndian.Uint64(src))
	return float32(word&0xffff) * (1.0 / 65535), float32(word>>16&0x7ff) * (1.0 / 2048),
		float32(word>>27&0x7ff) * (1.0 / 2048), float32(word>>38&0x3ff) * (1.0 / 1440)
}

// Described is an entry as people read it.
type Described struct {
	Share      float64    `json:"share"`
	Barycenter [2]float64 `json:"barycenter"`
	Spread     float64    `json:"spread"`
}

// Describe leaves out the digits that storage does not keep.
func (e Entry) Describe() Described {
	round := vector.Readable
	return Described{round(e.Share), [2]float64{round(e.X), round(e.Y)}, round(e.Spread)}
}
