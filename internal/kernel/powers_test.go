package kernel

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestSumPowersMatchesPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for n := 1; n < 100; n++ {
		// Sums of these few bits are exact in any order.
		var planes [3][]float32
		for i := range 3 * n {
			planes[i%3] = append(planes[i%3], float32(random.IntN(512))/256)
		}
		origin := [3]float64{0.5, -1, 0.25}
		if got, want := SumPowers(planes, nil, origin), SumPowers(planes, bytes.Repeat([]byte{1}, n), origin); got != want {
			t.Fatalf("%d points: got %+v, want %+v", n, got, want)
		}
	}
}
