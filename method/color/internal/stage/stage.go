// Package stage tells a picture's subject from what only sets it off: a plain or graded ground with
// its shadows, and a border such as letterbox bars, a scanner's edge or a picture frame.
//
// Differences between colors are in levels of the sRGB channel that differs most.
package stage

import (
	"image"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

// Role is what a pixel is part of.
type Role uint8

// The roles. All from Enclosed on are no part of the subject.
const (
	Subject Role = iota
	// Fringe is the subject's edge, where its color blends with the ground's.
	Fringe
	// Enclosed has the ground's color but cannot be reached from the sides:
	// the hole in a handle, or the middle of a white shirt.
	Enclosed
	Ground
	Border
	RoleCount
)

// Stage is what surrounds a picture's subject. Its memory is reused by each call of Find.
type Stage struct {
	// HasGround says that the subject stands on a ground, whose color is Color.
	HasGround bool
	Color     colorspace.RGB
	// Neutral grounds run from white over cream and gray to black.
	Neutral bool

	// roles has no Enclosed pixels: Role finds those. It is empty if all is subject.
	roles  []Role
	ground ground
	border borderKind
	// even is the picture with its ground at one color throughout.
	even *picture.Picture
}

// Find looks at a picture, which must not be much larger than the working size.
func (s *Stage) Find(p *picture.Picture) {
	*s = Stage{roles: s.roles[:0]}
	if min(p.Width, p.Height) < 8 {
		return
	}
	whole := image.Rect(0, 0, p.Width, p.Height)
	inner, border := findInner(p)
	s.border = border
	s.ground, s.even, s.HasGround = findGround(p, inner)
	if border == frame && !s.ground.isPaper() {
		// Inside a frame, a plain color is the picture's own.
		s.HasGround = false
	}
	if inner == whole && !s.HasGround {
		return
	}
	s.roles = slices.Grow(s.roles, p.Pixels())[:p.Pixels()]
	clear(s.roles)
	if inner != whole {
		for at := range s.roles {
			if !image.Pt(at%p.Width, at/p.Width).In(inner) {
				s.roles[at] = Border
			}
		}
	}
	if s.HasGround {
		s.Color = s.ground.color
		s.Neutral = s.ground.neutral
		s.ground.mark(s.even, inner, s.roles)
	}
}

// Clear makes all of a picture its subject.
func (s *Stage) Clear() { *s = Stage{roles: s.roles[:0]} }

// DropGround gives the ground to the subject, when nothing stands on it.
func (s *Stage) DropGround() {
	if s.border == scannerEdge {
		// Beside a blank sheet, a dark edge is all there is to see.
		s.Clear()
	}
	s.HasGround = false
	for at, role := range s.roles {
		if role != Border {
			s.roles[at] = Subject
		}
	}
}

// IsEmpty reports whether all of the picture is subject.
func (s *Stage) IsEmpty() bool { return len(s.roles) == 0 }

// Role returns the role of the pixel at an offset into the picture's planes.
func (s *Stage) Role(at int) Role {
	if s.IsEmpty() {
		return Subject
	}
	role := s.roles[at]
	if role == Subject && s.HasGround && s.ground.has(s.even.Color(at)) {
		return Enclosed
	}
	return role
}

// Difference is the largest difference of two colors in a channel.
func Difference(a, b colorspace.RGB) int {
	return max(abs(int(a.R)-int(b.R)), abs(int(a.G)-int(b.G)), abs(int(a.B)-int(b.B)))
}

// TintDifference is the difference that adding or taking away white light cannot explain.
func TintDifference(a, b colorspace.RGB) int {
	red := int(a.R) - int(b.R)
	green := int(a.G) - int(b.G)
	blue := int(a.B) - int(b.B)
	return max(red, green, blue) - min(red, green, blue)
}

func abs(x int) int { return max(x, -x) }

// Median returns the median of each channel of some colors.
func Median(colors []colorspace.RGB) colorspace.RGB {
	var counts [3][256]uint16
	for _, c := range colors {
		counts[0][c.R]++
		counts[1][c.G]++
		counts[2][c.B]++
	}
	var levels [3]uint8
	for channel := range levels {
		seen := 0
		for level, count := range &counts[channel] {
			seen += int(count)
			if 2*seen > len(colors) {
				levels[channel] = uint8(level)
				break
			}
		}
	}
	return colorspace.RGB{R: levels[0], G: levels[1], B: levels[2]}
}

// side is one of the four sides of a rectangle in a picture.
type side struct {
	// corner is the offset of its first pixel, and along and inward are the steps from there.
	corner, along, inward int
	// length is the number of its pixels, and breadth that of the rectangle's across it.
	length, breadth int
}

// sidesOf returns the top, bottom, left and right sides.
func sidesOf(p *picture.Picture, r image.Rectangle) [4]side {
	first := r.Min.Y*p.Width + r.Min.X
	return [4]side{
		{first, 1, p.Width, r.Dx(), r.Dy()},
		{first + (r.Dy()-1)*p.Width, 1, -p.Width, r.Dx(), r.Dy()},
		{first, p.Width, 1, r.Dy(), r.Dx()},
		{first + r.Dx() - 1, p.Width, -1, r.Dy(), r.Dx()},
	}
}

// spot returns the offset of the i-th of count pixels that are spread along a line at some depth
// from the side. The line stops short of each end by a margin.
func (s side) spot(i, count, depth, margin int) int {
	return s.corner + depth*s.inward + (margin+i*(s.length-1-2*margin)/(count-1))*s.along
}
