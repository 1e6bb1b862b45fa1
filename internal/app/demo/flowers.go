package demo

import "math"

// garden is a background that is out of focus.
func (c *canvas) garden(dark, light ink) {
	n := c.noise()
	c.band(0, c.h, newHaze(c.w, c.h, func(x, y float64) ink {
		return dark.mix(light, clamp(0.75-0.55*y/c.h+0.5*n.fractal(2.5*x/c.unit, 2.5*y/c.unit, 2)))
	}))
	for range 14 {
		at, radius, k := c.somewhere(0, 0, 1, 0.8), c.unit*c.between(0.03, 0.08), light.lighter(0.5).faded(c.between(0.08, 0.22))
		c.fill(disc(at, radius), radial(at, radius, radius, k, k, k, k, k, k.faded(0)))
	}
}

func (c *canvas) stem(head point, width float64, green ink) {
	foot := point{head.x + c.unit*c.between(-0.08, 0.08), c.h + 5}
	c.fill(arc(foot, point{foot.x, (foot.y + head.y) / 2}, head).ribbon(width*1.2, width), green)
	for _, side := range []float64{-1, 1} {
		tip := point{foot.x + side*width*c.between(5, 12), lerp(foot.y, head.y, c.between(0.4, 0.7))}
		c.fill(arc(foot, point{foot.x + side*width, tip.y + width*6}, tip).ribbon(width, 3*width, 3.4*width, 2.4*width, 0), green.darker(c.between(0, 0.4)))
	}
}

func bloom(c *canvas) {
	// The petals' base and tip, the heart, and the background's shade and light.
	p := c.palette(
		[]uint32{0xf59300, 0xffdc2e, 0x4a2408, 0x1c5fb8, 0x8fd0f5}, []uint32{0xc2185b, 0xff9ec7, 0xf7c325, 0x0d2e1c, 0x5b9440},
		[]uint32{0xd5dbe0, 0xffffff, 0xf5b012, 0x14401e, 0x7fb548}, []uint32{0x8f0a14, 0xf5352c, 0x2a1012, 0x10260f, 0x5c8a35},
		[]uint32{0x4a1a9e, 0xb98af5, 0xf7c325, 0x14202e, 0x4f7a6a}, []uint32{0xe03c00, 0xffa32e, 0x6b2a0a, 0x06333a, 0x2a8f8a},
		[]uint32{0x1536b8, 0x7db4ff, 0xf9dd6b, 0x1a2e14, 0x8aa850}, []uint32{0xf0705e, 0xffd9c4, 0xe09a2a, 0xcfa5a8, 0xfdf0e8},
		[]uint32{0x8a0f6b, 0xf04fc0, 0xffd84a, 0x0a0a12, 0x2c2440}, []uint32{0xf2b705, 0xfff07a, 0xd9730d, 0x1a3d14, 0x6aa838})
	c.garden(p[3], p[4])
	petals, rings, plump := 13+c.random.IntN(8), 2, c.between(0.13, 0.18)
	switch c.variant % 3 {
	case 1:
		petals, rings, plump = 6+c.random.IntN(3), 1+c.random.IntN(2), c.between(0.32, 0.4)
	case 2:
		petals, rings, plump = 13, 6, 0.23
	}
	heads := []point{c.somewhere(0.42, 0.42, 0.58, 0.52)}
	sizes := []float64{c.between(0.36, 0.47)}
	if c.chance(0.45) {
		heads = []point{c.somewhere(0.7, 0.18, 0.85, 0.3), c.somewhere(0.72, 0.7, 0.85, 0.8), c.somewhere(0.3, 0.38, 0.4, 0.55)}
		sizes = []float64{0.17, 0.21, 0.3}
	}
	for _, head := range heads {
		c.stem(head, c.unit*0.02, hex(0x3f7d2c))
	}
	for i, head := range heads {
		size := c.unit * sizes[i]
		for ring := range rings {
			radius := size * (1 - 0.125*float64(ring))
			if ring > 0 && rings > 2 {
				c.fill(disc(head, radius*1.1), radial(head, radius*1.1, radius*1.1, p[0], p[0], p[0], p[0].darker(0.2), p[0].darker(0.2).faded(0.8), p[0].faded(0)))
			}
			c.petalRing(head, radius, petals, plump, p[0], p[1].mix(p[0], 0.25*float64(rings-1-ring)/float64(rings)))
		}
		c.seeds(head, size*(0.27-0.025*float64(rings)), p[2])
	}
}

