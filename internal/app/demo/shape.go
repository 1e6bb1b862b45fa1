package demo

import (
	"math"
	"slices"
)

type point struct{ x, y float64 }

func (p point) rotated(angle float64) point {
	sin, cos := math.Sincos(angle)
	return point{p.x*cos - p.y*sin, p.x*sin + p.y*cos}
}

// toward returns the point that lies a share t of the way to another.
func (p point) toward(to point, t float64) point {
	return point{lerp(p.x, to.x, t), lerp(p.y, to.y, t)}
}

// shape is a polygon.
type shape []point

// trace follows a curve from t = 0 to 1.
func trace(steps int, curve func(t float64) point) shape {
	s := make(shape, steps+1)
	for i := range s {
		s[i] = curve(float64(i) / float64(steps))
	}
	return s
}

func box(left, top, right, bottom float64) shape {
	return shape{{left, top}, {right, top}, {right, bottom}, {left, bottom}}
}

// circle has a radius of 1 around the origin.
var circle = trace(40, func(t float64) point { return point{1, 0}.rotated(2 * math.Pi * t) })

func (s shape) rotated(angle float64) shape {
	turned := make(shape, len(s))
	for i, p := range s {
		turned[i] = p.rotated(angle)
	}
	return turned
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
		var cut shape
		for i, p := range s {
			next := s[(i+1)%len(s)]
			cut = append(cut, p.toward(next, 0.25), p.toward(next, 0.75))
		}
		s = cut
	}
	return s
}
