package features

import (
	"sync"

	"github.com/huedex/huedex/method/internal/matrix"
)

// appendTexture describes how a cell's color, place and filter responses vary together.
func (w *workspace) appendTexture(dst []float32) []float32 {
	g := &w.fine
	t := w.channels.reset(order, len(g.weight))
	g.fillBasics(t)
	next := basicChannels
	for scale := range w.responses {
		for f := range w.responses[scale] {
			matrix.Roots(t.row(next), w.responses[scale][f].from(0, 0))
			matrix.Multiply(t.row(next), t.row(next), g.weight)
			next++
		}
	}
	g.fillSlopes(t.part(next, next+3))
	for scale := range w.responses {
		g.fillSurroundings(t.row(next+3+scale), w.responses[scale][lightSpots:colorSpots])
	}
	return w.appendLogMoments(dst, t, textureEntries())
}

// fillSurroundings gives each cell the root of the mean response of its eight neighbors.
func (g *grid) fillSurroundings(row []float32, responses []plane) {
	clear(row)
	for i := range responses {
		for _, d := range [directions][2]int{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
			matrix.Mix(row, row, responses[i].from(d[0], d[1]), 1, 0.25)
			matrix.Mix(row, row, responses[i].from(-d[0], -d[1]), 1, 0.25)
		}
	}
	matrix.Roots(row, row)
	matrix.Multiply(row, row, g.weight)
}

var textureEntries = sync.OnceValue(func() []entry {
	return mirrorEntries(func(channel int) int {
		response := channel - basicChannels
		if response < 0 || response >= scales*filters || response%filters >= lightSpots {
			return channel
		}
		return channel - response%directions + mirrorDirection[response%directions]
	})
})

// mirrorDirection is what each direction becomes in a mirror: the diagonals trade places.
var mirrorDirection = [directions]int{0, 1, 3, 2}
