package features

import (
	"github.com/huedex/huedex/method/internal/matrix"
	"github.com/huedex/huedex/picture"
)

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
	wide := w.channels.reset(height, roundUp(dst.width, matrix.FloatLanes))
	var columns [picture.WorkingSide]tap
	fillTaps(columns[:dst.width], src.length)
	for y := range height {
		narrow, row := src.row(y), wide.row(y)
		for x, t := range columns[:len(row)] {
			row[x] = narrow[t.first] + t.share*(narrow[t.second]-narrow[t.first])
		}
	}
	var rows [picture.WorkingSide]tap
	for y, t := range fillTaps(rows[:dst.height], height) {
		matrix.Mix(dst.from(0, y)[:wide.length], wide.row(t.first), wide.row(t.second), 1-t.share, t.share)
	}
}

// tap is the two pixels around a position, and the second one's share in it.
type tap struct {
	first, second int
	share         float32
}

// fillTaps places the centers of a row of pixels among those of another row of count.
func fillTaps(taps []tap, count int) []tap {
	for i := range taps {
		position := max(0, center(i, len(taps))*float32(count)-0.5)
		first := int(position)
		taps[i] = tap{first, min(first+1, count-1), position - float32(first)}
	}
	return taps
}

// center is the middle of the i-th of n equal parts of [0, 1].
func center(i, n int) float32 { return (float32(i) + 0.5) / float32(n) }
