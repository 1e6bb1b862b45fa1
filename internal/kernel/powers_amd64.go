//go:build !purego

package kernel

func sumPowers(sums *PowerSums, planes [3][]float32, origin [3]float64) (done int) {
	if done = vectorized(len(planes[0]), 4); done == 0 {
		return 0
	}
	var origins [3][4]float64
	for c, o := range origin {
		origins[c] = [4]float64{o, o, o, o}
	}
	var lanes [4][3][4]float64
	sumPowersAVX2(&lanes, planes[0][:done], planes[1][:done], planes[2][:done], &origins)
	for i, sum := range []*[3]float64{&sums.First, &sums.Second, &sums.Third, &sums.Cross} {
		for c, parts := range lanes[i] {
			sum[c] = parts[0] + parts[1] + parts[2] + parts[3]
		}
	}
	sums.Weight = float64(done)
	return done
}
