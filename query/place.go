package query

import (
	"fmt"
	"strings"
)

// Place is a rectangle in the unit square, y downward. The zero value is the whole picture.
type Place struct {
	Left, Top, Right, Bottom float64
	// Outside means all of the picture but the rectangle.
	Outside bool
}

const third = 1.0 / 3

// background is the border of the picture, where a backdrop is.
var background = Place{Left: third, Top: third, Right: 1 - third, Bottom: 1 - third, Outside: true}

// Rectangle returns the place with the whole picture spelled out.
func (p Place) Rectangle() Place {
	if p == (Place{}) {
		return Place{Right: 1, Bottom: 1}
	}
	return p
}

func (p Place) valid() bool {
	r := p.Rectangle()
	everything := r.Left == 0 && r.Top == 0 && r.Right == 1 && r.Bottom == 1
	fits := func(low, high float64) bool { return 0 <= low && low < high && high <= 1 }
	return fits(r.Left, r.Right) && fits(r.Top, r.Bottom) && (!r.Outside || !everything)
}

// direction is a set of place words.
type direction uint8

const (
	top direction = 1 << iota
	bottom
	center
	left
	right
	half
	around
)

// place is what the words stand for: a third of each axis that they name, or a half.
func (d direction) place() Place {
	if d == around {
		return background
	}
	span := func(low, high direction) (float64, float64) {
		switch {
		case d&low != 0 && d&half != 0:
			return 0, 0.5
		case d&high != 0 && d&half != 0:
			return 0.5, 1
		case d&low != 0:
			return 0, third
		case d&high != 0:
			return 1 - third, 1
		case d&center != 0:
			return third, 1 - third
		}
		return 0, 1
	}
	var p Place
	p.Left, p.Right = span(left, right)
	p.Top, p.Bottom = span(top, bottom)
	return p
}

// joins reports whether a further word narrows the place, as in "top left", and does not start another.
func (d direction) joins(next direction) bool {
	both := d | next
	return d&next == 0 && both&(top|bottom) != top|bottom && both&(left|right) != left|right && both&around == 0
}

// String is the place in words, such as "on top" or "at the bottom left".
func (p Place) String() string {
	if p.Rectangle() == (Place{}).Rectangle() {
		return "anywhere"
	}
	for d := top; d <= around; d++ {
		if d.place() == p {
			return d.String()
		}
	}
	side := "in"
	if p.Outside {
		side = "outside"
	}
	return fmt.Sprintf("%s (%.2g, %.2g)-(%.2g, %.2g)", side, p.Left, p.Top, p.Right, p.Bottom)
}

func (d direction) String() string {
	var words []string
	for bit, word := range []string{"top", "bottom", "center", "left", "right", "half", "background"} {
		if d>>bit&1 != 0 {
			words = append(words, word)
		}
	}
	text := strings.Join(words, " ")
	switch {
	case d == top:
		return "on top"
	case d == left || d == right:
		return "on the " + text
	case d == center || d&(half|around) != 0:
		return "in the " + text
	}
	return "at the " + text
}
