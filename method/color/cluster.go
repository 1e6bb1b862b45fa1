package color

import (
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
)

// point is a color in the space that palettes are made in: OKLab with its color
// axes stretched, since light and shade of one hue are more alike than two hues.
type point struct{ l, a, b float32 }

const (
	colorStretch = 2.4
	// distinct is the least distance between two colors of a palette.
	distinct = 0.09
)

func pointOf(c colorspace.RGB) point {
	lab := c.OKLab()
	return newPoint(float32(lab.L), float32(lab.A), float32(lab.B))
}

// newPoint also draws the darkest shades together, which OKLab sets further apart than a screen does.
func newPoint(l, a, b float32) point {
	return point{max(l, 0.15+l*0.4), colorStretch * a, colorStretch * b}
}

func (p point) squaredDistance(q point) float32 {
	l, a, b := p.l-q.l, p.a-q.a, p.b-q.b
	return l*l + a*a + b*b
}

// vividness is 1 for a gray, and about 10 for a strong color.
func (p point) vividness() float32 { return 1 + 60*(p.a*p.a+p.b*p.b) }

// mixture adds up weighted colors.
type mixture struct{ weight, r, g, b float64 }

func (m *mixture) add(c colorspace.RGB, weight float64) {
	m.weight += weight
	m.r += weight * float64(c.R)
	m.g += weight * float64(c.G)
	m.b += weight * float64(c.B)
}

func (m *mixture) mean() colorspace.RGB {
	return colorspace.RGB{R: uint8(m.r/m.weight + 0.5), G: uint8(m.g/m.weight + 0.5), B: uint8(m.b/m.weight + 0.5)}
}

// histogram gathers colors in 16×16×16 bins of sRGB.
type histogram struct {
	// places holds each bin's index in bins, plus one.
	places [1 << 12]uint16
	bins   []mixture
}

func (h *histogram) reset() {
	clear(h.places[:])
	h.bins = h.bins[:0]
}

// add returns the index of the color's bin. The weight is above 0.
func (h *histogram) add(c colorspace.RGB, weight float64) uint16 {
	place := &h.places[int(c.R>>4)<<8|int(c.G>>4)<<4|int(c.B>>4)]
	if *place == 0 {
		h.bins = append(h.bins, mixture{})
		*place = uint16(len(h.bins))
	}
	h.bins[*place-1].add(c, weight)
	return *place - 1
}

// shade is one bin of a histogram, on its way into a cluster.
type shade struct {
	point
	color colorspace.RGB
	// cluster is the nearest center, and distance the squared distance from it.
	cluster  uint8
	distance float32
	share    float32
	// appeal is how much the shade deserves a cluster. It grows more slowly than
	// its share, and with its vividness, so that a small accent gets one.
	appeal float32
}

// clustering divides a histogram's colors into a few, by k-means.
type clustering struct {
	shades  []shade
	centers []point
	shares  []float32
	rgb     []uint8
	lab     []float32
}

// run finds at most k distinct colors. The shades, in the order of the bins, then say which they belong to.
func (c *clustering) run(h *histogram, k int) []colorspace.RGB {
	c.load(h)
	c.seed(k)
	for range 2 {
		c.recenter()
		c.assign()
	}
	c.recenter()
	colors := c.colors()
	for i, color := range colors {
		c.centers[i] = pointOf(color)
	}
	for drop := c.redundant(); drop >= 0; drop = c.redundant() {
		c.remove(drop)
		colors = slices.Delete(colors, drop, drop+1)
	}
	return colors
}

func (c *clustering) load(h *histogram) {
	n, total := len(h.bins), 0.0
	c.shades, c.rgb, c.lab = slices.Grow(c.shades[:0], n)[:n], slices.Grow(c.rgb[:0], 3*n)[:3*n], slices.Grow(c.lab[:0], 3*n)[:3*n]
	for i := range h.bins {
		color := h.bins[i].mean()
		c.shades[i].color, c.rgb[i], c.rgb[n+i], c.rgb[2*n+i] = color, color.R, color.G, color.B
		total += h.bins[i].weight
	}
	colorspace.ToOKLab(c.lab[:n], c.lab[n:], c.lab[2*n:], c.rgb, c.rgb[n:], c.rgb[2*n:])
	for i := range c.shades {
		s := &c.shades[i]
		s.point, s.share = newPoint(c.lab[i], c.lab[n+i], c.lab[2*n+i]), float32(h.bins[i].weight/total)
		s.appeal, s.distance = float32(math.Sqrt(float64(s.share*s.vividness()))), 1
	}
}

