package features

import (
	"sync"

	"github.com/huedex/huedex/method/internal/matrix"
)

// A block is 3×3 cells.
const blockSide, blockChannels = 3, 9 * directions

// appendShape describes how the edges in neighboring cells go together: contours,
// corners and stripes. As in a histogram of oriented gradients, the edges of a
// block are divided by their sum, so that contrast counts for little.
func (w *workspace) appendShape(dst []float32, g *grid) []float32 {
	// faint is the sum of a block's edges below which they are mostly noise.
	const faint = 0.6
	cells := &g.lab[0]
	t := w.channels.reset(order, len(g.weight))
	g.fillBasics(t)

	// These rows are whole planes, with their borders.
	length := roundUp(len(cells.values)-slack/2, matrix.FloatLanes)
	planes := w.scratch.reset(directions+2, length)
	strength, scale := planes.row(directions), planes.row(directions + 1)[:t.length]
	clear(strength)
	for d := range directions {
		matrix.Mix(strength, strength, g.edges[d].values, 1, 1)
		matrix.Roots(planes.row(d), g.edges[d].values)
	}
	offset := func(cell int) int { return cell/blockSide*cells.stride() + cell%blockSide }
	clear(scale)
	for cell := range blockSide * blockSide {
		matrix.Mix(scale, scale, strength[offset(cell):], 1, 1)
	}
	for i, weight := range g.weight {
		scale[i] = weight / root(scale[i]+faint)
	}
	for channel := range blockChannels {
		shifted := planes.row(channel % directions)[offset(channel/directions):]
		matrix.Multiply(t.row(basicChannels+channel), shifted, scale)
	}

	// The last rows say how the block's colors lie: from top to bottom, and from the middle out.
	next := basicChannels + blockChannels
	g.fillSlopes(t.part(next, next+3))
	for c, gain := range labGains {
		p, sides := &g.lab[c], t.row(next+3+c)
		matrix.Mix(sides, p.from(-1, 0), p.from(1, 0), 1, 1)
		g.fillMix(sides, p.from(0, 0), sides, gain, -gain/2)
	}
	return w.appendLogMoments(dst, t, shapeEntries())
}

var shapeEntries = sync.OnceValue(func() []entry {
	return mirrorEntries(func(channel int) int {
		edge := channel - basicChannels
		if edge < 0 || edge >= blockChannels {
			return channel
		}
		x, y := edge/directions%blockSide, edge/directions/blockSide
		return basicChannels + (y*blockSide+blockSide-1-x)*directions + mirrorDirection[edge%directions]
	})
})
