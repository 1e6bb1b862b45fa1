package pixels

import "math"

// An affine map takes a place in one picture to a place in another. Places are in
// shares of the width and the height.
type affine struct {
	x, xPerU, xPerV float64
	y, yPerU, yPerV float64
}

func (m affine) at(u, v float64) (x, y float64) {
	return m.x + m.xPerU*u + m.xPerV*v, m.y + m.yPerU*u + m.yPerV*v
}

// area is how much of the other picture the whole of the one covers. It is
// negative for a mirror image.
func (m affine) area() float64 { return m.xPerU*m.yPerV - m.xPerV*m.yPerU }

func (m affine) inverse() affine {
	area := m.area()
	inverse := affine{xPerU: m.yPerV / area, xPerV: -m.xPerV / area, yPerU: -m.yPerU / area, yPerV: m.xPerU / area}
	inverse.x, inverse.y = inverse.at(-m.x, -m.y)
	return inverse
}

// then returns the map that applies m first, and next after it.
func (m affine) then(next affine) affine {
	x, y := next.at(m.x, m.y)
	return affine{
		x, next.xPerU*m.xPerU + next.xPerV*m.yPerU, next.xPerU*m.xPerV + next.xPerV*m.yPerV,
		y, next.yPerU*m.xPerU + next.yPerV*m.yPerU, next.yPerU*m.xPerV + next.yPerV*m.yPerV,
	}
}

// near reports whether two maps put three corners at nearly the same places.
func (m affine) near(other affine) bool {
	for _, corner := range [][2]float64{{0, 0}, {1, 0}, {0, 1}} {
		x, y := m.at(corner[0], corner[1])
		otherX, otherY := other.at(corner[0], corner[1])
		if math.Hypot(x-otherX, y-otherY) > 0.01 {
			return false
		}
	}
	return true
}

var wholePicture = Region{0, 0, 1, 1}

// onto returns the map of a whole picture onto a region.
func onto(r Region) affine {
	return affine{x: float64(r.X), xPerU: float64(r.Width), y: float64(r.Y), yPerV: float64(r.Height)}
}

// bounds returns the least region that holds the image of a region.
func (m affine) bounds(r Region) Region {
	m = onto(r).then(m)
	return Region{
		X:     float32(m.x + min(m.xPerU, 0) + min(m.xPerV, 0)),
		Y:     float32(m.y + min(m.yPerU, 0) + min(m.yPerV, 0)),
		Width: float32(math.Abs(m.xPerU) + math.Abs(m.xPerV)), Height: float32(math.Abs(m.yPerU) + math.Abs(m.yPerV)),
	}
}

// poses are the eight ways to turn and mirror a picture. The first two keep it upright.
var poses = [8]affine{
	{0, 1, 0, 0, 0, 1}, {1, -1, 0, 0, 0, 1}, {0, 1, 0, 1, 0, -1}, {1, -1, 0, 1, 0, -1},
	{0, 0, 1, 0, 1, 0}, {1, 0, -1, 0, 1, 0}, {0, 0, 1, 1, -1, 0}, {1, 0, -1, 1, -1, 0},
}

// interpolate returns the level at a place in a plane, and its slopes for each share of
// the width and the height. Beyond the outermost samples, it repeats them.
func interpolate(p plane[float32], x, y float64) (level, slopeX, slopeY float32) {
	left, right, across := between(x, p.width)
	top, bottom, down := between(y, p.height)
	upper, lower := p.samples[top*p.width:], p.samples[bottom*p.width:]
	upperSlope, lowerSlope := upper[right]-upper[left], lower[right]-lower[left]
	above := upper[left] + across*upperSlope
	below := lower[left] + across*lowerSlope
	slopeX = (upperSlope + down*(lowerSlope-upperSlope)) * float32(p.width)
	return above + down*(below-above), slopeX, (below - above) * float32(p.height)
}

// between returns the two of count samples that a place lies between, and how far along.
func between(place float64, count int) (before, after int, share float32) {
	place = place*float64(count) - 0.5
	if !(place > 0) {
		return 0, min(1, count-1), 0
	}
	if place >= float64(count-1) {
		return max(0, count-2), count - 1, 1
	}
	before = int(place)
	return before, before + 1, float32(place - float64(before))
}

// matching returns a channel at the scale of a grid that a map lays on it.
func (m affine) matching(c channel, width, height int) plane[float32] {
	inverse := m.inverse()
	columns := math.Hypot(inverse.xPerU*float64(width), inverse.yPerU*float64(height))
	rows := math.Hypot(inverse.xPerV*float64(width), inverse.yPerV*float64(height))
	return c.scaledTo(max(1, int(min(columns, c.extentX)+0.5)), max(1, int(min(rows, c.extentY)+0.5)))
}

// warp returns what a channel shows at the places to which the map takes a grid.
func (m affine) warp(c channel, width, height int) plane[float32] {
	source := m.matching(c, width, height)
	if m == poses[0] && source.width == width && source.height == height {
		return source
	}
	warped := newPlane[float32](width, height)
	for row := range height {
		for column := range width {
			x, y := m.at((float64(column)+0.5)/float64(width), (float64(row)+0.5)/float64(height))
			warped.samples[row*width+column], _, _ = interpolate(source, x, y)
		}
	}
	return warped
}
