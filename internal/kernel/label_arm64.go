//go:build !purego

package kernel

func vectorMedians(dst, above, middle, below []uint8, d *LabelDistances, count int) {
	switch {
	case len(dst) < 16:
		vectorMediansGo(dst, above, middle, below, d)
	case count <= 16:
		vectorMediansOf16NEON(dst, above, middle, below, d)
	default:
		vectorMediansOf64NEON(dst, above, middle, below, d)
	}
}

func nearestCenters(labels []uint8, points, centers []Point) {
	done := len(points) &^ 15
	nearestCentersNEON(labels, points[:done], centers)
	nearestCentersGo(labels[done:], points[done:], centers)
}
