//go:build unix

package pixels

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

// Each loop gets slices that end at a fence, and must give what its plain version does.
func TestVectorLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	fence.Run(t, func(f fence.Fence, n int) {
		var rows [4][]float32
		var levels [4][]uint8
		for i := range rows {
			rows[i], levels[i] = f.Floats(n), f.Bytes(n)
			for x := range n {
				rows[i][x], levels[i][x] = 300*random.Float32()-20, uint8(random.Uint32())
			}
		}
		type loop func(a, b []float32)
		check := func(name string, vector, plain loop) {
			a, b := slices.Clone(rows[0]), slices.Clone(rows[1])
			vector(rows[0], rows[1])
			plain(a, b)
			if !slices.Equal(a, rows[0]) || !slices.Equal(b, rows[1]) {
				t.Errorf("%s differs on %d samples", name, n)
			}
		}
		c, d := rows[2], rows[3]
		check("addBytes",
			func(a, _ []float32) { addBytes(a, levels[0], 0.3) },
			func(a, _ []float32) { addBytesPlain(a, levels[0], 0.3) })
		check("addFloats",
			func(a, b []float32) { addFloats(a, b, 0.3) },
			func(a, b []float32) { addFloatsPlain(a, b, 0.3) })
		check("clip",
			func(a, _ []float32) { clip(a) },
			func(a, _ []float32) { clipPlain(a) })
		check("weigh121",
			func(a, b []float32) { weigh121(a, b, c, d) },
			func(a, b []float32) { weigh121Plain(a, b, c, d) })
		check("addAround",
			func(a, b []float32) { addAround(a, b, c, d, c, 0.3) },
			func(a, b []float32) { addAroundPlain(a, b, c, d, c, 0.3) })
		check("widenRanges",
			func(a, b []float32) { widenRanges(a, b, c) },
			func(a, b []float32) { widenRangesPlain(a, b, c) })
		sums, plainSums := f.Floats(n), make([]float32, n)
		clear(sums)
		check("subtractRow",
			func(a, b []float32) { subtractRow(a, b, sums, c, d) },
			func(a, b []float32) { subtractRowPlain(a, b, plainSums, c, d) })
		if !slices.Equal(sums, plainSums) {
			t.Errorf("the sums of subtractRow differ on %d samples", n)
		}

		want := make([]uint8, n)
		mixBytesPlain(want, levels[1], levels[2], levels[3], 0.299, 0.587, 0.114)
		mixBytes(levels[0], levels[1], levels[2], levels[3], 0.299, 0.587, 0.114)
		if !slices.Equal(want, levels[0]) {
			t.Errorf("mixBytes differs on %d samples", n)
		}
	})
}
