package boxtree

import (
	"slices"

	"github.com/huedex/huedex/method/internal/matrix"
)

// points are the rows on the leading axes, halved so that they are positive as int16.
type points struct {
	axes []axis
	// stride is the number of axes, padded for the kernel.
	stride int
	values []int16
}

func newPoints(count int, axes []axis) points {
	stride := ceilDiv(len(axes), matrix.WindowStep) * matrix.WindowStep
	return points{axes, stride, make([]int16, count*stride)}
}

func (p points) set(row int, vector []uint16) {
	point := p.values[row*p.stride:][:len(p.axes)]
	for i := range point {
		point[i] = int16(vector[p.axes[i].index] >> 1)
	}
}

// Order returns the rows so that each run of them holds near neighbors, for a caller that keeps its own layout.
func Order(v Vectors, run int) []uint32 {
	v.Keep = boxAxes
	leading := newPoints(v.Count, chooseAxes(v))
	vector := make([]uint16, v.Axes)
	for row := range v.Count {
		v.Read(row, vector)
		leading.set(row, vector)
	}
	return leading.order(run)
}

func (p points) order(run int) []uint32 {
	count := len(p.values) / p.stride
	starts := make([]uint32, count)
	for row := range starts {
		starts[row] = uint32(row * p.stride)
	}
	s := splitter{p, run, make([]int32, count), make([]uint8, count), make([]uint32, count)}
	s.split(starts)
	for i := range starts {
		starts[i] /= uint32(p.stride)
	}
	return starts
}

// splitter names each point by where it starts among the values.
type splitter struct {
	points
	run         int
	projections []int32
	keys        []uint8
	unsorted    []uint32
}

// split sorts points along their principal direction, cuts them in two, and goes on with each part.
func (s *splitter) split(starts []uint32) {
	if len(starts) <= s.run {
		return
	}
	direction := s.principalDirection(starts)
	projections, keys := s.projections[:len(starts)], s.keys[:len(starts)]
	matrix.DotWindows(projections, s.values, starts, direction[:s.stride])
	lowest := slices.Min(projections)
	scale := (255 << 32) / (int64(slices.Max(projections)) - int64(lowest) + 1)
	for i, projection := range projections {
		keys[i] = uint8((int64(projection) - int64(lowest)) * scale >> 32)
	}
	sortByKey(starts, append(s.unsorted[:0], starts...), keys)
	cut := bestCut(keys, s.run)
	s.split(starts[:cut])
	s.split(starts[cut:])
}

// principalDirection runs a few rounds of power iteration on a sample of the points.
func (s *splitter) principalDirection(starts []uint32) (direction [wideAxes]int16) {
	const rounds = 2
	// A direction's largest entry is length, which keeps a projection within 31 bits.
	length := int32(1 << 15 / max(s.stride, boxAxes))
	size := min(16+len(starts)/16, 256)
	sample, projections := s.unsorted[:size], s.projections[:size]
	for i := range sample {
		sample[i] = starts[i*len(starts)/size]
	}
	clear(projections)
	projections[0] = length
	for round := range 1 + rounds {
		if round > 0 {
			matrix.DotWindows(projections, s.values, sample, direction[:s.stride])
		}
		var total int64
		for _, projection := range projections {
			total += int64(projection)
		}
		var next [wideAxes]int64
		for i, start := range sample {
			deviation := int64(projections[i])*int64(size) - total
			for j, value := range s.values[start:][:len(s.axes)] {
				next[j%wideAxes] += deviation * int64(value)
			}
		}
		scale := float64(length) / float64(max(slices.Max(next[:s.stride]), -slices.Min(next[:s.stride]), 1))
		for j := range s.axes {
			direction[j] = int16(float64(next[j]) * scale)
		}
	}
	return direction
}

// bestCut returns the whole number of runs that best separates the low keys
// from the high ones (Otsu's criterion), and is not so lopsided that the tree gets deep.
func bestCut(keys []uint8, run int) int {
	var counts [256]int
	total := 0
	for _, key := range keys {
		counts[key]++
		total += int(key)
	}
	n := len(keys)
	best, bestSeparation := run, -1.0
	below, sum := 0, 0
	for key, count := range counts {
		for cut := (below/run + 1) * run; cut <= below+count && cut < n; cut += run {
			gap := float64((sum+(cut-below)*key)*n - total*cut)
			separation := (gap*gap + 1) / float64(cut*(n-cut))
			if min(cut, n-cut) >= n/5 && separation > bestSeparation {
				best, bestSeparation = cut, separation
			}
		}
		below += count
		sum += count * key
	}
	return best
}

// sorter puts numbers in the order of their keys, and keeps its memory for the next time.
type sorter struct {
	unsorted, sorted []uint32
	keys             []uint8
}

func (s *sorter) sort() []uint32 {
	s.sorted = append(s.sorted[:0], s.unsorted...)
	sortByKey(s.sorted, s.unsorted, s.keys)
	return s.sorted
}

// sortByKey is a stable counting sort of items into sorted.
func sortByKey(sorted, items []uint32, keys []uint8) {
	var places [256]int32
	for _, key := range keys {
		places[key]++
	}
	next := int32(0)
	for key, count := range places {
		places[key], next = next, next+count
	}
	for i, key := range keys {
		sorted[places[key]] = items[i]
		places[key]++
	}
}
