package boxtree

import (
	"math"
	"slices"
)

// points are vectors, end to end.
type points struct {
	axes   int
	values []uint16
}

func (p points) at(row uint32) []uint16 { return p.values[int(row)*p.axes:][:p.axes] }

// order returns the rows so that each run of leafRows holds near neighbors.
func (p points) order() []uint32 {
	rows := make([]uint32, len(p.values)/p.axes)
	for row := range rows {
		rows[row] = uint32(row)
	}
	s := splitter{points: p, heights: make([]int64, len(rows)), keys: make([]uint8, len(rows)), unsorted: make([]uint32, len(rows))}
	s.split(rows)
	return rows
}

type splitter struct {
	points
	heights  []int64
	keys     []uint8
	unsorted []uint32
}

// split sorts rows along their principal direction, cuts them in two, and goes on with each part.
func (s *splitter) split(rows []uint32) {
	if len(rows) <= leafRows {
		return
	}
	direction, heights, keys := s.principalDirection(rows), s.heights[:len(rows)], s.keys[:len(rows)]
	for i, row := range rows {
		heights[i] = dot(s.at(row), &direction)
	}
	lowest := slices.Min(heights)
	scale := 255 / float64(slices.Max(heights)-lowest+1)
	for i, height := range heights {
		keys[i] = uint8(float64(height-lowest) * scale)
	}
	sortByKey(rows, append(s.unsorted[:0], rows...), keys)
	cut := bestCut(keys)
	s.split(rows[:cut])
	s.split(rows[cut:])
}

func dot(point []uint16, direction *[boxAxes]int64) (sum int64) {
	for i, d := range direction[:len(point)] {
		sum += int64(point[i]) * d
	}
	return sum
}

// principalDirection runs a few rounds of power iteration on a sample of the rows.
func (s *splitter) principalDirection(rows []uint32) (direction [boxAxes]int64) {
	const rounds, length = 3, 1 << 10
	size := min(16+len(rows)/16, 256)
	sample := func(i int) []uint16 { return s.at(rows[i*len(rows)/size]) }
	var sums [boxAxes]int64
	for i := range size {
		for j, value := range sample(i) {
			sums[j] += int64(value)
		}
	}
	for j, value := range sample(0) {
		direction[j] = int64(value) - sums[j]/int64(size)
	}
	for range rounds {
		var next [boxAxes]int64
		var total int64
		for i := range size {
			height := dot(sample(i), &direction) / length
			total += height
			for j, value := range sample(i) {
				next[j] += height * int64(value)
			}
		}
		largest := 1.0
		for j := range s.axes {
			next[j] -= total * sums[j] / int64(size)
			largest = max(largest, math.Abs(float64(next[j])))
		}
		for j := range s.axes {
			direction[j] = int64(float64(next[j]) * (length / largest))
		}
	}
	return direction
}

// bestCut returns the whole number of leaves that best separates the low keys
// from the high ones (Otsu's criterion), and is not so lopsided that the tree gets deep.
func bestCut(keys []uint8) int {
	var counts [256]int
	total := 0
	for _, key := range keys {
		counts[key]++
		total += int(key)
	}
	n := len(keys)
	best, bestSeparation := leafRows, -1.0
	below, sum := 0, 0
	for key, count := range counts {
		for cut := (below/leafRows + 1) * leafRows; cut <= below+count && cut < n; cut += leafRows {
			gap := float64((sum+(cut-below)*key)*n - total*cut)
			separation := (gap*gap + 1) / float64(cut*(n-cut))
			if min(cut, n-cut) >= n/5 && separation > bestSeparation {
				best, bestSeparation = cut, separation
			}
		}
		below, sum = below+count, sum+count*key
	}
	return best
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
