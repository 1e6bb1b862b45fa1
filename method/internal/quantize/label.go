package quantize

import "math"

// distanceTable holds the distances between up to 64 labels. They obey the triangle
// inequality, are 0 only from a label to itself, and are at most maxDistance.
type distanceTable = [64][64]uint16

// maxDistance lets nine distances add up in 16 bits.
const maxDistance = math.MaxUint16 / 9

// vectorMedians writes the label in each 3×3 window that has the least summed
// distance to the others. A tie goes to the center, and otherwise to the first.
// The three rows are two longer than dst, and their labels are below count.
func vectorMedians(dst, above, middle, below []uint8, d *distanceTable, count int) {
	filter := filterRow
	if len(dst) < 32 { // The vector form needs one whole step.
		filter = filterRowPlain
	}
	n := len(dst) + 2
	filter(dst, above[:n], middle[:n], below[:n], d, count)
}

func filterRowPlain(dst, above, middle, below []uint8, d *distanceTable, count int) {
	_ = d[count-1]
	for x := range dst {
		window := [9]uint8{
			middle[x+1], above[x], above[x+1], above[x+2], middle[x], middle[x+2], below[x], below[x+1], below[x+2],
		}
		// By the triangle inequality, a label that fills five places is the median.
		same := 0
		for _, label := range &window {
			if label == window[0] {
				same++
			}
		}
		dst[x] = window[0]
		if same >= 5 {
			continue
		}
		best := math.MaxInt
		for place, label := range &window {
			to := &d[label&63]
			sum := to[window[0]&63] + to[window[1]&63] + to[window[2]&63] + to[window[3]&63] + to[window[4]&63] +
				to[window[5]&63] + to[window[6]&63] + to[window[7]&63] + to[window[8]&63]
			best = min(best, int(sum)<<4|place)
		}
		dst[x] = window[best&15]
	}
}

// Point has three coordinates, and a zero as padding.
type Point = [4]int16

// nearestCentersPlain labels each point with its nearest center, the first of them in
// a tie. There are 1 to 64 centers, and squared distances stay below 2²⁵.
func nearestCentersPlain(labels []uint8, points, centers []Point) {
	for i, p := range points {
		best := math.MaxInt
		for label, c := range centers {
			x, y, z := int(p[0]-c[0]), int(p[1]-c[1]), int(p[2]-c[2])
			best = min(best, (x*x+y*y+z*z)<<6|label)
		}
		labels[i] = uint8(best & 63)
	}
}

// markChangesPlain sets a bit for each label that differs from the next one, 32 to a word.
func markChangesPlain(marks []uint32, labels []uint8) {
	for i := range 32 * len(marks) {
		differs := (uint32(labels[i]^labels[i+1]) + 255) >> 8
		marks[i/32] |= differs << (i % 32)
	}
}
