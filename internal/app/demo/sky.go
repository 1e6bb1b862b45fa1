package demo

import "math"

func (c *canvas) sky(horizon float64, stops ...ink) { c.band(0, c.h, vertical(0, horizon, stops...)) }

func (c *canvas) sun(at point, radius float64, k ink) {
	c.glow(at, radius*7, radius*6, k.faded(0.8))
	c.fill(disc(at, radius), k.lighter(0.75))
}

// clouds lie on a plane overhead, so they flatten toward the horizon. Cover runs from 0 to 1.
func (c *canvas) clouds(horizon, cover float64, lit, shaded ink) {
	n, threshold := c.noise(), lerp(0.35, -0.15, cover)
	c.band(0, horizon, newHaze(c.w, horizon, func(x, y float64) ink {
		distance := 1 / (1.35 - y/horizon)
		density := n.fractal(2.2*(x-c.w/2)/c.unit*distance, 4.5*distance, 4) - threshold
		return lit.mix(shaded, smoothstep(0.15, 0.7, density)).faded(0.85 * smoothstep(0, 0.4, density) * smoothstep(1, 0.75, y/horizon))
	}))
}

func (c *canvas) stars(horizon float64) {
	for range int(c.w * horizon / 500) {
		at, size := point{c.between(0, c.w), c.between(0, horizon)}, math.Pow(c.between(0, 1), 6)
		c.fill(disc(at, 0.55+size), white.faded(c.between(0.4, 1)*(1-0.8*at.y/horizon)))
	}
}

func (c *canvas) birds(k ink) {
	flock := c.somewhere(0.2, 0.14, 0.8, 0.3)
	for range 3 + c.random.IntN(4) {
		at := flock.plus(point{c.between(-0.2, 0.2), c.between(-0.08, 0.08)}.times(c.unit))
		size, tilt, lift := c.unit*c.between(0.012, 0.024), c.between(-0.3, 0.3), c.between(-0.6, -0.1)
		for _, side := range []float64{-1, 1} {
			c.fill(arc(point{}, point{0.4 * side, -0.55}, point{side, lift}).ribbon(0.2, 0.16, 0).placed(at, size, tilt), k)
		}
	}
}

// glitter is the path that a low light lays on water.
func (c *canvas) glitter(x, horizon float64, k ink) {
	for range 170 {
		depth := math.Pow(c.between(0.03, 1), 1.6)
		at := point{x + c.random.NormFloat64()*c.unit*(0.02+0.07*depth), lerp(horizon+1, c.h, depth)}
		c.fill(ellipse(at, c.unit*c.between(0.01, 0.03+0.05*depth), 0.4+depth), k.faded(c.between(0.2, 0.8)))
	}
}

func moonlight(c *canvas) {
	p := c.palette(
		[]uint32{0x050a24, 0x14286b, 0x4a78b8}, []uint32{0x0d0826, 0x35206e, 0xb0609e},
		[]uint32{0x03121c, 0x0a3a52, 0x3c98a0}, []uint32{0x07091a, 0x1e2452, 0xc98a6a})
	horizon, moon, light := c.h*c.between(0.66, 0.76), c.somewhere(0.2, 0.18, 0.8, 0.34), hex(0xfff4d6)
	c.sky(horizon, p[0], p[0].mix(p[1], 0.6), p[1], p[2])
	c.stars(horizon)
	radius := c.unit * c.between(0.05, 0.11)
	c.glow(moon, radius*5, radius*5, p[2].lighter(0.5).faded(0.7))
	craters := c.noise()
	c.fill(disc(moon, radius), newHaze(c.w, moon.y+radius+1, func(x, y float64) ink {
		return light.mix(p[2], 0.3*smoothstep(0, 0.6, craters.fractal(2*x/radius, 2*y/radius, 2)))
	}))
	c.ranges(horizon-0.15*c.h, horizon, 3, p[1].mix(p[2], 0.3), p[0].mix(p[1], 0.8), p[2])
	if c.chance(0.6) {
		c.reflect(horizon, p[0])
		c.glitter(moon.x, horizon, light.faded(0.6))
	} else {
		c.woodedHill(horizon-c.unit*0.06, 0.1, p[0].mix(p[1], 0.6))
		c.woodedHill(c.h*0.9, 0.14, p[0].mix(p[1], 0.3))
	}
	c.bank(p[0].darker(0.6))
}

