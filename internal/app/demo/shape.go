package demo

import (
	"math"
	"slices"
)

type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(f float64) point { return point{p.x * f, p.y * f} }

func (p point) rotated(angle float64) point {
	sin, cos := math.Sincos(angle)
	return point{p.x*cos - p.y*sin, p.x*sin + p.y*cos}
}

// shape is a line through points, which is closed when it is filled.
type shape []point

// trace follows a curve from t = 0 to 1.
func trace(steps int, at func(t float64) point) shape {
	s := make(shape, steps+1)
	for i := range s {
		s[i] = at(float64(i) / float64(steps))
	}
	return s
}

func box(left, top, right, bottom float64) shape {
	return shape{{left, top}, {right, top}, {right, bottom}, {left, bottom}}
}

func ellipse(center point, rx, ry float64) shape {
	return trace(8+int(6*math.Sqrt(max(rx, ry))), func(t float64) point {
		sin, cos := math.Sincos(2 * math.Pi * t)
		return point{center.x + rx*cos, center.y + ry*sin}
	})
}

func disc(center point, radius float64) shape { return ellipse(center, radius, radius) }

// arc is a quadratic Bézier curve.
func arc(from, control, to point) shape {
	return trace(16, func(t float64) point {
		return from.times((1 - t) * (1 - t)).plus(control.times(2 * t * (1 - t))).plus(to.times(t * t))
	})
}

// placed scales and turns a shape drawn around the origin, and moves it.
func (s shape) placed(at point, scale, angle float64) shape {
	axis := point{scale, 0}.rotated(angle)
	moved := make(shape, len(s))
	for i, p := range s {
		moved[i] = point{at.x + p.x*axis.x - p.y*axis.y, at.y + p.x*axis.y + p.y*axis.x}
	}
	return moved
}

// mirrored completes the right half of a symmetric shape.
func (s shape) mirrored() shape {
	whole := slices.Clone(s)
	for _, p := range slices.Backward(s) {
		whole = append(whole, point{-p.x, p.y})
	}
	return whole
}

// rounded cuts the corners by Chaikin's rule. A doubled point stays nearly sharp.
func (s shape) rounded() shape {
	for range 3 {
		cut := make(shape, 0, 2*len(s))
		for i, p := range s {
			step := s[(i+1)%len(s)].minus(p)
			cut = append(cut, p.plus(step.times(0.25)), p.plus(step.times(0.75)))
		}
		s = cut
	}
	return s
}

// ribbon outlines a line, whose width passes through the given ones.
func (s shape) ribbon(widths ...float64) shape {
	outline := make(shape, 2*len(s))
	for i, p := range s {
		at := float64(i) / float64(len(s)-1) * float64(len(widths)-1)
		width := lerp(widths[int(at)], widths[min(int(at)+1, len(widths)-1)], at-math.Floor(at))
		along := s[min(i+1, len(s)-1)].minus(s[max(i-1, 0)])
		side := point{-along.y, along.x}.times(width / 2 / math.Hypot(along.x, along.y))
		outline[i], outline[len(outline)-1-i] = p.plus(side), p.minus(side)
	}
	return outline
}

// noise is a smooth random field with values from -1 to 1.
type noise uint32

func (n noise) at(x, y float64) float64 {
	left, top := math.Floor(x), math.Floor(y)
	corner := func(dx, dy int) float64 {
		h := uint32(int(left)+dx)*0x9e3779b1 + uint32(int(top)+dy)*0x85ebca6b + uint32(n)
		h = (h ^ h>>15) * 0x2c1b3c6d
		return float64(int32((h^h>>13)*0x297a2d39)) / (1 << 31)
	}
	u, v := smoothstep(0, 1, x-left), smoothstep(0, 1, y-top)
	return lerp(lerp(corner(0, 0), corner(1, 0), u), lerp(corner(0, 1), corner(1, 1), u), v)
}

// fractal adds ever finer and weaker detail.
func (n noise) fractal(x, y float64, octaves int) float64 {
	sum, weight := 0.0, 0.6
	for range octaves {
		sum += weight * n.at(x, y)
		x, y, weight = 2.1*x+7, 2.1*y+3, weight/2
	}
	return sum
}
