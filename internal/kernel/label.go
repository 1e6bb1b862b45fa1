package kernel

import "math"

//go:generate go run -C gen ./label -out ../label_amd64.s -stubs ../label_stubs_amd64.go -pkg kernel

// NoMajority marks a window in which no label fills five of the nine places.
const NoMajority = 0xff

// Majorities writes the label that fills most of each 3×3 window. The three rows
// are two longer than dst, and dst[i] has the window that starts at i.
func Majorities(dst, above, middle, below []uint8) {
	n := len(dst) + 2
	majorities(dst, above[:n], middle[:n], below[:n])
}

func majoritiesGo(dst, above, middle, below []uint8) {
	for i := range dst {
		window := [9]uint8{
			above[i], above[i+1], above[i+2],
			middle[i], middle[i+1], middle[i+2],
			below[i], below[i+1], below[i+2],
		}
		dst[i] = NoMajority
		// A majority has a place among any five.
		for _, label := range window[:5] {
			count := 0
			for _, other := range &window {
				if other == label {
					count++
				}
			}
			if count >= 5 {
				dst[i] = label
				break
			}
		}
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
