package features

const layoutSide = 5

const layoutLen = layoutSide * layoutSide * directions

// appendLayout says where in the picture the edges of each direction are. It is
// the one part that tells a picture from its mirror image.
func (w *workspace) appendLayout(dst []float32) []float32 {
	// floor is a faint edge everywhere, which keeps the noise of a blank picture from counting.
	const floor = 0.002
	for d := range directions {
		p := &w.coarse.edges[d]
		var sums [layoutSide][layoutSide]float32
		for y := range p.height {
			var row [layoutSide]float32
			for x, value := range p.from(0, y)[:p.width] {
				left, right, share := between(x, p.width, layoutSide)
				row[left] += (value + floor) * (1 - share)
				row[right] += (value + floor) * share
			}
			above, below, share := between(y, p.height, layoutSide)
			for x, value := range row {
				sums[above][x] += value * (1 - share)
				sums[below][x] += value * share
			}
		}
		for i := range layoutSide * layoutSide {
			dst = append(dst, root(sums[i/layoutSide][i%layoutSide]))
		}
	}
	normalize(dst[len(dst)-layoutLen:])
	return dst
}
