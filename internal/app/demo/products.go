package demo

import "math"

// product is drawn in coordinates from -1 to 1, and stands at y = 0.8.
type product struct {
	*canvas
	center point
	size   float64
	color  ink
}

func onWhite(draw func(product)) func(*canvas) {
	return func(c *canvas) {
		// One of each basic color, in this picture's own shade.
		color := inks(0xd7262e, 0x2460c8, 0xf9ce28, 0x2e9450, 0xf58fb8, 0x26272b, 0xf57c1f, 0x7a3fb5, 0x7d4e2b, 0x8e9196, 0x14a3a3)[c.variant]
		p := product{c, point{c.w / 2, c.h / 2}, c.unit * c.between(0.4, 0.45), color.turned(c.between(-7, 7)).darker(c.between(0, 0.15))}
		c.band(0, c.h, white)
		c.glow(p.center.plus(point{0, 0.8 * p.size}), p.size*0.95, p.size*0.13, black.faded(0.4))
		draw(p)
	}
}

func (p product) part(s shape, k paint) { p.fill(s.placed(p.center, p.size, 0), k) }

// across is a gradient between two positions on the x axis.
func (p product) across(left, right float64, stops ...ink) paint {
	return linear(p.center.plus(point{left * p.size, 0}), p.center.plus(point{right * p.size, 0}), stops...)
}

// glaze shades a round, shiny body.
func (p product) glaze(radius float64, k ink) paint {
	return p.across(-radius, radius, k.darker(0.25), k.lighter(0.05), k.lighter(0.3), k.lighter(0.06), k, k.darker(0.12), k.darker(0.3), k.darker(0.45), k.darker(0.3))
}

func mug(p product) {
	p.center.x -= p.size * 0.14
	top, foot := p.between(-0.65, -0.4), p.between(0.46, 0.58)
	handle := trace(30, func(t float64) point {
		return point{0.45 + 0.45*math.Sin(math.Pi*t), (top+0.75)/2 - 0.36*math.Cos(math.Pi*t)}
	})
	p.part(handle.ribbon(0.15), p.color.darker(0.25))
	p.part(handle.ribbon(0.06), p.color.lighter(0.08))
	base := trace(30, func(t float64) point { return point{-foot * math.Cos(math.Pi*t), 0.68 + 0.15*math.Sin(math.Pi*t)} })
	p.part(append(base, point{0.58, top}, point{-0.58, top}), p.glaze(0.58, p.color))
	p.part(ellipse(point{0, top}, 0.58, 0.13), p.color.lighter(0.3))
	p.part(ellipse(point{0, top}, 0.53, 0.1), p.across(-0.5, 0.5, p.color.darker(0.7), p.color.darker(0.15)))
}

func shirt(p product) {
	k := p.color
	half := shape{{0.2, -0.8}, {0.22, -0.82}, {0.55, -0.72}, {0.68, -0.62}, {0.98, -0.25}, {0.99, -0.23}, {0.72, -0.02}, {0.7, -0.02},
		{0.53, -0.22}, {0.51, -0.22}, {0.48, 0.3}, {0.53, 0.78}, {0.52, 0.8}}
	p.part(half.mirrored().rounded(), p.across(-1, 1, k.darker(0.1), k, k.lighter(0.1), k, k.darker(0.12), k.darker(0.25)))
	if p.chance(0.4) {
		for y := -0.12; y < 0.7; y += 0.17 {
			p.part(arc(point{-0.5, y}, point{0, y + 0.04}, point{0.5, y}).ribbon(0.045), white.faded(0.85))
		}
	}
	for _, side := range []float64{-1, 1} {
		p.part(arc(point{side * 0.58, -0.69}, point{side * 0.48, -0.45}, point{side * 0.52, -0.22}).ribbon(0.008, 0.02), k.darker(0.4))
		p.part(arc(point{side * 0.5, -0.2}, point{side * 0.36, 0.1}, point{side * p.between(0.25, 0.42), 0.6}).ribbon(0, 0.05, 0), black.faded(0.08))
	}
	collar := arc(point{-0.23, -0.8}, point{0, -0.4}, point{0.23, -0.8})
	p.part(collar, k.darker(0.55))
	p.part(collar.ribbon(0.055), k.darker(0.2))
}

