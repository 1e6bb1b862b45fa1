//go:build !(amd64 || arm64) || purego

package kernel

func vectorMedians(dst, above, middle, below []uint8, d *LabelDistances, _ int) {
	vectorMediansGo(dst, above, middle, below, d)
}

func nearestCenters(labels []uint8, points, centers []Point) {
	nearestCentersGo(labels, points, centers)
}
