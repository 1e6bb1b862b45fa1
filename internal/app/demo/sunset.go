package demo

import "math"

// dusk paints an evening sky. It returns the sky's colors from the zenith down, and the sun's place.
func (c *canvas) dusk(horizon float64) (p []ink, sun point) {
	p = c.palette(
		[]uint32{0x2d1b69, 0xb83280, 0xff7a45, 0xffd36b}, []uint32{0x6e1423, 0xd62f1f, 0xfb7a1e, 0xffcf4a},
		[]uint32{0x14466b, 0x5f8fa3, 0xf9a26c, 0xffdf94}, []uint32{0x5a4fcf, 0xd973c4, 0xff9eaa, 0xffe0b0},
		[]uint32{0xb8480f, 0xf08a1c, 0xffb833, 0xffec99})
	radius := c.unit * c.between(0.045, 0.1)
	sun = point{c.w * c.between(0.3, 0.7), horizon - c.unit*c.between(0.05, 0.2)}
	c.sky(horizon, p...)
	c.clouds(horizon, c.between(0.4, 0.9), p[2].mix(p[3], 0.3), p[0].mix(p[1], 0.5))
	c.sun(sun, radius, p[3])
	return p, sun
}

func palms(c *canvas) {
	horizon := c.h * c.between(0.62, 0.74)
	p, sun := c.dusk(horizon)
	c.reflect(horizon, p[0].darker(0.3))
	c.glitter(sun.x, horizon, p[3].lighter(0.3))
	dark, edge, inward := p[0].darker(0.95), 0.0, 1.0
	if sun.x < c.w/2 {
		edge, inward = c.w, -1
	}
	c.fill(ellipse(point{edge, c.h * 1.02}, c.unit*0.6, c.unit*0.09), dark)
	for i := range 1 + c.random.IntN(3) {
		foot := point{edge + inward*c.unit*(0.05+0.05*float64(i)), c.h}
		crown := point{foot.x + inward*c.unit*[]float64{0.13, 0.28, -0.08}[i], c.h * (c.between(0.25, 0.33) + 0.17*float64(i))}
		c.palm(foot, crown, c.unit*(0.26-0.04*float64(i)), dark)
	}
}

func (c *canvas) palm(foot, crown point, size float64, k ink) {
	c.fill(arc(foot, point{foot.x, (foot.y + crown.y) / 2}, crown).ribbon(size*0.11, size*0.05), k)
	for i := range 11 {
		reach := point{size * c.between(0.8, 1.1), 0}.rotated(0.35 - (math.Pi+0.7)*float64(i)/10)
		frond := arc(crown, crown.plus(reach.times(0.6)).minus(point{0, size * 0.18}), crown.plus(reach).plus(point{0, size * 0.35}))
		c.fill(frond.ribbon(2.5, 0.5), k)
		for j := 2; j < len(frond); j++ {
			along := frond[j].minus(frond[j-1])
			length := size * 0.2 * math.Sin(float64(j)/6.2)
			for _, side := range []float64{-0.8, 0.8} {
				tip := frond[j].plus(along.rotated(side).times(length / math.Hypot(along.x, along.y))).plus(point{0, length * 0.45})
				c.fill(shape{frond[j-1], tip, frond[j]}, k)
			}
		}
	}
}

func skyline(c *canvas) {
	shore := c.h * c.between(0.66, 0.76)
	p, _ := c.dusk(shore - c.unit*0.1)
	downtown := c.w * c.between(0.2, 0.8)
	for layer, k := range []ink{p[1].mix(p[2], 0.35), p[0].mix(p[1], 0.4).darker(0.3), p[0].darker(0.85)} {
		for x := 0.0; x < c.w; {
			width := math.Round(c.unit * c.between(0.03, 0.07))
			top := shore - c.unit*c.between(0.35, 1)*(0.17+(0.3-0.06*float64(layer))*smoothstep(c.unit*0.5, 0, math.Abs(x-downtown)))
			c.fill(box(x, top, x+width, shore), k)
			if c.chance(0.25) {
				c.fill(shape{{x + width*0.2, top + 1}, {x + width*0.45, top - 8}, {x + width/2, top - 34}, {x + width*0.55, top - 8}, {x + width*0.8, top + 1}}, k)
			}
			for range layer * int(shore-top) / 9 {
				left, y := x+3+4*math.Floor(c.between(0, width-7)/4), math.Floor(top)+4+6*math.Floor(c.between(0, shore-top-8)/6)
				c.fill(box(left, y, left+2, y+3), p[3].faded(c.between(0.3, 1)))
			}
			x += width
		}
	}
	c.reflect(shore, p[0].darker(0.3))
}

func sunsetRidge(c *canvas) {
	horizon := c.h * c.between(0.62, 0.72)
	p, _ := c.dusk(horizon - c.unit*0.05)
	c.birds(p[0].darker(0.7))
	c.ranges(horizon, c.h, 4, p[1].mix(p[2], 0.4), p[0].darker(0.8), p[2].mix(p[1], 0.5))
}
