package look

import "slices"

// ridgeRegression returns the direction w for which w·x is closest to 1 on the
// liked and at most 0 on the unliked. It minimizes mean(miss²) + ridge·|w|².
//
// That is the mean of the liked, measured against the spread of all the examples:
// what the liked share with the unliked counts for less. Descriptors have length
// 1, so the nearest to w are those with the largest w·x, and the scan is as before.
func ridgeRegression(likes, unlikes [][]byte) []float64 {
	// The curvature lies between ridge and ridge + 1, so each step of gradient
	// descent leaves at most 7/9 of the error.
	const ridge, rate, steps = 1.0 / 7, 2 / (1 + 2.0/7), 24
	var examples [][]float64
	for _, descriptor := range slices.Concat(likes, unlikes) {
		examples = append(examples, decode(descriptor))
	}
	var w [axes]float64
	for range steps {
		next := w
		for i := range next {
			next[i] *= 1 - rate*ridge
		}
		for n, x := range examples {
			miss := dot(w[:], x)
			if n < len(likes) {
				miss--
			} else {
				miss = max(miss, 0)
			}
			miss *= rate / float64(len(examples))
			for i, value := range (*[axes]float64)(x) {
				next[i] -= float64(miss * value)
			}
		}
		w = next
	}
	return w[:]
}
