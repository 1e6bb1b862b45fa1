package color

import "github.com/huedex/huedex/query"

// grid has a number for each cell of a picture, row by row.
type grid [cellCount]float64

// gridOf returns how much of each cell lies in a place.
func gridOf(place query.Place) (g grid) {
	r := place.Rectangle()
	overlap := func(low, high float64, cell int) float64 {
		return max(0, min(high*gridSide, float64(cell+1))-max(low*gridSide, float64(cell)))
	}
	for cell := range g {
		g[cell] = overlap(r.Left, r.Right, cell%gridSide) * overlap(r.Top, r.Bottom, cell/gridSide)
		if r.Outside {
			g[cell] = 1 - g[cell]
		}
	}
	return g
}

func (g grid) sum() (total float64) {
	for _, value := range g {
		total += value
	}
	return total
}

// inWords names the place that holds the most of the covers, beyond its due by area.
func (g grid) inWords() string {
	const third = 1.0 / gridSide
	spans := [][2]float64{{0, 1}, {0, third}, {1 - third, 1}, {third, 1 - third}}
	words := "all over"
	best := 0.2
	if g.sum() < 0.5 {
		words = "scattered"
	}
	for y, rows := range spans {
		for x, columns := range spans {
			if x*y == 0 && x+y == len(spans)-1 {
				continue // a band through the middle has no words
			}
			place := query.Place{Left: columns[0], Right: columns[1], Top: rows[0], Bottom: rows[1]}
			within := 0.0
			for cell, overlap := range gridOf(place) {
				within += overlap * g[cell]
			}
			if excess := within/g.sum() - place.Area(); excess > best {
				words = place.String()
				best = excess
			}
		}
	}
	return words
}
