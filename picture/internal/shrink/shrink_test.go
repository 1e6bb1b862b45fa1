package shrink

import (
	"math"
	"testing"
)

func TestPlaneAveragesAreas(t *testing.T) {
	source := [][]uint8{{0, 30, 60}, {90, 120, 150}}
	var r Reducer
	for name, c := range map[string]struct {
		area Area
		want [][]float32
	}{
		"the same size":   {Whole(3, 2), [][]float32{{0, 30, 60}, {90, 120, 150}}},
		"shared samples":  {Whole(3, 2), [][]float32{{55, 95}}},
		"cut samples":     {Area{Left: 0.5, Right: 2.5, Bottom: 1.5}, [][]float32{{45, 75}}},
		"a larger result": {Whole(2, 1), [][]float32{{0, 15, 30}, {0, 15, 30}}},
	} {
		r.Reset(c.area, len(c.want[0]), len(c.want))
		for y, want := range c.want {
			for x, got := range r.Plane(nil, y, func(y int) []uint8 { return source[y] }) {
				if math.Abs(float64(got-want[x])) > 1e-3 {
					t.Errorf("%s: pixel (%d, %d) is %g, want %g", name, x, y, got, want[x])
				}
			}
		}
	}
}

func TestEveryCellIsCoveredOnce(t *testing.T) {
	for _, end := range []float64{1.0 / 8, 1, 127.5, 129, 1000.0 / 3, 4032} {
		for cells := 1; cells <= 130; cells++ {
			for cell := range cells {
				first, shares := axis{0, end, cells}.cover(cell, nil)
				var sum float64
				for _, share := range shares {
					sum += float64(share)
				}
				if math.Abs(sum-1) > 1e-6 || float64(first+len(shares)) > math.Ceil(end) ||
					len(shares) > int(end/float64(cells))+2 {
					t.Fatalf(
						"cell %d of %d in %g: %d shares from %d on sum to %g",
						cell,
						cells,
						end,
						len(shares),
						first,
						sum,
					)
				}
			}
		}
	}
}
