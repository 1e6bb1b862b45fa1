package cluster

import "github.com/huedex/huedex/colorspace"

// Point is a color in the space that palettes are made in: OKLab with its color
// axes stretched, since light and shade of one hue are more alike than two hues.
type Point struct{ l, a, b float32 }

const colorStretch = 2.4

// Distances between points.
const (
	// Distinct is the least between two colors that a person would list apart.
	Distinct = 0.09
	// Discernible is the least between two shades of a long palette.
	Discernible = 0.02
)

// PointOf converts a color.
func PointOf(c colorspace.RGB) Point {
	lab := c.OKLab()
	return newPoint(float32(lab.L), float32(lab.A), float32(lab.B))
}

// newPoint also draws the darkest shades together, which OKLab sets further apart than a screen does.
func newPoint(l, a, b float32) Point {
	return Point{max(l, 0.15+l*0.4), colorStretch * a, colorStretch * b}
}

// SquaredDistance is Euclidean.
func (p Point) SquaredDistance(q Point) float32 {
	d := p.minus(q)
	return d.dot(d)
}

func (p Point) plus(q Point) Point    { return Point{p.l + q.l, p.a + q.a, p.b + q.b} }
func (p Point) minus(q Point) Point   { return Point{p.l - q.l, p.a - q.a, p.b - q.b} }
func (p Point) times(f float32) Point { return Point{f * p.l, f * p.a, f * p.b} }
func (p Point) dot(q Point) float32   { return p.l*q.l + p.a*q.a + p.b*q.b }

// vividness is 1 for a gray, and about 10 for a strong color.
func (p Point) vividness() float32 { return 1 + 60*(p.a*p.a+p.b*p.b) }

// Histogram gathers colors in 16×16×16 bins of sRGB.
type Histogram struct {
	// places holds each bin's index in bins, plus one.
	places [1 << 12]uint16
	bins   []bin
}

// bin adds up weighted colors.
type bin struct{ weight, r, g, b uint64 }

func (b *bin) mean() colorspace.RGB {
	level := func(sum uint64) uint8 { return uint8(float64(sum)/float64(b.weight) + 0.5) }
	return colorspace.RGB{R: level(b.r), G: level(b.g), B: level(b.b)}
}

// Reset empties the histogram, and keeps its memory.
func (h *Histogram) Reset() {
	clear(h.places[:])
	h.bins = h.bins[:0]
}

// Add returns the index of the color's bin. The weight is above 0.
func (h *Histogram) Add(c colorspace.RGB, weight uint64) uint16 {
	place := &h.places[int(c.R>>4)<<8|int(c.G>>4)<<4|int(c.B>>4)]
	if *place == 0 {
		h.bins = append(h.bins, bin{})
		*place = uint16(len(h.bins))
	}
	b := &h.bins[*place-1]
	b.weight += weight
	b.r += weight * uint64(c.R)
	b.g += weight * uint64(c.G)
	b.b += weight * uint64(c.B)
	return *place - 1
}
