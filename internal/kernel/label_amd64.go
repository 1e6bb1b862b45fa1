//go:build !purego

package kernel

func majorities(dst, above, middle, below []uint8) {
	if !hasAVX2 || len(dst) < 32 {
		majoritiesGo(dst, above, middle, below)
		return
	}
	majoritiesAVX2(dst, above, middle, below)
}

func nearestCenters(labels []uint8, points, centers []Point) {
	done := 0
	if hasAVX2 && len(points) >= 16 {
		done = len(points) &^ 15
		nearestCentersAVX2(labels, points[:done], centers)
	}
	nearestCentersGo(labels[done:], points[done:], centers)
}
