package picture

import (
	"context"
	"encoding/binary"

	"github.com/huedex/huedex/picture/internal/shrink"
)

// rowLayout says how the rows of a PNG or TIFF file store their pixels.
type rowLayout struct {
	width int
	// A pixel is channels samples of depth bits each. The first colors of them are
	// gray or an index (1), RGB (3), or inks (4).
	channels, colors, depth int
	littleEndian            bool
	// With alpha, the sample after the colors is alpha.
	alpha, premultiplied bool
	// palette, if any, maps the first sample to RGBA.
	palette *[256][4]uint8
	// transparent, if any, is the stored pixel that does not show.
	transparent []byte

	narrowed, expanded []uint8
}

// size is the bytes in a stored row of a number of pixels.
func (l *rowLayout) size(pixels int) int { return (pixels*l.channels*l.depth + 7) / 8 }

// memory allows for a few stored rows, their conversions, and sums of them.
func (l *rowLayout) memory() int64 { return int64(l.width) * int64(12*l.channels+32) }

func (l *rowLayout) toRGBA() bool { return l.alpha || l.palette != nil || l.transparent != nil }

// stride is the bytes in a pixel that [rowLayout.convert] returns.
func (l *rowLayout) stride() int {
	if l.toRGBA() {
		return 4
	}
	return l.channels
}

// grayPalette spreads the levels of a sample evenly from black to white.
func grayPalette(depth int) *[256][4]uint8 {
	var palette [256][4]uint8
	top := 1<<min(depth, 8) - 1
	for i := range top + 1 {
		level := uint8(i * 255 / top)
		palette[i] = [4]uint8{level, level, level, 255}
	}
	return &palette
}

// convert returns the first pixels of a stored row with a byte to a sample, and as
// RGBA if they may be transparent. The result lasts until the next call.
func (l *rowLayout) convert(stored []byte, pixels int) []uint8 {
	samples, step := l.narrow(stored, pixels*l.channels), l.channels
	if !l.toRGBA() || l.alpha && l.colors == 3 && step == 4 {
		return samples
	}
	if l.expanded == nil {
		l.expanded = make([]uint8, 4*l.width)
	}
	rgba := l.expanded[:4*pixels]
	if palette := l.palette; palette != nil {
		for x := range pixels {
			*(*[4]uint8)(rgba[4*x:]) = palette[samples[x*step]]
		}
	} else {
		next := l.colors / 3 // Gray takes the same sample three times.
		for x := range pixels {
			pixel := samples[x*step:]
			binary.BigEndian.PutUint32(rgba[4*x:], uint32(pixel[0])<<24|uint32(pixel[next])<<16|uint32(pixel[2*next])<<8|255)
		}
	}
	if l.alpha {
		for x := range pixels {
			rgba[4*x+3] = samples[x*step+l.colors]
		}
	}
	if size := len(l.transparent); size > 0 {
		for x := range pixels {
			if string(stored[x*size:][:size]) == string(l.transparent) {
				rgba[4*x+3] = 0
			}
		}
	}
	return rgba
}

// narrow gives each sample a byte: its upper one, or its value if it has fewer bits.
func (l *rowLayout) narrow(stored []byte, count int) []uint8 {
	if l.depth == 8 {
		return stored[:count]
	}
	if l.narrowed == nil {
		l.narrowed = make([]uint8, l.width*l.channels)
	}
	samples := l.narrowed[:count]
	if l.depth == 16 {
		if l.littleEndian {
			stored = stored[1:]
		}
		for i := range samples {
			samples[i] = stored[2*i]
		}
		return samples
	}
	depth := uint(l.depth)
	for i := range samples {
		bit := uint(i) * depth
		samples[i] = stored[bit/8] << (bit % 8) >> ((8 - depth) % 8)
	}
	return samples
}

// reduce averages converted rows as they come, and never holds the whole picture.
// It returns the fourth ink, if there is one, as black.
func (l *rowLayout) reduce(ctx context.Context, height, side int, next func() ([]uint8, error)) (p *Picture, black []uint8, err error) {
	var latest []uint8
	read := 0
	row := func(y int) []uint8 {
		for ; read <= y && err == nil; read++ {
			if err = ctx.Err(); err == nil {
				latest, err = next()
			}
		}
		return latest
	}
	if l.toRGBA() {
		add := shrink.AddPremultiplied
		if l.premultiplied {
			add = shrink.AddSamples
		}
		p = reducePixels(l.width, height, side, &shrink.Identity, func(sums []float32, y int, weight float32) {
			if pixels := row(y); err == nil {
				add(sums, pixels, weight)
			}
		})
		return p, nil, err
	}
	r := reductions.Get().(*reduction)
	defer reductions.Put(r)
	reducedWidth, reducedHeight := Fit(l.width, height, side)
	r.first.Reset(shrink.Whole(l.width, height), reducedWidth, reducedHeight)
	p = New(reducedWidth, reducedHeight, false)
	planes := [][]uint8{p.R, p.G, p.B}
	if l.colors == 4 {
		black = make([]uint8, p.Pixels())
		planes = append(planes, black)
	}
	for y := 0; y < p.Height && err == nil; y++ {
		r.first.Interleaved(r.rows[:l.colors], y, l.channels, func(sums []float32, y int, weight float32) {
			if samples := row(y); err == nil {
				shrink.AddSamples(sums, samples, weight)
			}
		})
		for i, plane := range planes {
			shrink.Store(plane, y, r.rows[i%l.colors])
		}
	}
	return p, black, err
}
