package palette

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/color/internal/stage"
	"github.com/huedex/huedex/picture"
)

// drawing is flat artwork, traced from a picture's real pixels. Its colors are a few inks, and
// each pixel at an edge, which blends two of them, is given to the nearer one.
type drawing struct {
	width, height int
	pixels        []pixel
	inks          []ink
	hasGround     bool
	ground        colorspace.RGB
}

type pixel struct {
	color colorspace.RGB
	alpha uint8
	role  stage.Role
	// ink is an index into the inks, or else noInk or groundInk.
	ink uint8
	// solid says that the pixel lies in an area of its color, and not in a line or at an edge.
	solid bool
}

// ink is a flat color of a drawing.
type ink struct {
	color         colorspace.RGB
	pixels, solid int
	// estimated says that no pixel need have this very color.
	estimated bool
	// share is of the subject.
	share float64
}

const (
	// maxInks is the most that a drawing has. With more it is treated as a photo.
	maxInks   = 30
	groundInk = maxInks
	noInk     = maxInks + 1
	// noise is how far the pixels of a flat area stray in a compressed file.
	noise = 3
	// ringing is how far they stray near an edge.
	ringing = 12
)

// inkSet has a bit for each ink, and for the ground.
type inkSet uint32

func (s inkSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint32(s); rest != 0 && yield(bits.TrailingZeros32(rest)); {
			rest &= rest - 1
		}
	}
}

// trace returns the picture's inks, or none if it is no drawing after all.
func (d *drawing) trace(p *picture.Picture, st *stage.Stage) []ink {
	d.load(p, st)
	d.findFlatInks()
	if len(d.inks) >= maxInks {
		return nil
	}
	d.label()
	d.findLineInks()
	d.dropBlends()
	d.resolveEdges()
	return d.inks
}

func (d *drawing) load(p *picture.Picture, st *stage.Stage) {
	source := cmp.Or(p.Unaveraged, p)
	d.width, d.height = p.Width, p.Height
	d.hasGround = st.HasGround
	d.ground = st.Color
	d.pixels = lists.Resized(d.pixels, p.Pixels())
	for at := range d.pixels {
		px := pixel{color: source.Color(at), alpha: source.Alpha(at), role: st.Role(at), ink: noInk}
		fromAverage := stage.Difference(px.color, p.Color(at))
		switch {
		case px.role == stage.Border:
		case px.role >= stage.Enclosed && fromAverage <= 2*ringing:
			px.ink = groundInk
		case st.HasGround:
			px.role = d.roleNearGround(p, st, at, px.color)
			if px.role != stage.Subject {
				px.ink = groundInk
			}
		}
		px.solid = px.role == stage.Subject && fromAverage <= noise && d.isLevel(source, at)
		d.pixels[at] = px
	}
}

// isLevel reports whether a pixel has the color of a neighbor across and of one down.
func (d *drawing) isLevel(p *picture.Picture, at int) bool {
	same := func(other int) bool {
		return other >= 0 && other < p.Pixels() && stage.Difference(p.Color(at), p.Color(other)) <= 2*noise
	}
	return (same(at-1) || same(at+1)) && (same(at-d.width) || same(at+d.width))
}

// roleNearGround is the role of a real pixel where the average has some of the subject.
func (d *drawing) roleNearGround(p *picture.Picture, st *stage.Stage, at int, c colorspace.RGB) stage.Role {
	for _, step := range [...]int{-1, 1, -d.width, d.width, -2, 2, -2 * d.width, 2 * d.width} {
		other := at + step
		if other < 0 || other >= p.Pixels() {
			continue
		}
		if stage.Difference(c, p.Color(other)) <= 2*noise && st.Role(other) == stage.Ground {
			return stage.Ground
		}
	}
	if stage.Difference(c, d.ground) <= noise {
		return stage.Enclosed
	}
	return stage.Subject
}

// isOpen reports whether a pixel is part of the subject, and has no ink yet.
func (px *pixel) isOpen() bool { return px.ink == noInk && px.role == stage.Subject && px.alpha > 0 }

// findFlatInks lists the exact colors that are far more common than those next to them.
func (d *drawing) findFlatInks() {
	var colors []ink
	index := map[colorspace.RGB]int{}
	latest := -1
	for i := range d.pixels {
		px := &d.pixels[i]
		if !px.isOpen() {
			continue
		}
		if latest < 0 || colors[latest].color != px.color {
			known := false
			if latest, known = index[px.color]; !known {
				latest = len(colors)
				index[px.color] = latest
				colors = append(colors, ink{color: px.color})
			}
		}
		colors[latest].pixels++
		if px.solid {
			colors[latest].solid++
		}
	}
	slices.SortStableFunc(colors, func(a, b ink) int { return b.pixels - a.pixels })

	d.inks = d.inks[:0]
	fewest := 1 + len(d.pixels)/2000
	for _, candidate := range colors[:min(len(colors), 3*maxInks)] {
		if candidate.pixels < fewest || len(d.inks) == maxInks {
			return
		}
		alike := 0
		for _, other := range colors {
			if stage.Difference(other.color, candidate.color) <= noise {
				alike += other.pixels
			}
		}
		if 4*candidate.pixels >= alike && !d.isKnown(candidate) {
			d.inks = append(d.inks, candidate)
		}
	}
}

// isKnown reports whether a color is as good as one of the inks, or the ground.
func (d *drawing) isKnown(candidate ink) bool {
	tolerance := 2 * noise
	if candidate.isThin() {
		tolerance = ringing
	}
	isSame := func(other ink) bool { return stage.Difference(other.color, candidate.color) <= tolerance }
	return slices.ContainsFunc(d.inks, isSame) || d.hasGround && candidate.isThin() && isSame(ink{color: d.ground})
}

// isThin reports whether the ink is found in lines or at edges, and hardly in areas.
func (i ink) isThin() bool { return 4*i.solid < i.pixels }

// label gives each of the subject's pixels the ink that it has, if any.
func (d *drawing) label() {
	nearest := 0
	for i := range d.pixels {
		px := &d.pixels[i]
		if px.role != stage.Subject || px.alpha == 0 {
			continue
		}
		px.ink = noInk
		if len(d.inks) == 0 {
			continue
		}
		if px.color != d.inks[nearest].color {
			nearest = nearestInk(d.inks, px.color)
		}
		if stage.Difference(px.color, d.inks[nearest].color) <= 2*noise {
			px.ink = uint8(nearest)
		}
	}
}

func nearestInk(inks []ink, c colorspace.RGB) (nearest int) {
	for i := range inks {
		if stage.Difference(c, inks[i].color) < stage.Difference(c, inks[nearest].color) {
			nearest = i
		}
	}
	return nearest
}

func (d *drawing) colorOf(ink int) colorspace.RGB {
	if ink == groundInk {
		return d.ground
	}
	return d.inks[ink].color
}
