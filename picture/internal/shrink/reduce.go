package shrink

import (
	"bytes"
	"encoding/binary"
	"image"
	"sync"
)

// Planes is a picture in planes of Width×Height bytes, row by row.
type Planes struct {
	Width, Height int
	// R, G and B are not premultiplied. A is nil when the picture is opaque.
	R, G, B, A []uint8
	// Black is set for a picture in inks. R, G and B then hold cyan, magenta and
	// yellow, and 255 is full ink.
	Black []uint8
	// Unaveraged has a real pixel of the source for each averaged one; see [Picker]. It may be nil.
	Unaveraged *Planes
	// Larger is the same picture at a second size; see [WithLarger]. It may be nil.
	Larger *Planes
}

// New returns black planes. With alpha, they are transparent as well.
func New(width, height int, alpha bool) *Planes {
	n := width * height
	rgb := make([]uint8, 3*n)
	p := &Planes{Width: width, Height: height, R: rgb[:n:n], G: rgb[n : 2*n : 2*n], B: rgb[2*n:]}
	if alpha {
		p.A = make([]uint8, n)
	}
	return p
}

// Fit returns the size that a picture gets when its long side may be at most
// side. Pictures are never enlarged, and a side of 0 keeps the full size.
func Fit(width, height, side int) (int, int) {
	long := max(width, height)
	if side <= 0 || long <= side {
		return width, height
	}
	scale := func(n int) int { return max(1, int((int64(n)*int64(side)+int64(long/2))/int64(long))) }
	return scale(width), scale(height)
}

// Image copies the planes into a standard image.
func (p *Planes) Image() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, p.Width, p.Height))
	p.interleave(img.Pix, 0)
	return img
}

// interleave fills rgba with the pixels from an offset on.
func (p *Planes) interleave(rgba []uint8, offset int) {
	for x := range len(rgba) / 4 {
		i := offset + x
		alpha := uint8(255)
		if p.A != nil {
			alpha = p.A[i]
		}
		PutPixel(rgba[4*x:], p.R[i], p.G[i], p.B[i], alpha)
	}
}

// PutPixel writes the four samples of a pixel.
func PutPixel(dst []uint8, a, b, c, alpha uint8) {
	binary.LittleEndian.PutUint32(dst, uint32(a)|uint32(b)<<8|uint32(c)<<16|uint32(alpha)<<24)
}

// Reduce returns new planes of at most side pixels on the long side.
func (p *Planes) Reduce(side int) *Planes {
	job := Job{Width: p.Width, Height: p.Height, Side: side, ToRGB: &Identity}
	if p.A != nil {
		return job.Rows(func(row []uint8, y int) { p.interleave(row, y*p.Width) })
	}
	area := Whole(p.Width, p.Height)
	return job.Channels(channelOf(p.R, p.Width, area), channelOf(p.G, p.Width, area), channelOf(p.B, p.Width, area))
}

// Job reduces a source of Width×Height pixels to at most Side on its long side.
// It asks for the source's rows from the top down.
type Job struct {
	Width, Height, Side int
	// ToRGB converts the averaged samples.
	ToRGB *Matrix
	// Err, if set, is asked before each row of the result. An error leaves the rest blank.
	Err func() error
}

func (j Job) stopped() bool { return j.Width == 0 || j.Err != nil && j.Err() != nil }

// Channel is one channel of an opaque source.
type Channel struct {
	Row  func(y int) []uint8
	Area Area
}

func channelOf(samples []uint8, stride int, area Area) Channel {
	return Channel{func(y int) []uint8 { return samples[y*stride:] }, area}
}

// workspace is the memory that a job works in.
type workspace struct {
	first, others Reducer
	rows          [4][]float32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// start returns the blank result, and a workspace whose first reducer averages an area to its size.
func (j Job) start(area Area, alpha bool) (*Planes, *workspace) {
	width, height := Fit(j.Width, j.Height, j.Side)
	w := workspaces.Get().(*workspace)
	if width > 0 {
		w.first.Reset(area, width, height)
	}
	return New(width, height, alpha), w
}

// Channels averages three channels, of which the last two have the same area.
func (j Job) Channels(a, b, c Channel) *Planes {
	p, w := j.start(a.Area, false)
	defer workspaces.Put(w)
	others := &w.first
	if b.Area != a.Area {
		others = &w.others
		others.Reset(b.Area, p.Width, p.Height)
	}
	if u := j.unaveraged(false); u != nil {
		a.Row = NewPicker(a.Area, u, [][]uint8{u.R}, 1, 0).Watch(a.Row)
		b.Row = NewPicker(b.Area, u, [][]uint8{u.G}, 1, 0).Watch(b.Row)
		c.Row = NewPicker(c.Area, u, [][]uint8{u.B}, 1, 0).Watch(c.Row)
		p.Unaveraged = u
		defer u.Convert(j.ToRGB)
	}
	for y := 0; y < p.Height && !j.stopped(); y++ {
		w.rows[0] = w.first.Plane(w.rows[0], y, a.Row)
		w.rows[1] = others.Plane(w.rows[1], y, b.Row)
		w.rows[2] = others.Plane(w.rows[2], y, c.Row)
		j.ToRGB.Store([][]uint8{p.R, p.G, p.B}, y, &w.rows)
	}
	return p
}

// Pixels averages a source that may have alpha.
func (j Job) Pixels(add AddPixels) *Planes {
	p, w := j.start(Whole(j.Width, j.Height), true)
	defer workspaces.Put(w)
	for y := 0; y < p.Height && !j.stopped(); y++ {
		w.first.Pixels(&w.rows, y, add)
		j.ToRGB.Store([][]uint8{p.R, p.G, p.B}, y, &w.rows)
		Store(p.A, y, w.rows[3])
	}
	if bytes.Count(p.A, []byte{255}) == len(p.A) {
		p.A = nil
	}
	return p
}

// Rows averages a source through fill, which writes row y as pixels of three
// samples and alpha, not premultiplied.
func (j Job) Rows(fill func(row []uint8, y int)) *Planes {
	row := make([]uint8, 4*j.Width)
	filled := -1
	return j.RGBA(func(y int) []uint8 {
		if y != filled {
			fill(row, y)
			filled = y
		}
		return row
	}, false)
}
