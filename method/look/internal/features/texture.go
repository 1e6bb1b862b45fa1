package features

import (
	"sync"

	"github.com/huedex/huedex/internal/kernel"
)

// appendTexture describes how a cell's color, place and filter responses vary together.
func (w *workspace) appendTexture(dst []float32) []float32 {
	g := &w.fine
	t := w.table(kernel.Order, len(g.weight))
	g.fillBasics(t)
	next := basicChannels
	for scale := range w.responses {
		for f := range w.responses[scale] {
			kernel.Roots(t.row(next), w.responses[scale][f].from(0, 0))
			kernel.Multiply(t.row(next), t.row(next), g.weight)
			next++
		}
	}
	for c, gain := range [3]float32{0.5, 0.5 * chromaGain, 0.5 * chromaGain} {
		g.fillDifference(t.row(next+c), g.lab[c].from(0, 1), g.lab[c].from(0, -1), gain, gain)
		g.fillRowMeans(t.row(next+3+c), &g.lab[c], 2*gain)
	}
	return w.appendLogMoments(dst, t, textureEntries())
}

// fillRowMeans gives each cell the mean of its row, which in a scene is its setting.
func (g *grid) fillRowMeans(row []float32, p *plane, gain float32) {
	clear(row)
	for y := range p.height {
		var sum float32
		for _, value := range p.from(0, y)[:p.width] {
			sum += value
		}
		mean, start := gain*sum/float32(p.width), y*p.stride()
		for x, weight := range g.weight[start:][:p.width] {
			row[start+x] = mean * weight
		}
	}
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
