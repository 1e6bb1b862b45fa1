package cluster

import "math"

// match is a shade's squared distance from a center, with that center's cluster in the lowest bits.
// Distances compare as their bits do, so the search for the nearest has no branch to mispredict.
type match uint32

const clusterBits = 0xff

func matchOf(squaredDistance float32, cluster int) match {
	return match(math.Float32bits(squaredDistance)&^clusterBits | uint32(cluster))
}

func (m match) cluster() int             { return int(m % MaxColors) }
func (m match) squaredDistance() float32 { return math.Float32frombits(uint32(m)) }

func unmatch(matches []match) {
	for i := range matches {
		matches[i] = math.MaxUint32
	}
}

// planes has a value of each shade in each slice.
type planes struct{ l, a, b, shares []float32 }

// offer gives a cluster the shades that are nearer to its center than to their match.
func (p *planes) offer(matches []match, center Point, cluster int) {
	takeNearer(matches, p.l, p.a, p.b, &center, uint32(cluster))
}

func takeNearerPlain(matches []match, l, a, b []float32, center *Point, cluster uint32) {
	for i := range matches {
		matches[i] = min(matches[i], matchOf(Point{l[i], a[i], b[i]}.SquaredDistance(*center), int(cluster)))
	}
}

// neighborhood adds up shades, each weighted by its share and by the [kernel] around a center.
type neighborhood struct {
	center Point
	// narrowness is 1 over the square of the kernel's reach.
	narrowness float32
	sum        Point
	weight     float32
}

func (p *planes) around(center Point, reach float32) neighborhood {
	n := neighborhood{center: center, narrowness: 1 / (reach * reach)}
	addNeighbors(&n, p.l, p.a, p.b, p.shares)
	return n
}

// kernel is that of mean shift. It falls smoothly from 1 to 0.
func kernel(squaredDistance, narrowness float32) float32 {
	nearness := max(0, 1-squaredDistance*narrowness)
	return nearness * nearness
}

func addNeighborsPlain(n *neighborhood, l, a, b, shares []float32) {
	for i, share := range shares {
		p := Point{l[i], a[i], b[i]}
		weight := share * kernel(p.SquaredDistance(n.center), n.narrowness)
		n.sum = n.sum.plus(p.times(weight))
		n.weight += weight
	}
}
