package demo

import "math"

func sailing(c *canvas) {
	// The zenith, the horizon, far water and near water.
	p := c.palette(
		[]uint32{0x2a7fdc, 0xdaf0fb, 0x1565b0, 0x0a3470}, []uint32{0x49b4e8, 0xeafaf8, 0x0e86ad, 0x2fd0c5},
		[]uint32{0x6b7f94, 0xdde3e2, 0x4d7480, 0x1c3d49}, []uint32{0x9db9ea, 0xffe4d6, 0x7fa9cc, 0x2f6f9c})
	horizon := c.h * c.between(0.42, 0.66)
	c.sky(horizon, p[0], p[1])
	c.clouds(horizon, c.between(0.5, 0.95), white, p[0].lighter(0.65))
	island, n := c.w*c.between(0, 1), c.noise()
	c.ground(func(x float64) float64 {
		return horizon - c.unit*(0.06+0.04*n.fractal(x/60, 0, 4))*smoothstep(c.unit*0.5, 0, math.Abs(x-island))
	}, horizon, p[2].mix(p[1], 0.5))
	c.band(horizon, c.h, vertical(horizon, c.h, p[2].mix(p[1], 0.2), p[2].mix(p[3], 0.4), p[3]))
	for range 700 {
		depth := math.Pow(c.between(0.08, 1), 2)
		k := c.oneOf([]ink{p[1].faded(0.25), p[3].darker(0.5).faded(0.22)})
		c.fill(ellipse(point{c.between(0, c.w), lerp(horizon+1, c.h, depth)}, c.unit*c.between(0.01, 0.03+0.08*depth), 0.4+1.8*depth), k)
	}
	sails := inks(0xffffff, 0xe63946, 0xffc02e, 0xff7a3c)
	for i, depth := range []float64{0.06, 0.16, 0.5} {
		x := math.Mod(0.37*float64(i)+0.23*float64(c.variant), 0.76) + 0.12
		c.boat(point{c.w * x, lerp(horizon, c.h, depth)}, c.unit*(0.04+depth*c.between(0.5, 0.7)), c.oneOf(sails))
	}
}

func (c *canvas) boat(at point, size float64, jib ink) {
	heel := c.between(-0.08, 0.04)
	part := func(s shape, p paint) { c.fill(s.placed(at, size, heel), p) }
	c.glow(at.plus(point{0, size * 0.1}), size*0.5, size*0.22, white.faded(0.35))
	part(box(-0.007, -1.04, 0.007, -0.05), hex(0x4a4038))
	part(append(arc(point{-0.015, -1}, point{-0.3, -0.6}, point{-0.4, -0.15}), point{-0.015, -0.14}),
		linear(at, at.minus(point{size * 0.4, 0}), hex(0xe2e6ec), white))
	part(append(arc(point{0.015, -0.92}, point{0.4, -0.55}, point{0.42, -0.12}), arc(point{0.42, -0.12}, point{0.2, -0.2}, point{0.05, -0.13})...), jib)
	part(shape{{-0.42, -0.085}, {0.5, -0.1}, {0.36, 0.02}, {-0.37, 0.02}}, hex(0x16233f))
	part(shape{{-0.42, -0.085}, {0.5, -0.1}, {0.46, -0.065}, {-0.41, -0.055}}, white)
}

// beach is seen from above.
func beach(c *canvas) {
	// Deep water, shallow water and sand.
	p := c.palette(
		[]uint32{0x045d85, 0x2cc9c4, 0xf3dfb6}, []uint32{0x0a3f8f, 0x3fb4e6, 0xf6ead2},
		[]uint32{0x05564f, 0x3fc79f, 0xe9c58c}, []uint32{0x0b7f9e, 0x74dfd6, 0xf7cbbd})
	base, slope, n := c.h*c.between(0.55, 0.7), c.between(-0.3, 0.3), c.noise()
	shore := func(x float64) float64 { return base + slope*(x-c.w/2) + c.unit*0.06*n.fractal(3*x/c.unit, 0, 2) }
	c.band(0, c.h, newHaze(c.w, c.h, func(x, y float64) ink {
		out := (shore(x) - y) / c.unit
		if out < 0 {
			return p[2].darker(0.2 * smoothstep(-0.1, -0.01, out))
		}
		swirl := n.fractal(11*x/c.unit, 16*y/c.unit, 3)
		water := blend([]ink{p[2].mix(p[1], 0.4), p[1], p[1].mix(p[0], 0.5), p[1].mix(p[0], 0.8), p[0]}, 1.7*out+0.07*swirl)
		return water.lighter(0.75 * smoothstep(0.16, 0, math.Abs(swirl)) * smoothstep(0.24, 0, out))
	}))
	for wave, strength := range []float64{0.95, 0.6} {
		foam := c.noise()
		line := c.contour(func(x float64) float64 { return shore(x) - float64(wave)*c.unit*(0.13+0.05*foam.fractal(x/70, 3, 3)) })
		widths := make([]float64, 90)
		for i := range widths {
			widths[i] = c.unit * 0.022 * strength * max(0, strength+foam.fractal(float64(i)/6, 0, 3))
		}
		c.fill(line.ribbon(widths...), white.faded(strength))
	}
	cloth := inks(0xef476f, 0xffb703, 0xf4622e, 0x2468c8)
	for x := c.unit * c.between(0.1, 0.3); x < c.w; x += c.unit * c.between(0.16, 0.4) {
		at, size, k, turn := point{x, shore(x) + c.unit*c.between(0.15, 0.28)}, c.unit*0.05, c.oneOf(cloth), c.between(-0.5, 0.5)
		c.fill(box(-1.7, -0.3, -0.9, 1.3).placed(at, size, turn), c.oneOf(cloth).lighter(0.2))
		c.fill(disc(at.plus(point{0.45, 0.4}.times(size)), size*0.95), p[2].darker(0.7).faded(0.35))
		for i := range 10 {
			c.fill(shape{{}, {1, 0}, point{1, 0}.rotated(math.Pi / 4.9)}.placed(at, size, turn+float64(i)*math.Pi/5), k.lighter(float64(i%2)))
		}
	}
}
