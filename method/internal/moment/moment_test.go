package moment

import (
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
		got := powerSums{origin: [3]float64{0.5, -1, 0.25}, third: [3]float64{1, 2, 3}}
		want := got
		addPowers(&got, planes[0], planes[1], planes[2])
		addPowersPlain(&want, planes[0], planes[1], planes[2])
		if got != want {
			t.Fatalf("%d points: got %+v, want %+v", n, got, want)
		}
	}
}
