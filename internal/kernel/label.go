package kernel

import "math"

//go:generate go run -C gen ./label -out ../label_amd64.s -stubs ../label_stubs_amd64.go -pkg kernel
//go:generate go run -C gen ./labelneon -out ../label_arm64.s -stubs ../label_stubs_arm64.go

// LabelDistances holds the distances between up to 64 labels. They obey the
// triangle inequality, are 0 only from a label to itself, and are at most MaxLabelDistance.
type LabelDistances = [64][64]uint16

// MaxLabelDistance lets nine distances add up in 16 bits.
const MaxLabelDistance = math.MaxUint16 / 9

// VectorMedians writes the label in each 3×3 window that has the least summed
// distance to the others. A tie goes to the center, and otherwise to the first.
// The three rows are two longer than dst, and their labels are below count.
func VectorMedians(dst, above, middle, below []uint8, d *LabelDistances, count int) {
	n := len(dst) + 2
	vectorMedians(dst, above[:n], middle[:n], below[:n], d, count)
}

func vectorMediansGo(dst, above, middle, below []uint8, d *LabelDistances) {
	for x := range dst {
		window := [9]uint8{middle[x+1], above[x], above[x+1], above[x+2], middle[x], middle[x+2], below[x], below[x+1], below[x+2]}
		// By the triangle inequality, a label that fills five places is the median.
		same := 0
		for _, label := range &window {
			if label == window[0] {
				same++
			}
		}
		if dst[x] = window[0]; same >= 5 {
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

// NearestCenters labels each point with its nearest center, the first of them in
// a tie. There are 1 to 64 centers, and squared distances stay below 2²⁵.
func NearestCenters(labels []uint8, points, centers []Point) {
	_ = centers[0]
	nearestCenters(labels[:len(points)], points, centers)
}

func nearestCentersGo(labels []uint8, points, centers []Point) {
	for i, p := range points {
		best := math.MaxInt
		for label, c := range centers {
			x, y, z := int(p[0]-c[0]), int(p[1]-c[1]), int(p[2]-c[2])
			best = min(best, (x*x+y*y+z*z)<<6|label)
		}
		labels[i] = uint8(best & 63)
	}
}
