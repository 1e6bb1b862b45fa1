//go:build !purego

package kernel

func vectorMedians(dst, above, middle, below []uint8, d *LabelDistances, count int) {
	switch {
	case !hasAVX2 || len(dst) < 32:
		vectorMediansGo(dst, above, middle, below, d)
	case count <= 16:
		vectorMediansOf16AVX2(dst, above, middle, below, &d[0][0])
	default:
		vectorMediansOf64AVX2(dst, above, middle, below, &d[0][0])
	}
}

func nearestCenters(labels []uint8, points, centers []Point) {
	done := 0
	if hasAVX2 && len(points) >= 16 {
		done = len(points) &^ 15
		nearestCentersAVX2(labels, points[:done], centers)
	}
	nearestCentersGo(labels[done:], points[done:], centers)
}
