package color

import (
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

// role is what a pixel is part of.
type role uint8

const (
	subject role = iota
	// fringe is the subject's edge, where its color blends with the backdrop's.
	fringe
	// enclosed has the backdrop's color but cannot be reached from the border:
	// the hole in a handle, or the middle of a white shirt.
	enclosed
	backdrop
)

// Differences between colors are in levels of the sRGB channel that differs most.
const (
	// borderReach is how far a backdrop's shading may stray along the border.
	borderReach = 36
	// tintReach is how far its tint may stray.
	tintReach = 12
	// smoothStep is the most that it changes from one pixel to the next.
	smoothStep = 5
	// faintReach is how far the shading of a subject of the backdrop's own color goes.
	faintReach = 50
)

func difference(a, b colorspace.RGB) int {
	return max(abs(int(a.R)-int(b.R)), abs(int(a.G)-int(b.G)), abs(int(a.B)-int(b.B)))
}

// tintDifference is the difference that more or less light cannot explain.
func tintDifference(a, b colorspace.RGB) int {
	r, g, blue := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return max(r, g, blue) - min(r, g, blue)
}

func abs(x int) int { return max(x, -x) }

// ground is a plain color that surrounds a picture.
type ground struct {
	color colorspace.RGB
	// reach is how far a pixel of the backdrop may be from color.
	reach int
	// neutral grounds, from white over cream and gray to black, need less evidence than colored ones.
	neutral bool
}

// borderSamples is the number of pixels that are looked at on each side.
const borderSamples = 32

// borderPixel returns the offsets of a side's i-th sample and of its neighbor along that side.
// The sides are top, bottom, left and right, one pixel in, past any hairline frame.
func borderPixel(p *picture.Picture, side, i int) (at, neighbor int) {
	along := func(length int) int { return 1 + i*(length-3)/(borderSamples-1) }
	if side < 2 {
		at = (1+side*(p.Height-3))*p.Width + along(p.Width)
		return at, at + 1
	}
	at = along(p.Height)*p.Width + 1 + (side-2)*(p.Width-3)
	return at, at + p.Width
}

// borderColor is the median of the border, unless some of that is transparent.
func borderColor(p *picture.Picture) (median colorspace.RGB, opaque bool) {
	var counts [3][256]uint8
	for i := range 4 * borderSamples {
		at, _ := borderPixel(p, i/borderSamples, i%borderSamples)
		if p.Alpha(at) < 128 {
			return median, false
		}
		counts[0][p.R[at]]++
		counts[1][p.G[at]]++
		counts[2][p.B[at]]++
	}
	var levels [3]uint8
	for c := range levels {
		for seen := counts[c][0]; seen <= 2*borderSamples; seen += counts[c][levels[c]] {
			levels[c]++
		}
	}
	return colorspace.RGB{R: levels[0], G: levels[1], B: levels[2]}, true
}

// findGround reports whether the border is that of a studio backdrop.
func findGround(p *picture.Picture) (g ground, found bool) {
	if min(p.Width, p.Height) < 8 {
		return g, false
	}
	if g.color, found = borderColor(p); !found {
		return g, false
	}
	var plain [4]int
	corners, strays := 0, make([]int, 0, 4*borderSamples)
	for side := range plain {
		for i := range borderSamples {
			at, neighbor := borderPixel(p, side, i)
			c := p.Color(at)
			if difference(c, g.color) > borderReach || tintDifference(c, g.color) > tintReach ||
				p.Alpha(neighbor) > 0 && difference(c, p.Color(neighbor)) > smoothStep {
				continue
			}
			plain[side]++
			strays = append(strays, difference(c, g.color))
			if side < 2 && (i == 0 || i == borderSamples-1) {
				corners++
			}
		}
	}
	lab, share := g.color.OKLab(), float64(len(strays))/(4*borderSamples)
	skyBlue := lab.Chroma() > 0.02 && lab.L > 0.3 && hueOf(lab) > 195 && hueOf(lab) < 285
	g.neutral = lab.Chroma() < 0.035
	switch {
	case skyBlue:
		return g, false
	case g.neutral && lab.L > 0.75:
		// A model may be cut off at the top and the bottom, and a wide subject at both sides.
		// A subject may also stand on a floor.
		found = corners == 4 && share > 0.5 || share > 0.85 || share > 0.6 && g.surroundsSomething(p)
	default:
		found = share > 0.8 && slices.Min(plain[:]) > borderSamples/3
	}
	if found {
		slices.Sort(strays)
		g.reach = min(5+3*strays[len(strays)*8/10], borderReach+10)
	}
	return g, found
}

// surroundsSomething reports whether something stands in the middle, with the ground to its left and right.
func (g ground) surroundsSomething(p *picture.Picture) bool {
	const side = 16
	isGround := func(at int) bool { return p.Alpha(at) == 0 || difference(p.Color(at), g.color) <= borderReach }
	found := 0
	for y := range side {
		row := p.Height * (side + 2*y) / (4 * side) * p.Width
		for x := 0; x < side && isGround(row+1) && isGround(row+p.Width-2); x++ {
			if !isGround(row + p.Width*(side+2*x)/(4*side)) {
				found++
			}
		}
	}
	return found >= side*side/12
}

// mark gives each pixel its role. It walks in from all four sides for as long as
// the color changes smoothly and stays near the ground's. A flood fill would get
// into a white shirt through one gap in its outline; a straight walk makes one streak.
func (g ground) mark(p *picture.Picture, roles []role) {
	g.markAlike(p, roles)
	// With a short reach, no step within it is an edge.
	checkSteps := g.reach > 2*smoothStep
	walk := func(at, step, length int) int {
		// The outermost pixel may be a frame line.
		if roles[at+step] >= enclosed {
			roles[at] = backdrop
		}
		for n := range length {
			if roles[at] < enclosed || checkSteps && n > 1 && p.Alpha(at) > 0 && p.Alpha(at-step) > 0 && abs(int(p.G[at])-int(p.G[at-step])) > smoothStep {
				if n > 0 {
					g.markFringe(p, roles, at, step, min(length-n-1, fringeWidth))
				}
				return n
			}
			roles[at] = backdrop
			at += step
		}
		return length
	}
	for y := range p.Height {
		if walk(y*p.Width, 1, p.Width) < p.Width {
			walk((y+1)*p.Width-1, -1, p.Width)
		}
	}
	for x := range p.Width {
		if walk(x, p.Width, p.Height) < p.Height {
			walk((p.Height-1)*p.Width+x, -p.Width, p.Height)
		}
	}
}

// markAlike marks the pixels that have the ground's color, or none, as enclosed.
func (g ground) markAlike(p *picture.Picture, roles []role) {
	reds, greens, blues := p.R[:len(roles)], p.G[:len(roles)], p.B[:len(roles)]
	for i := range roles {
		// This is difference and tintDifference at once, for every pixel.
		r, green, b := int(reds[i])-int(g.color.R), int(greens[i])-int(g.color.G), int(blues[i])-int(g.color.B)
		high, low, alike := max(r, green, b), min(r, green, b), subject
		if (g.reach-high)|(g.reach+low)|(tintReach-high+low) >= 0 {
			alike = enclosed
		}
		roles[i] = alike
	}
	for i, alpha := range p.A {
		if alpha == 0 {
			roles[i] = enclosed
		}
	}
}

// fringeWidth is the most pixels that blur and JPEG ringing spread an edge over.
const fringeWidth = 3

// markFringe goes on from where a walk has stopped, while the color is still leaving the ground's.
func (g ground) markFringe(p *picture.Picture, roles []role, at, step, limit int) {
	const ringing, steep = 20, 16
	here := difference(p.Color(at), g.color)
	for ; limit > 0 && p.Alpha(at+step) > 0; limit-- {
		next := difference(p.Color(at+step), g.color)
		if here > ringing && next < here+steep {
			return
		}
		if roles[at] == subject {
			roles[at] = fringe
		}
		at, here = at+step, next
	}
}

// settle decides whether the enclosed samples are the subject's, and reports whether a subject is
// left. If not, the picture is a flat color, perhaps with a speck on it.
func (g ground) settle(samples []sample) bool {
	var counts [backdrop + 1]int
	faint := 0
	for _, s := range samples {
		if s.weight > 0 {
			counts[s.role]++
			if s.role == subject && difference(s.color, g.color) <= faintReach {
				faint++
			}
		}
	}
	inner, size := enclosed, counts[subject]+counts[fringe]
	if float64(counts[enclosed]+faint) > 0.6*float64(counts[subject]+counts[enclosed]) {
		inner, size = subject, size+counts[enclosed]
	}
	least := len(samples) / 20
	if g.neutral {
		least = len(samples) / 80
	}
	for i := range samples {
		if s := &samples[i]; size < least {
			s.role = subject
		} else if s.role == enclosed {
			s.role = inner
		}
	}
	return size >= least
}
