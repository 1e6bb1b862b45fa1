package dsch

import (
	"encoding/binary"
	"math"

	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/method/internal/vector"
)

// A descriptor is k entries, largest share first; one without a share is absent.
// An entry is six bytes in the packing layout.Fine, then its color as a
// little-endian number: 11 bits of x, 11 of y, both signed, and 10 of v.
const (
	colorOffset = 6
	entrySize   = colorOffset + 4
	colorScale  = 1023
)

// entry is the paper's S(k) = (h, b, σ, c).
type entry struct {
	layout.Entry
	color color
}

func encode(dst []byte, entries []entry) {
	clear(dst)
	var layouts [quantize.MaxColors]layout.Entry
	field := func(v float64) uint32 { return uint32(int32(math.Round(v*colorScale))) & 0x7ff }
	for i, e := range entries {
		layouts[i] = e.Entry
		if e.Share > 0 {
			packed := field(e.color.x) | field(e.color.y)<<11 | field(e.color.v)<<22
			binary.LittleEndian.PutUint32(dst[i*entrySize+colorOffset:], packed)
		}
	}
	layout.Fine.Put(dst, entrySize, layouts[:len(entries)])
}

// unpackColor returns the stored color of the entry that src starts with.
func unpackColor(src []byte) (x, y, v int32) {
	c := binary.LittleEndian.Uint32(src[colorOffset:])
	return int32(c<<21) >> 21, int32(c<<10) >> 21, int32(c >> 22)
}

// decode appends the entries that are present.
func decode(entries []entry, descriptor []byte) []entry {
	const step = 1.0 / colorScale
	for ; len(descriptor) >= entrySize; descriptor = descriptor[entrySize:] {
		if e := layout.Fine.Get(descriptor); e.Share > 0 {
			x, y, v := unpackColor(descriptor)
			entries = append(entries, entry{e, color{float64(x) * step, float64(y) * step, float64(v) * step}})
		}
	}
	return entries
}

type description struct {
	Colors []describedEntry `json:"colors"`
}

type describedEntry struct {
	Hex string `json:"hex"`
	// HSV has hue in [0, 2).
	HSV [3]float64 `json:"hsv"`
	layout.Described
}

func (m *dsch) Describe(descriptor []byte) any {
	var d description
	for _, e := range decode(nil, descriptor) {
		hsv := e.color.hsv()
		rounded := [3]float64{vector.Readable(hsv.H), vector.Readable(hsv.S), vector.Readable(hsv.V)}
		d.Colors = append(d.Colors, describedEntry{e.color.rgb().Hex(), rounded, e.Describe()})
	}
	return d
}
