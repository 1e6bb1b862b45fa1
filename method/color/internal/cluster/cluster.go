// Package cluster divides the colors of a histogram into a few. It finds the leading colors first
// and adds finer ones to them, so that a short palette is the start of a longer one.
package cluster

import (
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/lists"
)

// MaxColors is the most clusters.
const MaxColors = 32

// Cluster is one color of a palette.
type Cluster struct {
	Color colorspace.RGB
	// Share is of the histogram's weight.
	Share  float32
	center Point
}

// shade is one bin of a histogram, on its way into a cluster.
type shade struct {
	Point
	color colorspace.RGB
	share float32
	// pull is the share times the vividness, so that a small accent is not washed out.
	pull float32
}

// Clustering holds clusters while they are made. Its memory is reused by each call of Lead.
type Clustering struct {
	Clusters []Cluster
	shades   []shade
	// fixed is the number of clusters whose colors no longer change.
	fixed int
	// nearest has each shade's nearest center, and nearestFixed the nearest of the fixed ones.
	nearest, nearestFixed []match
	// planes has the shades again, for the kernels.
	planes planes
	// spare is memory for the matches of a summary.
	spare []match
	rgb   []uint8
}

// Of returns the cluster that a bin of the histogram belongs to.
func (c *Clustering) Of(bin uint16) int { return c.nearest[bin].cluster() }

func (c *Clustering) load(h *Histogram) {
	n := len(h.bins)
	c.Clusters = c.Clusters[:0]
	c.fixed = 0
	c.shades = lists.Resized(c.shades, n)
	c.nearest, c.nearestFixed = lists.Resized(c.nearest, n), lists.Resized(c.nearestFixed, n)
	c.rgb = lists.Resized(c.rgb, 3*n)
	p := &c.planes
	for _, plane := range [...]*[]float32{&p.l, &p.a, &p.b, &p.shares} {
		*plane = lists.Resized(*plane, n)
	}
	var total uint64
	for i := range h.bins {
		color := h.bins[i].mean()
		c.shades[i].color = color
		c.rgb[i], c.rgb[n+i], c.rgb[2*n+i] = color.R, color.G, color.B
		total += h.bins[i].weight
	}
	colorspace.ToOKLab(p.l, p.a, p.b, c.rgb, c.rgb[n:], c.rgb[2*n:])
	for i := range c.shades {
		s := &c.shades[i]
		s.Point = newPoint(p.l[i], p.a[i], p.b[i])
		s.share = float32(h.bins[i].weight) / float32(total)
		s.pull = s.share * s.vividness()
		p.l[i], p.a[i], p.b[i], p.shares[i] = s.l, s.a, s.b, s.share
	}
}

// Grow adds clusters, up to count in all, that are at least a distance from the others.
// The earlier ones keep their colors, and give up some of their shades.
func (c *Clustering) Grow(count int, distance float32) {
	c.seed(count, distance)
	c.finish(distance)
}

// seed starts each new cluster at the shade that the others serve worst.
func (c *Clustering) seed(count int, distance float32) {
	for len(c.Clusters) < count {
		next := -1
		var most float32
		for i, nearest := range c.nearest {
			// The need grows more slowly than the share, so that a small accent gets a cluster.
			miss := nearest.squaredDistance()
			if need := c.shades[i].pull * miss * miss; need > most && miss > distance*distance {
				next = i
				most = need
			}
		}
		if next < 0 {
			return
		}
		center := c.shades[next].Point
		c.planes.offer(c.nearest, center, len(c.Clusters))
		c.Clusters = append(c.Clusters, Cluster{center: center})
	}
}

// finish gives the clusters that are not yet fixed their colors, drops those that add nothing, and fixes the rest.
func (c *Clustering) finish(distance float32) {
	if c.fixed < len(c.Clusters) {
		c.recenter()
		c.chooseColors()
		c.assign()
	}
	for drop := c.redundant(distance); drop >= 0; drop = c.redundant(distance) {
		c.Clusters = slices.Delete(c.Clusters, drop, drop+1)
		c.assign()
	}
	c.fixed = len(c.Clusters)
	copy(c.nearestFixed, c.nearest)
}

