package stage

import (
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

// surface is a quadratic in x and y for each channel, which can follow a sweep or a vignette.
type surface [3][surfaceTerms]float64

const surfaceTerms = 6

// termsAt has the surface's terms at a pixel, with x and y from -1 to 1.
func termsAt(p *picture.Picture, at int) [surfaceTerms]float64 {
	x := 2*float64(at%p.Width)/float64(p.Width) - 1
	y := 2*float64(at/p.Width)/float64(p.Height) - 1
	return [surfaceTerms]float64{1, x, y, x * x, y * y, x * y}
}

func (s *surface) level(channel int, terms *[surfaceTerms]float64) float64 {
	f := &s[channel]
	return f[0] + f[1]*terms[1] + f[2]*terms[2] + f[3]*terms[3] + f[4]*terms[4] + f[5]*terms[5]
}

func (s *surface) color(terms [surfaceTerms]float64) colorspace.RGB {
	return colorspace.RGB{R: clamp(s.level(0, &terms)), G: clamp(s.level(1, &terms)), B: clamp(s.level(2, &terms))}
}

func clamp(level float64) uint8 { return uint8(min(max(int(level+0.5), 0), 255)) }

// withoutGradient fits a surface to the rim, and returns the picture less that surface, as in a
// flat-field correction. It returns nil if the rim is not one smooth gradient.
func (r *rim) withoutGradient(p *picture.Picture) *picture.Picture {
	// A subject may cross the rest of the rim.
	const leastFitting = len(r.colors) * 4 / 5
	if r.smoothCount < leastFitting {
		return nil
	}
	fitting := r.smooth
	var s surface
	var bySide [4]int
	for _, tolerance := range [...]int{40, 16, 7} {
		s = r.fit(p, &fitting)
		bySide = [4]int{}
		for i, at := range r.offsets {
			miss := Difference(r.colors[i], s.color(termsAt(p, at)))
			fitting[i] = r.smooth[i] && miss <= tolerance
			if fitting[i] {
				bySide[i/rimSpots]++
			}
		}
		if bySide[0]+bySide[1]+bySide[2]+bySide[3] < leastFitting {
			return nil
		}
	}
	// A subject may hide much of one side. Two flat colors side by side spoil the fit on two.
	slices.Sort(bySide[:])
	if bySide[1] < rimSpots*27/32 {
		return nil
	}
	// The ground's color is the surface's mean, which is its value where x² and y² are a third.
	mean := s.color([surfaceTerms]float64{1, 0, 0, 1.0 / 3, 1.0 / 3, 0})
	even := picture.New(p.Width, p.Height, false)
	even.A = p.A
	s.subtract(even.R, p.R, p.Width, 0, mean.R)
	s.subtract(even.G, p.G, p.Width, 1, mean.G)
	s.subtract(even.B, p.B, p.Width, 2, mean.B)
	return even
}

// subtract writes a channel's plane less the surface, plus the surface's mean.
func (s *surface) subtract(dst, plane []uint8, width, channel int, mean uint8) {
	f, height := &s[channel], len(plane)/width
	for row := range height {
		// Along a row, the surface is a parabola.
		y := 2*float64(row)/float64(height) - 1
		offset, slope := float64(mean)-(f[0]+f[2]*y+f[4]*y*y), f[1]+f[5]*y
		out, step := dst[row*width:][:width], 2/float64(width)
		for column, level := range plane[row*width:][:width] {
			x := float64(column)*step - 1
			out[column] = clamp(float64(level) + offset - (slope+f[3]*x)*x)
		}
	}
}

// fit solves the normal equations of least squares for the chosen pixels of the rim.
func (r *rim) fit(p *picture.Picture, chosen *[4 * rimSpots]bool) (s surface) {
	// Each equation has a right-hand side for each channel.
	var equations [surfaceTerms][surfaceTerms + 3]float64
	for i, c := range r.colors {
		if !chosen[i] {
			continue
		}
		terms := termsAt(p, r.offsets[i])
		var values [surfaceTerms + 3]float64
		copy(values[:], terms[:])
		copy(values[surfaceTerms:], []float64{float64(c.R), float64(c.G), float64(c.B)})
		for row, term := range terms {
			for column, value := range &values {
				equations[row][column] += term * value
			}
		}
	}
	// Most of the rim is chosen, so the matrix is positive definite and needs no pivoting.
	for pivot := range equations {
		for row := range equations {
			if row == pivot {
				continue
			}
			factor := equations[row][pivot] / equations[pivot][pivot]
			for column, value := range &equations[pivot] {
				equations[row][column] -= factor * value
			}
		}
	}
	for channel := range s {
		for term := range s[channel] {
			s[channel][term] = equations[term][surfaceTerms+channel] / equations[term][term]
		}
	}
	return s
}
