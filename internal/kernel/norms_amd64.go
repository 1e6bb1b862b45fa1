//go:build !purego

package kernel

// differenceNorms returns how many values it has taken into the norms.
func differenceNorms(norms *Norms, values []byte, center, weights []uint16) int {
	done := vectorized(len(center), 16)
	if done == 0 {
		return 0
	}
	norms.Sum, norms.Squares, norms.Largest = differenceNormsAVX2(&values[0], &center[0], &weights[0], done)
	return done
}

func squaredDistance(a, b []byte) (sum, done int) {
	if done = vectorized(len(a), 16); done > 0 {
		sum = int(squaredDistanceAVX2(a[:done], b))
	}
	return sum, done
}
