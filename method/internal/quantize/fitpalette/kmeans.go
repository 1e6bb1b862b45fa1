package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/huedex/huedex/colorspace"
)

const (
	colors   = 64
	restarts = 20
	// Points are in sixteenths of an sRGB level.
	unit = 16
)

type point [3]int64

func (p point) distance(q point) int64 {
	r, g, b := p[0]-q[0], p[1]-q[1], p[2]-q[2]
	return r*r + g*g + b*b
}

type cell struct {
	center point
	weight int64
	votes  votes
}

// votes counts pixels of the photos by their basic name.
type votes [colorspace.NameCount]int

func (v *votes) total() (total int) {
	for _, count := range v {
		total += count
	}
	return total
}

// kMeans returns the tightest of several clusterings, darkest color first.
func kMeans(cells []cell) []point {
	var best []point
	least := int64(math.MaxInt64)
	for restart := range uint64(restarts) {
		centers := seed(cells, rand.NewPCG(2002, restart))
		if inertia := lloyd(cells, centers); inertia < least {
			best, least = centers, inertia
		}
	}
	slices.SortStableFunc(best, func(a, b point) int { return int(a[0] + a[1] + a[2] - b[0] - b[1] - b[2]) })
	return best
}

// seed is k-means++: each center is drawn by its squared distance from those before it.
func seed(cells []cell, random *rand.PCG) []point {
	centers := []point{cells[random.Uint64()%uint64(len(cells))].center}
	for len(centers) < colors {
		cumulative := make([]int64, len(cells))
		total := int64(0)
		for i, cell := range cells {
			_, distance := nearest(cell.center, centers)
			total += cell.weight * distance
			cumulative[i] = total
		}
		i, _ := slices.BinarySearch(cumulative, int64(random.Uint64()%uint64(total))+1)
		centers = append(centers, cells[i].center)
	}
	return centers
}

// lloyd moves the centers until the sum of squared distances stops falling, and returns it.
func lloyd(cells []cell, centers []point) int64 {
	for previous := int64(math.MaxInt64); ; {
		var sums [colors]point
		var weights [colors]int64
		var inertia int64
		for _, cell := range cells {
			label, distance := nearest(cell.center, centers)
			inertia += cell.weight * distance
			weights[label] += cell.weight
			for axis, value := range cell.center {
				sums[label][axis] += cell.weight * value
			}
		}
		if inertia >= previous {
			return inertia
		}
		previous = inertia
		for label, weight := range weights {
			for axis, sum := range sums[label] {
				centers[label][axis] = (sum + weight/2) / weight
			}
		}
	}
}

func nearest(p point, centers []point) (label int, distance int64) {
	distance = math.MaxInt64
	for i, center := range centers {
		if d := p.distance(center); d < distance {
			label, distance = i, d
		}
	}
	return label, distance
}
