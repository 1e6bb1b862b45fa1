//go:build !purego

package kernel

func sumPowers(sums *PowerSums, planes [3][]float32, origin [3]float64) (done int) {
	if done = len(planes[0]) &^ 1; done > 0 {
		sumPowersNEON(&sums.First[0], planes[0][:done], planes[1][:done], planes[2][:done], &origin)
		sums.Weight = float64(done)
	}
	return done
}
