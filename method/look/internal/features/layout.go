package features

import "github.com/huedex/huedex/picture"

const layoutSide = 5

const layoutLen = layoutSide * layoutSide * directions

// appendLayout says where in the picture the edges of each direction are. It is
// the one part that tells a picture from its mirror image.
func (w *workspace) appendLayout(dst []float32) []float32 {
	// faint is a faint edge everywhere, which keeps the noise of a blank picture from counting.
	const faint = 0.002
	const most = picture.WorkingSide / (2 * cellSide)
	cells := &w.coarse.lab[0]
	columns := fillTaps(make([]tap, most)[:cells.width], layoutSide)
	rows := fillTaps(make([]tap, most)[:cells.height], layoutSide)
	for d := range directions {
		var sums [layoutSide][layoutSide]float32
		for y, down := range rows {
			var row [layoutSide]float32
			values := w.coarse.edges[d].from(0, y)
			for x, across := range columns {
				row[across.first] += (values[x] + faint) * (1 - across.share)
				row[across.second] += (values[x] + faint) * across.share
			}
			for x, value := range row {
				sums[down.first][x] += value * (1 - down.share)
				sums[down.second][x] += value * down.share
			}
		}
		for i := range layoutSide * layoutSide {
			dst = append(dst, root(sums[i/layoutSide][i%layoutSide]))
		}
	}
	normalize(dst[len(dst)-layoutLen:])
	return dst
}
