package color

import (
	"cmp"
	"slices"
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

// sampleSide is the number of samples along each side of a picture, whatever its size.
const sampleSide = 20 * gridSide

// sample is one pixel.
type sample struct {
	color  colorspace.RGB
	weight uint8
	role   role
	bin    uint16
}

// extractor holds the memory that one extraction needs.
type extractor struct {
	samples    [sampleSide * sampleSide]sample
	roles      []role
	histogram  histogram
	clustering clustering
}

var extractors = sync.Pool{New: func() any { return new(extractor) }}

// patch is a color with its weight in the picture, in each cell, and by salience.
type patch struct {
	color colorspace.RGB
	lab   colorspace.OKLab
	// names are the bytes of the two name planes.
	names            [2]uint8
	weight, salience float64
	cells            grid
	// enclosed is the part of a backdrop's weight that the subject surrounds.
	enclosed float64
}

// setColor names the color as it appears. Against white, darks look darker, and
// a faint tint cannot be put down to the light: denim is blue, and gloss is black.
func (p *patch) setColor(c colorspace.RGB, onWhite bool) {
	p.color, p.lab = c, c.OKLab()
	seen := p.lab
	if chroma := seen.Chroma(); onWhite {
		gain := 1 + min(max(chroma-0.012, 0), 0.015)/max(chroma, 0.012)
		seen = colorspace.OKLab{L: max(0, 1-1.09*(1-seen.L)), A: gain * seen.A, B: gain * seen.B}
	}
	p.names[0], p.names[1] = nameBytes(seen)
}

func (p *patch) name() colorspace.Name { return colorspace.Name(p.names[0] >> 4) }

func (colorMethod) Extract(p *picture.Picture, dst []byte) { extract(p, view(dst), MaxColors, true) }

func extract(p *picture.Picture, d *descriptor, colors int, findBackdrop bool) {
	*d = descriptor{}
	if p.Pixels() == 0 {
		return
	}
	e := extractors.Get().(*extractor)
	defer extractors.Put(e)
	g, staged := findGround(p)
	if staged = staged && findBackdrop; staged {
		e.roles = slices.Grow(e.roles[:0], p.Pixels())[:p.Pixels()]
		g.mark(p, e.roles)
		e.sample(p, e.roles)
		staged = g.settle(e.samples[:])
	} else {
		e.sample(p, nil)
	}
	patches, behind := e.patches(colors, staged)
	d.fill(patches, behind, e.prominence(staged))
}

// sample takes one pixel from each square of a grid. Its position in the square
// follows the golden ratio, so that neither stripes nor straight edges bias the shares.
func (e *extractor) sample(p *picture.Picture, roles []role) {
	const golden = 40503 // in 65536ths
	stepX, stepY := uint64(p.Width)<<16/sampleSide, uint64(p.Height)<<16/sampleSide
	reds, greens, blues, alphas, width := p.R, p.G, p.B, p.A, p.Width
	for row := range uint64(sampleSide) {
		x := uint64(uint16((row+1)*golden)) * stepX
		samples := e.samples[row*sampleSide:][:sampleSide]
		for column := range samples {
			y := (row<<16 | uint64(uint16((column+1)*golden))) * stepY
			at := int(y>>32)*width + int(x>>32)
			s := &samples[column]
			s.color, s.weight, s.role = colorspace.RGB{R: reds[at], G: greens[at], B: blues[at]}, 255, subject
			if alphas != nil {
				s.weight = alphas[at]
			}
			if roles != nil {
				s.role = roles[at]
			}
			x += stepX << 16
		}
	}
}

// colorWeight is how much a sample says about the subject's colors.
func (s *sample) colorWeight() float64 {
	if s.role == fringe {
		return float64(s.weight) / 16
	}
	return float64(s.weight)
}

// patches returns the subject's colors, largest first, and the backdrop.
func (e *extractor) patches(limit int, staged bool) (patches []patch, behind patch) {
	e.histogram.reset()
	var ground mixture
	var columns, rows [sampleSide]bool
	for row := range rows {
		for column := range columns {
			switch s := &e.samples[row*sampleSide+column]; {
			case s.weight == 0:
			case s.role >= enclosed:
				if s.role == enclosed {
					behind.enclosed += float64(s.weight)
				}
				ground.add(s.color, float64(s.weight))
				behind.cells[cellAt(column, row)] += float64(s.weight)
			default:
				s.bin = e.histogram.add(s.color, s.colorWeight())
				columns[column], rows[row] = true, true
			}
		}
	}
	if behind.weight = ground.weight; behind.weight > 0 {
		behind.setColor(ground.mean(), false)
	}
	colors := e.clustering.run(&e.histogram, limit)
	patches = make([]patch, len(colors))
	for i, color := range colors {
		patches[i].setColor(color, behind.lab.L > 0.85)
	}
	isolated := staged || e.cutOut()
	across, down := attention(columns, isolated), attention(rows, isolated)
	for row := range rows {
		for column := range columns {
			if s := &e.samples[row*sampleSide+column]; s.weight > 0 && s.role < enclosed {
				patch, weight := &patches[e.clustering.shades[s.bin].cluster], s.colorWeight()
				patch.weight += weight
				patch.salience += weight * across[column] * down[row]
				patch.cells[cellAt(column, row)] += float64(s.weight)
			}
		}
	}
	if isolated {
		favorMainColor(patches)
	}
	slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Compare(b.weight, a.weight) })
	return patches, behind
}

func cellAt(column, row int) int {
	const cellSide = sampleSide / gridSide
	return int(uint(row)/cellSide*gridSide + uint(column)/cellSide)
}

// cutOut reports whether the picture is a subject on a transparent ground.
func (e *extractor) cutOut() bool {
	last := len(e.samples) - 1
	return e.samples[0].weight|e.samples[sampleSide-1].weight|e.samples[last-sampleSide+1].weight|e.samples[last].weight == 0
}