// assign gives each shade to its nearest center, and adds up the clusters' shares.
func (c *Clustering) assign() {
	if c.fixed > 0 {
		copy(c.nearest, c.nearestFixed)
	} else {
		unmatch(c.nearest)
	}
	for i := c.fixed; i < len(c.Clusters); i++ {
		c.planes.offer(c.nearest, c.Clusters[i].center, i)
	}
	var shares [MaxColors]float32
	for i, share := range c.planes.shares {
		shares[c.nearest[i].cluster()] += share
	}
	for i := range c.Clusters {
		c.Clusters[i].Share = shares[i]
	}
}

// nearness weights a shade by its squared distance from a center, so that
// a cluster takes the color of its dense part and not a blend of two.
func nearness(squaredDistance float32) float32 { return 1 / (squaredDistance + Distinct*Distinct/2) }

// recenter moves each center that is not fixed toward the middle of its shades.
func (c *Clustering) recenter() {
	var sums [MaxColors]Point
	var weights [MaxColors]float32
	for i, nearest := range c.nearest {
		s, own := &c.shades[i], nearest.cluster()
		weight := s.pull * nearness(nearest.squaredDistance())
		sums[own] = sums[own].plus(s.times(weight))
		weights[own] += weight
	}
	for i := c.fixed; i < len(c.Clusters); i++ {
		if weights[i] > 0 {
			c.Clusters[i].center = sums[i].times(1 / weights[i])
		}
	}
}

// chooseColors gives each cluster that is not fixed the mean color near its center.
func (c *Clustering) chooseColors() {
	var mixtures [MaxColors]mixture
	for i := range c.shades {
		if s, own := &c.shades[i], c.nearest[i].cluster(); own >= c.fixed {
			mixtures[own].add(s.color, s.pull*nearness(s.SquaredDistance(c.Clusters[own].center)))
		}
	}
	for i := c.fixed; i < len(c.Clusters); i++ {
		if mixtures[i].weight > 0 {
			c.Clusters[i] = newCluster(mixtures[i].color())
		}
	}
}

func newCluster(color colorspace.RGB) Cluster { return Cluster{Color: color, center: PointOf(color)} }

// mixture adds up weighted colors.
type mixture struct {
	weight, r, g, b float32
	heaviest        colorspace.RGB
	heaviestWeight  float32
}

func (m *mixture) add(c colorspace.RGB, weight float32) {
	m.weight += weight
	m.r += weight * float32(c.R)
	m.g += weight * float32(c.G)
	m.b += weight * float32(c.B)
	if weight > m.heaviestWeight {
		m.heaviest = c
		m.heaviestWeight = weight
	}
}

// color is the mean, unless one color makes up most of the mixture: a flat area keeps its own value.
func (m *mixture) color() colorspace.RGB {
	if m.heaviestWeight > 0.6*m.weight {
		return m.heaviest
	}
	level := func(sum float32) uint8 { return uint8(sum/m.weight + 0.5) }
	return colorspace.RGB{R: level(m.r), G: level(m.g), B: level(m.b)}
}

// redundant returns the smallest cluster that is not fixed and is too like another or too small
// to notice, or else -1. The more a color stands out, the smaller it may be.
func (c *Clustering) redundant(distance float32) int {
	noticeable := 0.02 * distance * distance
	worst := -1
	for i := c.fixed; i < len(c.Clusters); i++ {
		own := &c.Clusters[i]
		nearest := float32(math.MaxFloat32)
		for j, other := range c.Clusters {
			if j != i && (j < c.fixed || other.Share >= own.Share) {
				nearest = min(nearest, own.center.SquaredDistance(other.center))
			}
		}
		slight := own.Share < 0.001 || own.Share*nearest*own.center.vividness() < noticeable
		if (nearest < distance*distance || slight) && (worst < 0 || own.Share < c.Clusters[worst].Share) {
			worst = i
		}
	}
	return worst
}
