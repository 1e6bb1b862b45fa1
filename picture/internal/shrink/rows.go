package shrink

import (
	"context"

	"github.com/huedex/huedex/internal/simd"
)

// RowLayout says how the rows of a PNG or TIFF file store their pixels.
type RowLayout struct {
	Width int
	// A pixel is Channels samples of Depth bits each. The first Colors of them are
	// gray or an index (1), RGB (3), or inks (4).
	Channels, Colors, Depth int
	LittleEndian            bool
	// With Alpha, the sample after the colors is alpha.
	Alpha, Premultiplied bool
	// Palette, if any, maps the first sample to RGBA.
	Palette *[256][4]uint8
	// Transparent, if any, is the stored pixel that does not show.
	Transparent []byte

	narrowed, expanded []uint8
}

// Size is the bytes in a stored row of a number of pixels.
func (l *RowLayout) Size(pixels int) int { return (pixels*l.Channels*l.Depth + 7) / 8 }

// Memory allows for a few stored rows, their conversions, and sums of them.
func (l *RowLayout) Memory() int64 { return int64(l.Width) * int64(12*l.Channels+32) }

func (l *RowLayout) toRGBA() bool { return l.Alpha || l.Palette != nil || l.Transparent != nil }

// Stride is the bytes in a pixel that [RowLayout.Convert] returns.
func (l *RowLayout) Stride() int {
	if l.toRGBA() {
		return 4
	}
	return l.Channels
}

// GrayPalette spreads the levels of a sample evenly from black to white.
func GrayPalette(depth int) *[256][4]uint8 {
	var palette [256][4]uint8
	top := 1<<min(depth, 8) - 1
	for i := range top + 1 {
		level := uint8(i * 255 / top)
		palette[i] = [4]uint8{level, level, level, 255}
	}
	return &palette
}

// Convert returns the first pixels of a stored row with a byte to a sample, and as
// RGBA if they may be transparent. The result lasts until the next call.
func (l *RowLayout) Convert(stored []byte, pixels int) []uint8 {
	step := l.Channels
	samples := l.narrow(stored, pixels*step)
	if !l.toRGBA() || l.Alpha && l.Colors == 3 && step == 4 {
		return samples
	}
	if l.expanded == nil {
		l.expanded = make([]uint8, 4*l.Width)
	}
	rgba := l.expanded[:4*pixels]
	if palette := l.Palette; palette != nil {
		for x := range pixels {
			*(*[4]uint8)(rgba[4*x:]) = palette[samples[x*step]]
		}
	} else {
		next := l.Colors / 3 // Gray takes the same sample three times.
		for x := range pixels {
			pixel := samples[x*step:]
			PutPixel(rgba[4*x:], pixel[0], pixel[next], pixel[2*next], 255)
		}
	}
	if l.Alpha {
		for x := range pixels {
			rgba[4*x+3] = samples[x*step+l.Colors]
		}
	}
	if size := len(l.Transparent); size > 0 {
		for x := range pixels {
			if string(stored[x*size:][:size]) == string(l.Transparent) {
				rgba[4*x+3] = 0
			}
		}
	}
	return rgba
}

// narrow gives each sample a byte: its upper one, or its value if it has fewer bits.
func (l *RowLayout) narrow(stored []byte, count int) []uint8 {
	if l.Depth == 8 {
		return stored[:count]
	}
	if l.narrowed == nil {
		l.narrowed = make([]uint8, l.Width*l.Channels)
	}
	samples := l.narrowed[:count]
	if l.Depth == 16 {
		if l.LittleEndian {
			stored = stored[1:]
		}
		for i := range samples {
			samples[i] = stored[2*i]
		}
		return samples
	}
	depth := uint(l.Depth)
	for i := range samples {
		bit := uint(i) * depth
		samples[i] = stored[bit/8] << (bit % 8) >> ((8 - depth) % 8)
	}
	return samples
}

func (l *RowLayout) reduce(ctx context.Context, height, side int, next func() ([]uint8, error)) (*Planes, error) {
	var row []uint8
	var err error
	read := 0
	rowAt := func(y int) []uint8 {
		for ; read <= y && err == nil; read++ {
			if err = ctx.Err(); err == nil {
				row, err = next()
			}
		}
		if err != nil {
			return nil
		}
		return row
	}
	job := Job{Width: l.Width, Height: height, Side: side, ToRGB: &Identity, Err: func() error { return err }}
	if l.toRGBA() {
		p := job.RGBA(rowAt, l.Premultiplied)
		return p, err
	}
	p, w := job.start(Whole(l.Width, height), false)
	defer workspaces.Put(w)
	planes := [][]uint8{p.R, p.G, p.B}
	if l.Colors == 4 {
		p.Black = make([]uint8, len(p.R))
		planes = append(planes, p.Black)
	}
	var picker *Picker
	if u := job.unaveraged(false); u != nil && p.Black == nil {
		p.Unaveraged = u
		picker = NewPicker(Whole(l.Width, height), u, [][]uint8{u.R, u.G, u.B}, l.Channels, 0, 1%l.Colors, 2%l.Colors)
	}
	add := func(sums []float32, y int, weight float32) {
		if row := rowAt(y); row != nil {
			picker.Take(row, y)
			simd.AddSamples(sums, row, weight)
		}
	}
	for y := 0; y < p.Height && err == nil; y++ {
		w.first.Interleaved(w.rows[:l.Colors], y, l.Channels, add)
		for i, plane := range planes {
			Store(plane, y, w.rows[i%l.Colors])
		}
	}
	return p, err
}
