package cluster

import (
	"cmp"
	"math"
	"slices"
)

// Lead finds up to count leading colors of a histogram. The first is the densest.
//
// A slightly different histogram, as of the same picture at another size, should give the same
// colors. So each step depends smoothly on the weights, which the seeds of k-means do not: the
// colors are split along their principal axes, after Orchard and Bouman, and the first is found by
// mean shift. Its kernel reaches as far as reach.
func (c *Clustering) Lead(h *Histogram, count int, reach float32) {
	c.load(h)
	if len(c.shades) == 0 {
		return
	}
	c.split(count)
	c.assign()
	c.putDensestFirst(reach)
	c.assign()
	c.finish(Distinct)
}

// Summary returns the count clusters that would be missed most, with their shares when they stand
// for all. The first cluster stays first, and has the largest.
func (c *Clustering) Summary(count int, reach float32) []Cluster {
	if len(c.Clusters) == 0 {
		return nil
	}
	c.spare = append(c.spare[:0], c.nearest...)
	few := Clustering{Clusters: slices.Clone(c.Clusters), shades: c.shades, planes: c.planes, nearest: c.spare}
	for len(few.Clusters) > count {
		drop, heir := few.leastMissed()
		few.Clusters[heir].Share += few.Clusters[drop].Share
		few.Clusters = slices.Delete(few.Clusters, drop, drop+1)
	}
	if len(few.Clusters) < len(c.Clusters) {
		few.assign()
	}
	few.keepFirstLargest(reach)
	return few.Clusters
}

// leastMissed picks a cluster other than the first that is small, dull or like another, and that other.
func (c *Clustering) leastMissed() (drop, heir int) {
	least := float32(math.MaxFloat32)
	for i, own := range c.Clusters {
		for j, other := range c.Clusters {
			loss := own.Share * own.center.SquaredDistance(other.center) * own.center.vividness()
			if i > 0 && i != j && loss < least {
				drop, heir = i, j
				least = loss
			}
		}
	}
	return drop, heir
}

// moments are the sums that give the mean and the covariance of weighted points.
type moments struct {
	weight float32
	sum    Point
	// squares are the rows of the sum of each point times its transpose.
	squares [3]Point
}

func (m *moments) add(p Point, weight float32) {
	weighted := p.times(weight)
	m.weight += weight
	m.sum = m.sum.plus(weighted)
	m.squares[0] = m.squares[0].plus(weighted.times(p.l))
	m.squares[1] = m.squares[1].plus(weighted.times(p.a))
	m.squares[2] = m.squares[2].plus(weighted.times(p.b))
}

func (m *moments) mean() Point { return m.sum.times(1 / m.weight) }

// principalAxis returns the direction in which the points spread most, by power iteration,
// and their weighted sum of squares along it.
func (m *moments) principalAxis() (axis Point, spread float32) {
	mean := m.mean()
	rows := [3]Point{
		m.squares[0].minus(m.sum.times(mean.l)),
		m.squares[1].minus(m.sum.times(mean.a)),
		m.squares[2].minus(m.sum.times(mean.b)),
	}
	axis = Point{0.8, 0.36, 0.48}
	for range 12 {
		axis = Point{rows[0].dot(axis), rows[1].dot(axis), rows[2].dot(axis)}
		spread = float32(math.Sqrt(float64(axis.dot(axis))))
		if spread < 1e-7 {
			return axis, 0
		}
		axis = axis.times(1 / spread)
	}
	return axis, spread
}

// split halves the cluster that spreads most, again and again.
func (c *Clustering) split(count int) {
	type part struct {
		mean, axis Point
		spread     float32
	}
	newPart := func(m *moments) part {
		axis, spread := m.principalAxis()
		return part{m.mean(), axis, spread}
	}
	clear(c.nearest)
	var all moments
	for i := range c.shades {
		all.add(c.shades[i].Point, c.shades[i].pull)
	}
	parts := append(make([]part, 0, MaxColors), newPart(&all))
	for len(parts) < count {
		widest := 0
		for i := range parts {
			if parts[i].spread > parts[widest].spread {
				widest = i
			}
		}
		whole := parts[widest]
		if whole.spread == 0 {
			break
		}
		var halves [2]moments
		labels := [2]match{matchOf(0, widest), matchOf(0, len(parts))}
		for i := range c.shades {
			if s := &c.shades[i]; c.nearest[i] == labels[0] {
				half := math.Float32bits(s.minus(whole.mean).dot(whole.axis)) >> 31
				halves[half].add(s.Point, s.pull)
				c.nearest[i] = labels[half]
			}
		}
		if halves[0].weight == 0 || halves[1].weight == 0 {
			break
		}
		parts[widest] = newPart(&halves[0])
		parts = append(parts, newPart(&halves[1]))
	}
	for _, p := range parts {
		c.Clusters = append(c.Clusters, Cluster{center: p.mean})
	}
}

// putDensestFirst climbs from the largest clusters to the densest color, and fixes that as the first cluster.
func (c *Clustering) putDensestFirst(reach float32) {
	const starts, steps = 3, 3
	slices.SortStableFunc(c.Clusters, func(a, b Cluster) int { return cmp.Compare(b.Share, a.Share) })
	densest := c.shades[0].Point
	var highest float32
	for _, start := range c.Clusters[:min(starts, len(c.Clusters))] {
		center := start.center
		var density float32
		for range steps {
			around := c.planes.around(center, reach)
			density = around.weight
			if density > 0 {
				center = around.sum.times(1 / density)
			}
		}
		if density > highest {
			densest = center
			highest = density
		}
	}
	var colors mixture
	for i := range c.shades {
		s := &c.shades[i]
		colors.add(s.color, s.share*kernel(s.SquaredDistance(densest), 1/(reach*reach)))
	}
	nearest := 0
	for i, other := range c.Clusters {
		if other.center.SquaredDistance(densest) < c.Clusters[nearest].center.SquaredDistance(densest) {
			nearest = i
		}
	}
	c.Clusters[nearest] = c.Clusters[0]
	c.Clusters[0] = newCluster(colors.color())
	c.fixed = 1
	unmatch(c.nearestFixed)
	c.planes.offer(c.nearestFixed, c.Clusters[0].center, 0)
}

// keepFirstLargest settles a near tie in favor of the first cluster, which takes
// the shades within its reach that are almost as near to it as to their own.
func (c *Clustering) keepFirstLargest(reach float32) {
	const steps = 20
	first := &c.Clusters[0]
	// The margin is more than the rounding of stored shares.
	isRival := func(other Cluster) bool { return other.Share > first.Share-0.005 }
	for step := 1; step <= steps && slices.ContainsFunc(c.Clusters[1:], isRival); step++ {
		advantage := reach * reach * float32(step) / steps
		for i := range c.shades {
			s := &c.shades[i]
			distance := s.SquaredDistance(first.center)
			own, fromOwn := c.nearest[i].cluster(), c.nearest[i].squaredDistance()
			if own != 0 && distance < fromOwn+advantage && distance < reach*reach && distance < 6*fromOwn {
				c.Clusters[own].Share -= s.share
				first.Share += s.share
				c.nearest[i] = matchOf(distance, 0)
			}
		}
	}
}
