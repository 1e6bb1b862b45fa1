//go:build !purego

package kernel

// differenceNorms returns how many values it has taken into the norms.
func differenceNorms(norms *Norms, values []byte, center, weights []uint16) int {
	done := len(center) &^ 7
	if done == 0 {
		return 0
	}
	norms.Sum, norms.Squares, norms.Largest = differenceNormsNEON(&values[0], &center[0], &weights[0], done)
	return done
}

func squaredDistance(a, b []byte) (sum, done int) {
	if done = len(a) &^ 15; done > 0 {
		sum = int(squaredDistanceNEON(a[:done], b))
	}
	return sum, done
}
