package features

import "github.com/huedex/huedex/picture"

const (
	cellSide = 4
	// leastSide gives a thin strip two rows of coarse cells.
	leastSide = 4 * cellSide
)

// load fills the first level. Textures are comparable only at one scale, so
// every picture is brought to the working size. Then it is trimmed to whole cells.
func (w *workspace) load(p *picture.Picture) {
	original := p
	if max(p.Width, p.Height) > picture.WorkingSide {
		p = p.Reduce(picture.WorkingSide)
	}
	if p.A != nil {
		p = p.Flatten()
	}
	if p != original {
		defer p.Release()
	}
	long := max(p.Width, p.Height)
	width, height := max(leastSide, p.Width*picture.WorkingSide/long), max(leastSide, p.Height*picture.WorkingSide/long)
	lab := p.OKLab()
	for c, values := range [][]float32{lab.L, lab.A, lab.B} {
		level := &w.levels[0][c]
		level.reset(width-width%cellSide, height-height%cellSide)
		if width == p.Width && height == p.Height {
			left, top := width%cellSide/2, height%cellSide/2
			for y := range level.height {
				copy(level.from(0, y)[:level.width], values[(top+y)*width+left:])
			}
		} else {
			w.enlarge(level, table{values, p.Width})
		}
		level.finish()
	}
}

// enlarge interpolates linearly along the rows, then between them.
func (w *workspace) enlarge(dst *plane, src table) {
	height := len(src.values) / src.length
	wide := w.channels.reset(height, dst.width)
	for x := range dst.width {
		left, right, share := between(x, dst.width, src.length)
		for y := range height {
			row := src.values[y*src.length:]
			wide.values[y*dst.width+x] = row[left] + share*(row[right]-row[left])
		}
	}
	for y := range dst.height {
		above, below, share := between(y, dst.height, height)
		top := wide.row(above)
		bottom, row := wide.row(below)[:len(top)], dst.from(0, y)[:len(top)]
		for x, value := range top {
			row[x] = value + share*(bottom[x]-value)
		}
	}
}

// between finds the two old pixels around the center of a new one.
func between(i, newCount, oldCount int) (first, second int, share float32) {
	position := max(0, center(i, newCount)*float32(oldCount)-0.5)
	first = int(position)
	return first, min(first+1, oldCount-1), position - float32(first)
}

// center is the middle of the i-th of n equal parts of [0, 1].
func center(i, n int) float32 { return (float32(i) + 0.5) / float32(n) }
