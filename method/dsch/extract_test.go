//go:build unix

package dsch

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsEqualPlainAndStayWithinTheirSlices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fence.Run(t, func(f fence.Fence, n int) {
		hues, saturations, values := f.Floats(n), f.Floats(n), f.Floats(n)
		for i := range hues {
			hues[i], saturations[i], values[i] = 2*random.Float32(), min(1, 1.2*random.Float32()), random.Float32()
		}
		points, plainPoints := fence.Make[point](f, n), make([]point, n)
		toPoints(points, hues, saturations, values, directions())
		toPointsPlain(plainPoints, hues, saturations, values, directions())
		var sums, plainSums [4]int32
		addPoints(&sums, points)
		addPointsPlain(&plainSums, plainPoints)
		if !slices.Equal(points, plainPoints) || sums != plainSums {
			t.Fatalf("%d points differ", n)
		}

		draws := fence.Make[uint32](f, 20*n)
		for i := range draws {
			draws[i] = random.Uint32N(uint32(n))
		}
		// All units start in one place, so there are ties.
		got := units{count: 1 + n%fewUnits}
		want, step := got, (firstRate-lastRate)<<16/len(draws)
		got.settle(points, draws, step)
		settleFewPlain(&want, points, draws, step)
		for axis := range got.at {
			if !slices.Equal(got.at[axis][:got.count], want.at[axis][:want.count]) {
				t.Fatalf("%d units settle differently on %d points", got.count, n)
			}
		}
	})
}