func (c *canvas) petalRing(center point, radius float64, count int, plump float64, base, tip ink) {
	petal := shape{{0.02, 0}, {plump * 0.8, -0.35}, {plump * 1.15, -0.75}, {plump * 0.35, -1.02}}.mirrored().rounded()
	vein := shape{{0, -0.1}, {0.012, -0.45}, {0, -0.88}, {-0.012, -0.45}}
	color, start := radial(center, radius, radius, base.darker(0.3), base, base.mix(tip, 0.7), tip), c.between(0, math.Pi)
	for i := range count {
		angle, length := start+2*math.Pi*(float64(i)+c.between(-0.12, 0.12))/float64(count), radius*c.between(0.93, 1.03)
		c.fill(petal.placed(center, length*1.015, angle+0.025), base.darker(0.6).faded(0.25))
		c.fill(petal.placed(center, length, angle), color)
		for _, offset := range []float64{-0.45, 0, 0.45} {
			c.fill(vein.placed(center, length, angle+offset*plump), base.faded(0.22))
		}
	}
}

// seeds follow the golden angle, as a sunflower's do.
func (c *canvas) seeds(center point, radius float64, k ink) {
	c.glow(center, radius*1.7, radius*1.7, k.darker(0.8))
	c.fill(disc(center, radius), k.darker(0.45))
	for i := range 160 {
		out := math.Sqrt(float64(i) / 160)
		offset := point{out, 0}.rotated(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		c.fill(disc(center.plus(offset.times(radius)), radius*lerp(0.045, 0.075, out)), k.lighter(clamp(0.1-0.15*(offset.x+offset.y))))
	}
}

func tulips(c *canvas) {
	p := c.palette(
		[]uint32{0xe81e2a, 0xf0452e, 0xbfe3f7, 0x4aa0e8}, []uint32{0xffd21f, 0xffb81c, 0x2f6a2a, 0xcfe8a0},
		[]uint32{0xf772a8, 0xffd0e0, 0xbcd6b0, 0xfff3ee}, []uint32{0x8a3fd0, 0xc79af2, 0x27502e, 0xb5d9b0},
		[]uint32{0xff7a1a, 0xffc233, 0x7a5a20, 0xffe9b0}, []uint32{0xfffaf0, 0xf7f0d8, 0x0d2a1e, 0x3f7a58},
		[]uint32{0xe8283c, 0xffd21f, 0xdff2fb, 0x6ab8f0})
	c.garden(p[2], p[3])
	c.band(c.h*0.5, c.h, vertical(c.h*0.5, c.h*0.85, hex(0x4a9438).faded(0), hex(0x1f5a26)))
	petal := shape{{0.3, 0.05}, {0.5, -0.4}, {0.3, -0.95}, {0.03, -1.2}}.mirrored().rounded()
	for row, fog := range []float64{0.45, 0.2, 0} {
		size := c.unit * (0.085 + 0.045*float64(row))
		for x := size * c.between(0, 0.8); x < c.w+size/2; x += size * c.between(0.9, 1.5) {
			head, tilt := point{x, c.h * (0.36 + 0.16*float64(row) + c.between(-0.1, 0.1))}, c.between(-0.2, 0.2)
			c.stem(head, size*0.085, hex(0x4a9438).mix(p[2], fog))
			k := c.oneOf(p[:2]).lighter(0.7 * fog)
			for i, lean := range []float64{0, -0.2, 0.2} {
				shade := []float64{0.35, 0.12, 0}[i]
				c.fill(petal.placed(head, size*(0.92+shade/4), tilt+lean),
					linear(head.plus(point{size / 4, 0}), head.minus(point{size / 4, size}), k.darker(shade+0.25), k.darker(shade), k.darker(shade).lighter(0.25-0.7*shade)))
			}
		}
	}
}
