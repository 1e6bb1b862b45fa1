package palette

import (
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/stage"
	"github.com/huedex/huedex/method/color/internal/subjectnet"
)

// tally adds up the samples of each patch, of the ground and of the border.
type tally struct {
	patches        [MaxPatches]sums
	ground, border sums
	enclosed       uint32
	borderColors   []colorspace.RGB
	// whole is the sum of the alphas of an opaque picture.
	whole   float64
	outline subjectnet.Outline
}

// sums are of the samples' weights. Those by cell are of their alphas, so that a fringe covers its area in full.
type sums struct {
	weight, fringe, likeGround uint32
	cells                      [Cells]uint32
	zones                      [subjectnet.Zones]uint32
	// core has the sums of red, green and blue, and of their weights.
	core [4]uint32
}

// tally counts the samples. The zones are only of use for a subject that stands alone.
func (ss *samples) tally(patchOf []uint8, withZones bool) *tally {
	t := &tally{whole: 255 * float64(len(ss.all))}
	var rings, bands [drawingSide]uint8
	if withZones {
		t.outline = ss.findZones(&rings, &bands)
	}
	var thirds [drawingSide]uint8
	for i := range ss.side {
		thirds[i] = uint8(i * GridSide / ss.side)
	}
	for row := range ss.side {
		samples := ss.row(row)
		for column := range samples {
			s := &samples[column]
			owner := &t.ground
			switch {
			case s.alpha == 0:
				continue
			case s.role < stage.Enclosed:
				owner = &t.patches[patchOf[s.bin]]
			case s.role == stage.Enclosed:
				t.enclosed += uint32(s.alpha)
			case s.role == stage.Border:
				owner = &t.border
				t.borderColors = append(t.borderColors, s.color)
			}
			owner.cells[thirds[row]*GridSide+thirds[column]] += uint32(s.alpha)
			owner.weight += s.weight()
			if withZones && s.role < stage.Enclosed {
				owner.addToZone(s, bands[row]*subjectnet.Rings+rings[column])
			}
		}
	}
	return t
}

// coreWeights say how much each zone counts in a patch's core color.
var coreWeights = [subjectnet.Zones]uint32{1, 1, 1, 10, 8, 3, 16, 12, 4, 16, 12, 4, 8, 6, 2, 1, 1, 1}

// coreColor is the mean color near the middle of the subject, or else the given one.
func (s *sums) coreColor(otherwise colorspace.RGB) colorspace.RGB {
	weight := s.core[3]
	if weight == 0 {
		return otherwise
	}
	level := func(sum uint32) uint8 { return uint8((sum + weight/2) / weight) }
	return colorspace.RGB{R: level(s.core[0]), G: level(s.core[1]), B: level(s.core[2])}
}

func (s *sums) addToZone(sample *sample, zone uint8) {
	s.zones[zone] += sample.weight()
	focus := coreWeights[zone] * (sample.weight() >> 4)
	s.core[0] += focus * uint32(sample.color.R)
	s.core[1] += focus * uint32(sample.color.G)
	s.core[2] += focus * uint32(sample.color.B)
	s.core[3] += focus
	if sample.role == stage.Fringe {
		s.fringe += uint32(sample.alpha)
	}
	if sample.likeGround {
		s.likeGround += sample.weight()
	}
}

func (s *sums) area() (total float64) {
	for _, alphas := range s.cells {
		total += float64(alphas)
	}
	return total
}

// findZones returns the box around the subject, and writes the ring of each column and the band of each row.
func (ss *samples) findZones(rings, bands *[drawingSide]uint8) subjectnet.Outline {
	left, top := ss.side, ss.side
	var right, bottom int
	isSubject := func(s sample) bool { return s.role == stage.Subject && s.alpha > 0 }
	for row := range ss.side {
		samples := ss.row(row)
		first := slices.IndexFunc(samples, isSubject)
		if first < 0 {
			continue
		}
		end := len(samples)
		for !isSubject(samples[end-1]) {
			end--
		}
		left, right = min(left, first), max(right, end)
		top, bottom = min(top, row), row+1
	}
	if right == 0 {
		return subjectnet.Outline{Right: 1, Bottom: 1}
	}
	for i := range ss.side {
		// The offset from the middle runs from 0 to the width.
		offset := 2*i + 1 - left - right
		rings[i] = uint8(min(max(offset, -offset)*subjectnet.Rings/(right-left), subjectnet.Rings-1))
		bands[i] = uint8(min(max(i-top, 0)*subjectnet.Bands/(bottom-top), subjectnet.Bands-1))
	}
	side := float64(ss.side)
	return subjectnet.Outline{
		Left: float64(left) / side, Right: float64(right) / side,
		Top: float64(top) / side, Bottom: float64(bottom) / side,
	}
}

// fill gives the patches their weights and places, and adds the backdrop and the frame.
func (t *tally) fill(result *Palette, st *stage.Stage) {
	measure := func(p *Patch, s *sums) {
		p.Weight = float64(s.weight) / t.whole
		for cell, alphas := range s.cells {
			p.Covers[cell] = float64(alphas) * Cells / t.whole
		}
	}
	for i := range result.Patches {
		measure(&result.Patches[i], &t.patches[i])
	}
	switch {
	case t.ground.weight > 0:
		result.Backdrop = NewPatch(st.Color)
		measure(&result.Backdrop, &t.ground)
		result.Enclosed = float64(t.enclosed) / t.whole
		result.Frame = Color{commonColor(t.borderColors), float64(t.border.weight) / t.whole}
	case t.border.weight > 0:
		result.Backdrop = NewPatch(commonColor(t.borderColors))
		measure(&result.Backdrop, &t.border)
	}
	result.Prominence = 1
	if st.HasGround {
		result.Prominence = t.prominence()
	}
}

// commonColor is the one of some colors that is nearest to their median.
func commonColor(colors []colorspace.RGB) (common colorspace.RGB) {
	if len(colors) == 0 {
		return common
	}
	median := stage.Median(colors)
	common = colors[0]
	for _, c := range colors {
		if stage.Difference(c, median) < stage.Difference(common, median) {
			common = c
		}
	}
	return common
}

// prominence is less for a thin or tiny subject: it shows little color, and the ground has bled into that.
func (t *tally) prominence() float64 {
	var area, fringe float64
	for i := range t.patches {
		area += t.patches[i].area()
		fringe += float64(t.patches[i].fringe)
	}
	solidity := min(1, 1.2*(1-fringe/max(area, 1)))
	return 0.5 + 0.5*solidity*min(1, math.Sqrt((area-fringe)/t.whole/0.2))
}
