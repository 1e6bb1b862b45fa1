package stage

import (
	"image"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

const (
	// rimReach is how far a plain ground's shading may stray along the rim of the picture.
	rimReach = 36
	// tintReach is how far its tint may stray.
	tintReach = 12
	// smoothStep is the most that it changes from one pixel to the next.
	smoothStep = 5
	// rimSpots is the number of pixels that are looked at on each side.
	rimSpots = 32
)

// ground is a plain color that surrounds a subject.
type ground struct {
	color colorspace.RGB
	// reach is how far a pixel of the ground may be from color.
	reach int
	// Neutral grounds need less evidence than colored ones, and light neutral ones the least.
	neutral, light bool
}

// isPaper reports whether the ground could be a sheet of paper, a mat or a studio's wall.
func (g *ground) isPaper() bool { return g.neutral && g.light }

// has is Difference and TintDifference at once, since it runs for most pixels.
func (g *ground) has(c colorspace.RGB) bool {
	red := int(c.R) - int(g.color.R)
	green := int(c.G) - int(g.color.G)
	blue := int(c.B) - int(g.color.B)
	high, low := max(red, green, blue), min(red, green, blue)
	return (g.reach-high)|(g.reach+low)|(tintReach-high+low) >= 0
}

// rim is the pixels around a rectangle, one pixel in, past any hairline.
type rim struct {
	offsets [4 * rimSpots]int
	colors  [4 * rimSpots]colorspace.RGB
	// smooth says that a pixel is much like the next one along its side.
	smooth      [4 * rimSpots]bool
	smoothCount int
}

// read reports whether all of the rim is opaque.
func (r *rim) read(p *picture.Picture, area image.Rectangle) bool {
	r.smoothCount = 0
	for number, s := range sidesOf(p, area) {
		for spot := range rimSpots {
			at := s.spot(spot, rimSpots, 1, 1)
			if p.Alpha(at) < 128 {
				return false
			}
			i := number*rimSpots + spot
			r.offsets[i] = at
			r.colors[i] = p.Color(at)
			r.smooth[i] = p.Alpha(at+s.along) == 0 || Difference(r.colors[i], p.Color(at+s.along)) <= smoothStep
			if r.smooth[i] {
				r.smoothCount++
			}
		}
	}
	return true
}

// findGround reports whether an area's rim is that of a ground. Where the ground is graded,
// even is a copy of the picture without the gradient.
func findGround(p *picture.Picture, area image.Rectangle) (g ground, even *picture.Picture, found bool) {
	var r rim
	if min(area.Dx(), area.Dy()) < 8 || !r.read(p, area) || 2*r.smoothCount <= len(r.smooth) {
		return g, nil, false
	}
	g, share, found := r.plainGround(p, area)
	if found && (share > 0.9 || g.reach <= 4*smoothStep) {
		return g, p, true
	}
	if even = r.withoutGradient(p); even != nil && r.read(even, area) {
		if graded, _, isGraded := r.plainGround(even, area); isGraded {
			return graded, even, true
		}
	}
	return g, p, found
}

// plainGround takes the rim's median for the ground, and returns the share of the rim that is like it.
func (r *rim) plainGround(p *picture.Picture, area image.Rectangle) (g ground, share float64, found bool) {
	g = ground{color: Median(r.colors[:]), reach: rimReach}
	var plainBySide [4]int
	corners := 0
	strays := make([]int, 0, len(r.colors))
	for i, c := range r.colors {
		if !r.smooth[i] || !g.has(c) {
			continue
		}
		plainBySide[i/rimSpots]++
		strays = append(strays, Difference(c, g.color))
		if i < 2*rimSpots && (i%rimSpots == 0 || i%rimSpots == rimSpots-1) {
			corners++
		}
	}
	share = float64(len(strays)) / float64(len(r.colors))
	c := g.color.OKLab().Polar()
	g.neutral = c.Chroma < 0.035
	g.light = c.Lightness > 0.75
	isSky := c.Chroma > 0.02 && c.Lightness > 0.3 && c.Hue > 195 && c.Hue < 285
	switch {
	case isSky:
	case g.isPaper():
		// A model may be cut off at the top and the bottom, and a wide subject at both sides.
		// A subject may also stand on a floor.
		found = corners == 4 && share > 0.5 || share > 0.85 || share > 0.6 && g.flanksSomething(p, area)
	default:
		found = share > 0.8 && slices.Min(plainBySide[:]) > rimSpots/3
	}
	if found {
		slices.Sort(strays)
		g.reach = min(5+3*strays[len(strays)*8/10], rimReach+10)
	}
	return g, share, found
}

// flanksSomething reports whether something stands in the middle, with the ground to its left and right.
func (g *ground) flanksSomething(p *picture.Picture, area image.Rectangle) bool {
	const spots = 16
	isGround := func(at int) bool { return p.Alpha(at) == 0 || Difference(p.Color(at), g.color) <= rimReach }
	found := 0
	for y := range spots {
		row := (area.Min.Y+area.Dy()*(spots+2*y)/(4*spots))*p.Width + area.Min.X
		if !isGround(row+1) || !isGround(row+area.Dx()-2) {
			continue
		}
		for x := range spots {
			if !isGround(row + area.Dx()*(spots+2*x)/(4*spots)) {
				found++
			}
		}
	}
	return found >= spots*spots/12
}

// mark finds the ground's pixels by walking straight in from all four sides. A flood fill would
// get into a white shirt through one gap in its outline; a straight walk makes one streak.
func (g *ground) mark(p *picture.Picture, area image.Rectangle, roles []Role) {
	sides := sidesOf(p, area)
	for _, pair := range [2][2]side{{sides[2], sides[3]}, {sides[0], sides[1]}} {
		for i := range pair[0].length {
			for _, s := range pair {
				if g.walk(p, roles, s.corner+i*s.along, s.inward, s.breadth) == s.breadth {
					break
				}
			}
		}
	}
}

// walk marks pixels as ground until it meets the subject, and returns how many it has passed.
func (g *ground) walk(p *picture.Picture, roles []Role, start, step, length int) int {
	// With a short reach, no step within it is an edge.
	checkSteps := g.reach > 2*smoothStep
	// The outermost pixel may be a hairline.
	if g.has(p.Color(start + step)) {
		roles[start] = Ground
	}
	for n := 0; ; n++ {
		n += g.walkPlain(p, roles, start+n*step, step, length-n)
		if n >= length {
			return length
		}
		at := start + n*step
		isEdge := checkSteps && n > 1 && abs(int(p.G[at])-int(p.G[at-step])) > smoothStep && p.Alpha(at-step) > 0
		if g.has(p.Color(at)) && !isEdge || p.Alpha(at) == 0 {
			roles[at] = Ground
			continue
		}
		if n < 2 {
			return n
		}
		shading := g.shadingLength(p, at, step, length-n)
		if shading == 0 {
			g.markFringe(p, roles, at, step, length-n-1)
			return n
		}
		for i := range shading {
			roles[at+i*step] = Ground
		}
		n += shading - 1
	}
}

// walkPlain passes the pixels that are already marked, or have exactly the ground's color, as most do.
func (g *ground) walkPlain(p *picture.Picture, roles []Role, at, step, limit int) int {
	reds, greens, blues := p.R[:len(roles)], p.G[:len(roles)], p.B[:len(roles)]
	c := g.color
	for n := range limit {
		if roles[at] != Ground {
			if (reds[at]^c.R)|(greens[at]^c.G)|(blues[at]^c.B) != 0 || g.reach > 2*smoothStep {
				return n
			}
			roles[at] = Ground
		}
		at += step
	}
	return limit
}

// shadingLength returns the length of the soft shadow or glow that starts at a pixel, if one does.
// It has the ground's tint, and its slope changes slowly, while a subject begins at an edge.
func (g *ground) shadingLength(p *picture.Picture, at, step, limit int) int {
	const (
		steepest, sharpestBend = 24, 4
		// Anything shorter or fainter could be the rounded edge of a thing of the ground's color.
		shortest, faintest = 6, 30
	)
	slope := int(p.G[at-step]) - int(p.G[at-2*step])
	length, depth := 0, 0
	for ; length < limit; length++ {
		c := p.Color(at + length*step)
		next := int(c.G) - int(p.G[at+(length-1)*step])
		if abs(next) > steepest || abs(next-slope) > sharpestBend || !g.hasTintOf(c) {
			break
		}
		slope = next
		depth = max(depth, Difference(c, g.color))
	}
	if length < shortest || depth < faintest {
		return 0
	}
	return length
}

// hasTintOf reports whether a color is the ground's in more or less light.
func (g *ground) hasTintOf(c colorspace.RGB) bool {
	if TintDifference(c, g.color) <= tintReach {
		return true
	}
	light := float64(brightness(c)) / float64(max(brightness(g.color), 1))
	lit := func(level uint8) uint8 { return uint8(min(light*float64(level), 255)) }
	return TintDifference(c, colorspace.RGB{R: lit(g.color.R), G: lit(g.color.G), B: lit(g.color.B)}) <= tintReach
}

func brightness(c colorspace.RGB) int { return int(c.R) + int(c.G) + int(c.B) }

// markFringe goes on from where a walk has stopped, while the color is still leaving the ground's.
func (g *ground) markFringe(p *picture.Picture, roles []Role, at, step, limit int) {
	const (
		// widest is the most pixels that blur and JPEG ringing spread an edge over.
		widest         = 3
		ringing, steep = 20, 16
	)
	here := Difference(p.Color(at), g.color)
	for range min(limit, widest) {
		next := Difference(p.Color(at+step), g.color)
		if p.Alpha(at+step) == 0 || here > ringing && next < here+steep {
			return
		}
		if roles[at] == Subject && !g.has(p.Color(at)) {
			roles[at] = Fringe
		}
		at += step
		here = next
	}
}