func vase(p product) {
	belly, neck, waist := p.between(0.5, 0.72), p.between(0.1, 0.2), p.between(0, 0.4)
	lip := neck + p.between(0.03, 0.1)
	half := shape{{lip, -0.85}, {lip, -0.85}, {neck, -0.7}, {neck, -0.35}, {belly, waist - 0.15}, {belly * 0.92, waist + 0.3}, {0.28, 0.8}, {0.27, 0.83}}
	p.part(half.mirrored().rounded(), p.glaze(belly, p.color))
	p.part(ellipse(point{0, -0.85}, lip, 0.045), p.color.lighter(0.25))
	p.part(ellipse(point{0, -0.85}, lip*0.8, 0.028), p.color.darker(0.75))
	p.glow(p.center.plus(point{-belly * 0.45, waist - 0.05}.times(p.size)), p.size*0.13, p.size*0.25, white.faded(0.55))
}

func bag(p product) {
	k, top, width, brass := p.color, p.between(-0.3, -0.1), p.between(0.58, 0.7), hex(0xe0b75a)
	strap := trace(40, func(t float64) point {
		return point{-0.34 * math.Cos(math.Pi*t), top + 0.03 - 0.58*math.Sin(math.Pi*t)}
	})
	p.part(strap.ribbon(0.065), k.darker(0.4))
	body := shape{{width - 0.08, top}, {width, top}, {width + 0.02, top + 0.1}, {0.8, 0.62}, {0.8, 0.81}, {0.6, 0.81}}.mirrored().rounded()
	p.part(body, p.across(-0.8, 0.8, k.darker(0.15), k, k.darker(0.1), k.darker(0.35)))
	flap := shape{{width - 0.08, top}, {width, top}, {width + 0.01, top + 0.1}, {width + 0.06, top + 0.42}, {0.25, top + 0.56}}.mirrored().rounded()
	p.part(flap.placed(point{0, 0.025}, 1, 0), k.darker(0.7).faded(0.5))
	p.part(flap, p.across(-0.7, 0.7, k, k.lighter(0.16), k, k.darker(0.2)))
	p.part(disc(point{0, top + 0.5}, 0.085), p.glaze(0.085, brass))
	p.part(disc(point{0, top + 0.5}, 0.035), brass.darker(0.4))
}

// icon leaves the ground transparent. Each shape comes once in color and once in black.
func icon(c *canvas) {
	shapes := []shape{
		trace(80, func(t float64) point { // A heart.
			a := 2 * math.Pi * t
			return point{math.Pow(math.Sin(a), 3), -(13*math.Cos(a)-5*math.Cos(2*a)-2*math.Cos(3*a)-math.Cos(4*a))/16 - 0.15}
		}),
		trace(10, func(t float64) point { return point{0, -0.76 - 0.3*math.Cos(10*math.Pi*t)}.rotated(2 * math.Pi * t) }),                   // A star.
		shape{{0, -1.05}, {0.3, -0.55}, {0.8, 0.25}, {0.5, 1}}.mirrored().rounded(),                                                         // A drop.
		{{0.3, -1}, {-0.65, 0.15}, {-0.08, 0.15}, {-0.3, 1}, {0.65, -0.2}, {0.08, -0.2}},                                                    // A bolt.
		append(arc(point{-0.8, 0.8}, point{-0.9, -0.8}, point{0.85, -0.85}), arc(point{0.85, -0.85}, point{0.9, 0.9}, point{-0.8, 0.8})...), // A leaf.
		shape{{0, -0.95}, {1, 0}, {0.7, 0}, {0.7, 0.85}, {0.2, 0.85}, {0.2, 0.25}}.mirrored(),                                               // A house.
	}
	k := inks(0xef2b4b, 0xffc21f, 0x2496f0, 0x9048e8, 0x35ab4a, 0xf9772a)[c.variant%len(shapes)]
	color := vertical(0, c.h, k.lighter(0.25), k, k.darker(0.25))
	if c.variant >= len(shapes) {
		color = black
	}
	c.fill(shapes[c.variant%len(shapes)].placed(point{c.w / 2, c.h / 2}, c.unit*0.4, 0), color)
}