func aurora(c *canvas) {
	p := c.palette(
		[]uint32{0x3dffa2, 0x1a8fb0}, []uint32{0x52f5d0, 0x8a3fe0}, []uint32{0xff6ec0, 0x5a3ad8}, []uint32{0x9dff6a, 0xc03a9a})
	horizon, night := c.h*c.between(0.7, 0.8), hex(0x040b1e)
	c.sky(horizon, night, hex(0x0a1f3d), hex(0x123f55).mix(p[0], 0.2))
	c.stars(horizon)
	for _, height := range []float64{0.45, 0.7} {
		n, slope := c.noise(), c.between(-0.3, 0.3)
		c.band(0, horizon, newHaze(c.w, horizon, func(x, y float64) ink {
			u := x / c.unit
			above := height + slope*(x/c.w-0.5) + 0.2*n.at(2.4*u, 0) - y/horizon
			rays := 0.7 + 0.3*n.at(26*(u+above*slope), 9)
			return p[0].mix(p[1], smoothstep(0, 0.3, above)).faded(rays * smoothstep(-0.05, 0.02, above) * math.Exp(-4.5*max(0, above)))
		}))
	}
	c.ranges(horizon-0.12*c.h, horizon, 2, hex(0x1d3d5c), night, hex(0x123f55))
	c.reflect(horizon, night)
	c.bank(night.darker(0.5))
}

func balloons(c *canvas) {
	p := c.palette([]uint32{0x2f7fd6, 0x8cc8f2, 0xf6f0e0}, []uint32{0x7f9fe0, 0xf5c6cf, 0xffe6bd}, []uint32{0x2aa5b8, 0xa5e0dc, 0xfff3cf})
	c.sky(c.h*0.9, p...)
	c.clouds(c.h*0.9, 0.6, white, p[1].lighter(0.5))
	c.ranges(c.h*0.86, c.h, 2, p[0].mix(p[2], 0.6), p[0].darker(0.3), p[2])
	cloth := inks(0xe63946, 0xffb703, 0xfb6f24, 0x1d4e9e, 0x0fa38f, 0xe0479e, 0x7b3fc4)
	for i, size := range []float64{0.035, 0.05, 0.085, 0.19} {
		x := math.Abs(float64(c.variant%2) - []float64{0.55, 0.1, 0.82, 0.36}[i])
		at, stripes := c.somewhere(x-0.04, 0.25, x+0.04, 0.55), []ink{c.oneOf(cloth), c.oneOf(cloth).lighter(float64(c.variant % 2))}
		size *= c.unit
		c.fill(shape{{-0.2, 1.25}, {-0.1, 1.55}, {0.1, 1.55}, {0.2, 1.25}}.ribbon(0.02).placed(at, size, 0), hex(0x4a3020))
		c.fill(box(-0.12, 1.5, 0.12, 1.7).placed(at, size, 0), hex(0x7a4a28))
		for gore, w := range []float64{1, 0.88, 0.66, 0.41, 0.14} {
			k := stripes[gore%2]
			envelope := shape{{0.55 * w, -1.05}, {1.12 * w, -0.4}, {0.95 * w, 0.45}, {0.22 * w, 1.2}, {0.2 * w, 1.3}}.mirrored().rounded()
			c.fill(envelope.placed(at, size, 0), radial(at.minus(point{0.4, 0.5}.times(size)), 1.8*size, 1.9*size, k.lighter(0.25), k, k.darker(0.5)))
		}
	}
}