// seed starts each cluster at the shade that the earlier ones serve worst.
func (c *clustering) seed(k int) {
	c.centers = c.centers[:0]
	next, most := -1, float32(0)
	for i, s := range c.shades {
		if s.share > most {
			next, most = i, s.share
		}
	}
	for next >= 0 && len(c.centers) < k {
		center, cluster := c.shades[next].point, uint8(len(c.centers))
		c.centers = append(c.centers, center)
		next, most = -1, 0
		for i := range c.shades {
			s := &c.shades[i]
			if distance := s.squaredDistance(center); distance < s.distance || cluster == 0 {
				s.cluster, s.distance = cluster, distance
			}
			if need := s.appeal * s.distance; need > most && s.distance > distinct*distinct {
				next, most = i, need
			}
		}
	}
}

func (c *clustering) assign() {
	for i := range c.shades {
		c.place(&c.shades[i])
	}
}

// place finds a shade's nearest center. Distances compare as their bits do, so
// with the index in the lowest bits the search has no branch to mispredict.
func (c *clustering) place(s *shade) {
	best := uint32(math.MaxUint32)
	for cluster, center := range c.centers {
		best = min(best, math.Float32bits(s.squaredDistance(center))&^0xff|uint32(cluster))
	}
	s.cluster, s.distance = uint8(best), math.Float32frombits(best)
}

// recenter moves each center to the mean of its shades. The vivid ones pull
// harder, or the blend at an accent's edge would wash it out.
func (c *clustering) recenter() {
	var sums [MaxCollectionColors]struct {
		point
		pull, share float32
	}
	for i := range c.shades {
		s := &c.shades[i]
		sum, pull := &sums[s.cluster], s.appeal*s.appeal
		sum.point = point{sum.l + pull*s.l, sum.a + pull*s.a, sum.b + pull*s.b}
		sum.pull, sum.share = sum.pull+pull, sum.share+s.share
	}
	c.shares = c.shares[:0]
	for i, sum := range sums[:len(c.centers)] {
		if c.shares = append(c.shares, sum.share); sum.pull > 0 {
			c.centers[i] = point{sum.l / sum.pull, sum.a / sum.pull, sum.b / sum.pull}
		}
	}
}

// colors returns the color of each cluster: that of a bin which holds most of
// it, so that flat artwork keeps its exact values, or else the mean near its center.
func (c *clustering) colors() []colorspace.RGB {
	var mixtures [MaxCollectionColors]mixture
	var flat [MaxCollectionColors]*shade
	for i := range c.shades {
		s := &c.shades[i]
		mixtures[s.cluster].add(s.color, float64(s.appeal*s.appeal/(s.squaredDistance(c.centers[s.cluster])+distinct*distinct/2)))
		if s.share > 0.6*c.shares[s.cluster] {
			flat[s.cluster] = s
		}
	}
	colors := make([]colorspace.RGB, len(c.centers))
	for i := range colors {
		if flat[i] != nil {
			colors[i] = flat[i].color
		} else if mixtures[i].weight > 0 {
			colors[i] = mixtures[i].mean()
		}
	}
	return colors
}

// redundant returns the smallest cluster that is too like a larger one, or too
// small to notice, or else -1. The more a color stands out, the smaller it may be.
func (c *clustering) redundant() int {
	const noticeable = 0.02 * distinct * distinct
	worst := -1
	for i, center := range c.centers {
		nearest := float32(math.MaxFloat32)
		for j, other := range c.centers {
			if j != i && c.shares[j] >= c.shares[i] {
				nearest = min(nearest, center.squaredDistance(other))
			}
		}
		superfluous := nearest < distinct*distinct || c.shares[i] < 0.001 || c.shares[i]*nearest*center.vividness() < noticeable
		if superfluous && (worst < 0 || c.shares[i] < c.shares[worst]) {
			worst = i
		}
	}
	return worst
}

// remove hands a cluster's shades to the others.
func (c *clustering) remove(cluster int) {
	c.centers, c.shares = slices.Delete(c.centers, cluster, cluster+1), slices.Delete(c.shares, cluster, cluster+1)
	for i := range c.shades {
		if s := &c.shades[i]; int(s.cluster) == cluster {
			c.place(s)
			c.shares[s.cluster] += s.share
		} else if int(s.cluster) > cluster {
			s.cluster--
		}
	}
}
