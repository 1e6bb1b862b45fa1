//go:build unix

package cluster

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsMatchPlainAndStayWithinTheirSlices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	isClose := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
	fence.Run(t, func(f fence.Fence, n int) {
		p := planes{f.Floats(n), f.Floats(n), f.Floats(n), f.Floats(n)}
		for i := range n {
			p.l[i], p.a[i], p.b[i], p.shares[i] = random.Float32(), random.Float32(), random.Float32(), random.Float32()
		}
		got, want := fence.Make[match](f, n), make([]match, n)
		unmatch(got)
		unmatch(want)
		for cluster, center := range []Point{{0.2, 0.3, 0.4}, {0.7, 0.5, 0.6}} {
			p.offer(got, center, cluster)
			takeNearerPlain(want, p.l, p.a, p.b, &center, uint32(cluster))
			around, plain := p.around(center, 0.5), neighborhood{center: center, narrowness: 4}
			addNeighborsPlain(&plain, p.l, p.a, p.b, p.shares)
			if !isClose(around.weight, plain.weight) || around.sum.SquaredDistance(plain.sum) > 1e-8 {
				t.Errorf("%d shades add up to %v, not %v", n, around, plain)
			}
		}
		for i := range got {
			if got[i].cluster() != want[i].cluster() || !isClose(got[i].squaredDistance(), want[i].squaredDistance()) {
				t.Errorf("shade %d of %d has the match %x, not %x", i, n, got[i], want[i])
			}
		}
	})
}
