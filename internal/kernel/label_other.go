//go:build !amd64 || purego

package kernel

func majorities(dst, above, middle, below []uint8) { majoritiesGo(dst, above, middle, below) }

func nearestCenters(labels []uint8, points, centers []Point) {
	nearestCentersGo(labels, points, centers)
}
