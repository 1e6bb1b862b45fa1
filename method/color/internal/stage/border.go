package stage

import (
	"image"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

type borderKind uint8

const (
	noBorder borderKind = iota
	// letterbox is black bars, which were added to a picture that may have any ground.
	letterbox
	// frame is also a mat, or white bars.
	frame
	scannerEdge
)

// findInner returns the part of a picture inside its border, which is all of it if it has none.
func findInner(p *picture.Picture) (inner image.Rectangle, kind borderKind) {
	whole := image.Rect(0, 0, p.Width, p.Height)
	if min(p.Width, p.Height) < 24 || p.A != nil {
		return whole, noBorder
	}
	sides := sidesOf(p, whole)
	if depths, found := barDepths(p, sides); found {
		if isBlack(p.Color(0)) {
			return inset(whole, depths), letterbox
		}
		return inset(whole, depths), frame
	}
	if depth := frameDepth(p, sides); depth > 0 {
		return whole.Inset(depth), frame
	}
	if depths, found := scannerDepths(p, sides); found {
		inner = inset(whole, depths)
		if g, _, onGround := findGround(p, inner); onGround && g.isPaper() {
			return inner, scannerEdge
		}
	}
	return whole, noBorder
}

// inset moves the top, bottom, left and right sides in.
func inset(r image.Rectangle, depths [4]int) image.Rectangle {
	return image.Rect(r.Min.X+depths[2], r.Min.Y+depths[0], r.Max.X-depths[3], r.Max.Y-depths[1])
}

func isBlack(c colorspace.RGB) bool { return max(c.R, c.G, c.B) < 32 }
func isWhite(c colorspace.RGB) bool { return min(c.R, c.G, c.B) > 245 }

// lineSpots is the number of pixels that stand for a line along a side.
const lineSpots = 16

type line [lineSpots]colorspace.RGB

func (s side) line(p *picture.Picture, depth, margin int) (l line) {
	for i := range l {
		l[i] = p.Color(s.spot(i, lineSpots, depth, margin))
	}
	return l
}

// countUnlike is the number of the line's pixels that differ from a color by more than a tolerance.
func (l *line) countUnlike(c colorspace.RGB, tolerance int) (count int) {
	for _, pixel := range l {
		if Difference(pixel, c) > tolerance {
			count++
		}
	}
	return count
}

// spread returns the line's mean color, and the mean difference from it.
func (l *line) spread() (mean colorspace.RGB, difference int) {
	var red, green, blue int
	for _, c := range l {
		red += int(c.R)
		green += int(c.G)
		blue += int(c.B)
	}
	mean = colorspace.RGB{R: uint8(red / lineSpots), G: uint8(green / lineSpots), B: uint8(blue / lineSpots)}
	for _, c := range l {
		difference += Difference(c, mean)
	}
	return mean, difference / lineSpots
}

// barDepths finds black or white bars of about equal depth on two opposite sides.
func barDepths(p *picture.Picture, sides [4]side) (depths [4]int, found bool) {
	bar := p.Color(0)
	if !isBlack(bar) && !isWhite(bar) {
		return depths, false
	}
	for first := 0; first < len(sides); first += 2 {
		a := sides[first].barDepth(p, bar)
		if a == 0 {
			continue
		}
		b := sides[first+1].barDepth(p, bar)
		if b > 0 && abs(a-b) <= 2+(a+b)/10 {
			depths[first], depths[first+1] = a, b
			return depths, true
		}
	}
	return depths, false
}

// barDepth is the depth of a plain bar that ends at a straight edge from corner to corner, or 0.
// It includes the line in which the bar blends with the picture.
func (s side) barDepth(p *picture.Picture, bar colorspace.RGB) int {
	const tolerance = 8
	for depth := range s.breadth * 2 / 5 {
		l := s.line(p, depth, 0)
		if l.countUnlike(bar, tolerance) == 0 {
			continue
		}
		l = s.line(p, depth+1, 0)
		reachesBothEnds := min(Difference(l[0], bar), Difference(l[lineSpots-1], bar)) > tolerance
		// A film's scene may be black at its ends, while a thing on white must not pass for a picture.
		unlike := l.countUnlike(bar, tolerance)
		if depth < 2 || unlike < lineSpots*5/8 || !reachesBothEnds && (isWhite(bar) || s.isMarginOfBox(p, bar)) {
			return 0
		}
		return depth + 1
	}
	return 0
}

// isMarginOfBox reports whether a bar's color goes on down both neighboring sides.
func (s side) isMarginOfBox(p *picture.Picture, bar colorspace.RGB) bool {
	across := side{corner: s.corner, along: s.inward, inward: s.along, length: s.breadth}
	first, last := across.line(p, 0, 0), across.line(p, s.length-1, 0)
	return first.countUnlike(bar, 8)+last.countUnlike(bar, 8) == 0
}

// scannerDepths finds the thin dark edges that a scanner leaves on some sides of a sheet, which may lie askew.
func scannerDepths(p *picture.Picture, sides [4]side) (depths [4]int, found bool) {
	const darkest = 90
	for number, s := range sides {
		// The margin keeps the neighboring sides' edges out of the count.
		deepest := s.breadth / 12
		dark := func(depth int) int {
			l := s.line(p, depth, s.length/10)
			return lineSpots - l.countUnlike(colorspace.RGB{}, darkest)
		}
		if dark(0) < lineSpots*3/8 {
			continue
		}
		for depth := 1; depth <= deepest && depths[number] == 0; depth++ {
			if dark(depth) == 0 {
				depths[number] = depth + 1
				found = true
			}
		}
	}
	return depths, found
}

// frameDepth is the depth of a frame with any mat, or 0. A frame looks alike on all four sides,
// and ends at a straight edge at the same depth on each.
func frameDepth(p *picture.Picture, sides [4]side) int {
	short := min(p.Width, p.Height)
	outer := sides[0].line(p, 1, 1)
	wall, wallSpread := outer.spread()
	onLightWall := wallSpread < smoothStep && brightness(wall) > 3*200
	innermost := 0
	for depth := 2; depth <= short/4; depth++ {
		if onLightWall && innermost == 0 && depth > short/10 {
			// So much plain margin is a ground, and what stands on it is the subject, frame and all.
			return 0
		}
		if frameEndsAt(p, sides, depth) {
			innermost = depth
		}
	}
	if innermost == 0 {
		return 0
	}
	if onLightWall {
		// A ground around a box is no frame, and neither is a line that is drawn on a ground.
		for _, depth := range [...]int{innermost - 2, innermost + 2} {
			l := sides[0].line(p, depth, depth+2)
			if l.countUnlike(wall, tintReach) < lineSpots/2 && !hasMolding(p, sides[0], wall, innermost) {
				return 0
			}
		}
	}
	return innermost + 1
}

// hasMolding reports whether several lines outside a depth are unlike the wall.
func hasMolding(p *picture.Picture, s side, wall colorspace.RGB, depth int) bool {
	unlike := 0
	for outside := range depth - 1 {
		l := s.line(p, outside, depth+2)
		if l.countUnlike(wall, rimReach) > lineSpots/2 {
			unlike++
		}
	}
	return unlike >= 3
}

// frameEndsAt reports whether all sides have an edge within a pixel of a depth, and like colors outside it.
func frameEndsAt(p *picture.Picture, sides [4]side, depth int) bool {
	// Light from above makes a molding's sides differ, but not in tint.
	const lightReach, frameTintReach = 70, 28
	top, found := sides[0].edgeAt(p, depth)
	for _, s := range sides[1:] {
		if !found {
			return false
		}
		found = false
		for _, near := range [...]int{depth, depth - 1, depth + 1} {
			outside, isEdge := s.edgeAt(p, near)
			if isEdge && Difference(outside, top) <= lightReach && TintDifference(outside, top) <= frameTintReach {
				found = true
				break
			}
		}
	}
	return found
}

// edgeAt reports whether most of the line inside a depth is unlike the line outside, whose color it returns.
func (s side) edgeAt(p *picture.Picture, depth int) (outside colorspace.RGB, found bool) {
	before, after := s.line(p, depth-1, depth+2), s.line(p, depth+1, depth+2)
	outside, spread := before.spread()
	return outside, after.countUnlike(outside, 14+spread*3/2) >= lineSpots*11/16
}
