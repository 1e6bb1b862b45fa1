package demo

import (
	"math"
	"slices"
)

// ranges draws mountains behind each other, with mist at the foot of each.
func (c *canvas) ranges(top, bottom float64, count int, far, near, mist ink) {
	for i := range count {
		t := float64(i) / float64(count-1)
		n, base, rise := c.noise(), lerp(top, bottom, 0.8*t), c.unit*lerp(0.2, 0.08, t)
		k := far.mix(near, t)
		c.ground(func(x float64) float64 {
			u := x / c.unit
			return base - rise*(0.6-1.1*math.Abs(n.at(1.7*u, 0.5))+0.45*n.fractal(5*u, 4, 5))
		}, min(bottom, base+c.unit*0.4), vertical(base-rise/2, base+c.unit*0.2, k, k.mix(mist, lerp(0.75, 0.3, t))))
	}
}

func (c *canvas) pine(foot point, height float64, k ink) {
	tiers := min(16, 4+int(height/9))
	outline := make(shape, 4*tiers+5)
	outline[0] = point{0, -1}
	for i := range tiers + 1 {
		for _, side := range []float64{1, -1} {
			t := float64(i+1) / float64(tiers)
			reach, y := side*0.2*t*c.between(0.75, 1.15), -1+0.9*t
			tip, notch := point{reach, y + c.between(0, 0.02)}, point{reach * 0.4, y - 0.01}
			if i == tiers {
				tip, notch = point{side * 0.015, -0.1}, point{side * 0.015, 0.1}
			}
			if side > 0 {
				outline[1+2*i], outline[2+2*i] = tip, notch
			} else {
				outline[len(outline)-1-2*i], outline[len(outline)-2-2*i] = tip, notch
			}
		}
	}
	c.fill(outline.placed(foot, height, 0), k)
}

// hill is a gentle contour around a height.
func (c *canvas) hill(base, rise float64) func(x float64) float64 {
	phase, rate, tilt := c.between(0, 2*math.Pi), c.between(2, 4), c.between(-1, 1)
	return func(x float64) float64 { return base + rise*c.unit*(math.Sin(rate*x/c.unit+phase)+tilt*(2*x/c.w-1)) }
}

func (c *canvas) woodedHill(base, treeSize float64, k ink) {
	y, stands := c.hill(base, 0.03), c.noise()
	c.ground(y, c.h, k)
	for x := 0.0; x < c.w; x += c.unit * treeSize * c.between(0.08, 0.3) {
		c.pine(point{x, y(x) + c.unit*treeSize*0.15}, c.unit*treeSize*(c.between(0.7, 1.1)+0.35*stands.at(4*x/c.unit, 0)), k)
	}
}

// bank is a dark foreground with tall pines in one corner.
func (c *canvas) bank(k ink) {
	edge := c.w * float64(c.random.IntN(2))
	y := func(x float64) float64 { return c.h - c.unit*0.11*smoothstep(0.75*c.unit, 0, math.Abs(x-edge)) }
	c.ground(y, c.h, k)
	for i := range 7 {
		x := math.Abs(edge - c.unit*0.055*(float64(i)+c.between(0, 0.8)))
		c.pine(point{x, y(x)}, c.unit*c.between(0.6, 1)*(0.5-0.055*float64(i)), k)
	}
}

// mountainLight is the zenith, the horizon, the far range and the near one.
func (c *canvas) mountainLight() []ink {
	return c.palette(
		[]uint32{0x4f9be0, 0xe3f2fb, 0x86aedb, 0x10304f}, []uint32{0xf08f7a, 0xffe3b8, 0xdc7f86, 0x3d1740},
		[]uint32{0x6cc2bd, 0xf6f4d6, 0x74b5a6, 0x0b3a3d}, []uint32{0x7a6bd0, 0xffd0d8, 0xa583cf, 0x241652},
		[]uint32{0xf5a53c, 0xfff0bd, 0xeb9a4a, 0x5a1c14}, []uint32{0xa9d3d8, 0xf4f8e0, 0x92bd8e, 0x123a22},
		[]uint32{0x27509e, 0xffc9a8, 0x6a76b8, 0x111a3f}, []uint32{0xf2a6c2, 0xfff0ec, 0xdf93b6, 0x58285c})
}

func mountains(c *canvas) {
	p, top := c.mountainLight(), c.h*c.between(0.4, 0.52)
	c.sky(top, p[0], p[1])
	c.sun(point{c.w * c.between(0.2, 0.8), top * c.between(0.45, 0.7)}, c.unit*c.between(0.035, 0.07), p[1])
	c.clouds(top, c.between(0.1, 0.6), p[1].lighter(0.4), p[1])
	c.ranges(top, c.h, 5, p[2], p[2].mix(p[3], 0.8), p[1])
	if c.chance(0.5) {
		c.birds(p[3].faded(0.8))
	}
	c.woodedHill(c.h*0.96, c.between(0.1, 0.17), p[3])
}

func lake(c *canvas) {
	p, shore := c.mountainLight(), c.h*c.between(0.58, 0.68)
	c.sky(shore*0.8, p[0].darker(0.15), p[0].mix(p[1], 0.4), p[1])
	c.clouds(shore, c.between(0.4, 0.8), p[1].lighter(0.6), p[1].mix(p[2], 0.4))
	for i := range 4 {
		c.peak(point{c.w * (float64(i*3%4) + c.between(0.2, 0.8)) / 4, shore * c.between(0.32, 0.62)}, shore, p[2].mix(p[3], 0.2), p[1])
	}
	c.woodedHill(shore-c.unit*0.02, 0.06, p[2].mix(p[3], 0.8))
	c.reflect(shore, p[0].darker(0.5))
	c.bank(p[3].darker(0.3))
}

// peak is one snowy mountain, lit from the left.
func (c *canvas) peak(top point, base float64, rock, light ink) {
	n, height := c.noise(), base-top.y
	edge := func(slope, roughness, row float64) shape {
		return trace(40, func(t float64) point {
			return point{top.x + height*(slope*t*(0.7+0.5*t)+roughness*min(1, 5*t)*n.fractal(6*t, row, 3)), top.y + height*t}
		})
	}
	left, right, spine := edge(-1.2, 0.12, 0), edge(1.2, 0.12, 5), edge(0.1, 0.2, 10)
	slices.Reverse(right)
	snow := func(snow, rock ink) paint {
		return newHaze(c.w, base+1, func(x, y float64) ink {
			depth := (y - top.y) / height
			if depth < -0.1 || math.Abs(x-top.x) > 1.6*height*depth+20 {
				return snow
			}
			line := depth + 0.2*n.fractal(14*x/height, 5*depth, 2)
			return snow.mix(rock, smoothstep(0.33, 0.41, line)).mix(light, 0.45*smoothstep(0.5, 1.1, depth))
		})
	}
	c.fill(append(left, right...), snow(light.lighter(0.7), rock))
	c.fill(append(spine, right...), vertical(top.y, base, rock.darker(0.5).faded(0.45), rock.darker(0.5).faded(0.3)))
}

func fields(c *canvas) {
	crop := c.palette([]uint32{0x62b03c, 0x2f7d32}, []uint32{0xf7d21e, 0x7da32a}, []uint32{0x9468d6, 0x3f3a78},
		[]uint32{0xe0322e, 0x3f7a2e}, []uint32{0xe8b658, 0xb07a2a}, []uint32{0xf27fb2, 0x4c8a44})
	horizon, mist := c.h*c.between(0.4, 0.56), hex(0xe9f4f4)
	c.sky(horizon, hex(0x2b7bd8).lighter(c.between(0, 0.3)), hex(0x7dbdf0), mist)
	c.clouds(horizon, c.between(0.4, 0.8), white, hex(0xd9e4f2))
	var y func(float64) float64
	for i, k := range []ink{hex(0x9cc2c8), hex(0x8dbb78), hex(0x6aa844).mix(crop[0], 0.15), crop[1]} {
		base := horizon + c.h*0.05*float64(i)
		y = c.hill(base, 0.025)
		for range i * 2 {
			x := c.between(0, c.w)
			c.tree(point{x, y(x) + 2}, c.unit*c.between(0.02, 0.04)*float64(i), hex(0x2c6a34).mix(mist, 0.45-0.15*float64(i)))
		}
		c.ground(y, c.h, vertical(base-20, c.h, k.lighter(0.15), k.darker(0.45)))
	}
	vanishing := c.w * c.between(0.2, 0.8)
	rows := vertical(y(vanishing), c.h, crop[0].lighter(0.3), crop[0], crop[0].darker(0.25))
	at := func(row, depth float64) point {
		x := vanishing + row*c.unit*(0.028+0.2*depth*depth+0.08*depth)
		return point{x, lerp(y(x), c.h+2, depth)}
	}
	for row := -26.0; row <= 26; row++ {
		c.fill(append(trace(10, func(t float64) point { return at(row, t) }), trace(10, func(t float64) point { return at(row+0.76, 1-t) })...), rows)
	}
	for range 2200 {
		depth := c.between(0.1, 1)
		c.fill(disc(at(float64(c.random.IntN(17)-8)+c.between(0, 0.76), depth), c.unit*0.011*depth*c.between(0.5, 1)),
			blend([]ink{crop[0].darker(0.3), crop[0], crop[0].lighter(0.4)}, c.between(0, 1)))
	}
}

func (c *canvas) tree(foot point, height float64, leaves ink) {
	c.fill(box(-0.035, -0.4, 0.035, 0.05).placed(foot, height, 0), leaves.darker(0.7))
	crown := linear(foot.plus(point{-0.3 * height, -height}), foot, leaves.lighter(0.2), leaves.darker(0.5))
	for range 9 {
		c.fill(disc(point{c.between(-0.25, 0.25), c.between(-0.78, -0.4)}.times(height).plus(foot), height*0.22), crown)
	}
}

func dunes(c *canvas) {
	p := c.palette(
		[]uint32{0x1f6fc4, 0xcfe6f0, 0xf0a24e, 0x8f3f22}, []uint32{0xe9a98a, 0xffecc9, 0xe58a55, 0x6e2f35},
		[]uint32{0x4aa7b5, 0xf4eeda, 0xeed0a0, 0xa5764e}, []uint32{0x43398a, 0xf7b0a0, 0xd9765e, 0x4a2450})
	horizon := c.h * c.between(0.3, 0.48)
	c.sky(horizon*1.1, p[0], p[1])
	c.sun(point{c.w * c.between(0.1, 0.4), horizon * c.between(0.35, 0.7)}, c.unit*0.035, p[1])
	c.band(horizon*1.1, c.h, p[2].mix(p[1], 0.5))
	for i := range 7 {
		t := float64(i) / 6
		size := c.unit * lerp(0.35, 0.9, t)
		top := point{c.w * math.Mod(0.2*float64(c.variant)+0.38*float64(i)+c.between(0, 0.15), 1), lerp(horizon, c.h*0.8, t*t*0.5+t*0.5)}
		sun, shade := p[2].mix(p[1], 0.4*(1-t)), p[3].mix(p[1], 0.4*(1-t))
		y := func(x float64) float64 { return top.y + size*0.34*(1-math.Exp(-1.3*math.Abs(x-top.x)/size)) }
		c.ground(y, c.h, vertical(top.y, top.y+size/2, sun.lighter(0.18), sun, sun.mix(shade, 0.35)))
		bend := c.between(0.1, 0.2)
		crest := trace(40, func(t float64) point { return top.plus(point{bend*math.Sin(7*t)*(0.4+t) + 0.2*t, 0.6 * t}.times(size)) })
		slope := trace(60, func(t float64) point { return point{lerp(c.w, top.x, t), y(lerp(c.w, top.x, t)) - 0.5} })
		c.fill(slices.Concat(crest, shape{{c.w, top.y + 0.6*size}}, slope), vertical(top.y, top.y+0.6*size, shade, shade.faded(0.7), shade.faded(0)))
	}
}

func forest(c *canvas) {
	// The mist, the trunks and two kinds of leaves.
	p := c.palette(
		[]uint32{0xf0f7c8, 0x12301c, 0x3f8f35, 0x9ccb3c}, []uint32{0xffe6b0, 0x3a170e, 0xd9480f, 0xf7a21b},
		[]uint32{0xcdeeea, 0x08262e, 0x14666a, 0x46a596}, []uint32{0xfdeef0, 0x40202e, 0xe9799f, 0xfbc0d2},
		[]uint32{0xfff6cf, 0x33260f, 0xd9a011, 0xf8d93c}, []uint32{0xf6d9c4, 0x260c10, 0xa5161f, 0xe8442e})
	c.sky(c.h, p[0].mix(p[2], 0.45), p[0].mix(p[3], 0.15), p[0], p[0].mix(p[2], 0.3))
	for layer := range 4 {
		near := float64(layer+1) / 4
		base, fog := c.h*lerp(0.66, 0.93, near), 0.95*(1-near)
		wood := p[1].mix(p[2], 0.5*fog).mix(p[0], fog)
		for x := c.unit * c.between(0, 0.2); x < c.w; x += c.unit * c.between(0.3, 1.2) * (0.1 + 0.5*near*near) {
			width, lean := c.unit*0.06*near*near*c.between(0.6, 1)+3, c.unit*c.between(-0.05, 0.05)
			trunk := arc(point{x, base + c.unit*0.05}, point{x - lean, c.h / 2}, point{x + lean, -5})
			c.fill(trunk.ribbon(1.5*width, width, 0.9*width, 0.8*width, 0.7*width, 0.6*width), wood)
			for _, side := range []float64{-1, 1} {
				fork, reach := trunk[7+c.random.IntN(6)], side*c.unit*0.2*near
				c.fill(arc(fork, fork.plus(point{reach * 0.8, -c.h * 0.1}), fork.plus(point{reach, -c.h * 0.35})).ribbon(0.4*width, 0), wood)
			}
		}
		floor, canopy := c.hill(base, 0.012), c.noise()
		c.ground(floor, c.h, vertical(base, c.h, p[2].darker(0.35*near).mix(p[0], fog), p[2].darker(0.6)))
		for i := range 800 {
			x := c.between(0, c.w)
			y := c.h * (0.42 - 0.2*near + 0.16*canopy.at(5*x/c.unit, 0)) * (1 - math.Sqrt(c.between(0, 1))) * 1.3
			if i%5 == 0 {
				y = floor(x) + c.between(0, 0.12*c.h)
			}
			leaf := shape{{-1, 0}, {-0.4, -0.5}, {0.3, -0.5}, {1.2, 0}, {0.3, 0.5}, {-0.4, 0.5}}
			c.fill(leaf.placed(point{x, y}, c.unit*c.between(0.01, 0.02), c.between(-1, 1)), p[2].mix(p[3], c.between(0, 1)).mix(p[0], 0.8*fog))
		}
	}
	c.glow(c.somewhere(0.3, 0.4, 0.7, 0.5), c.unit*0.6, c.unit*0.6, p[0].faded(0.55))
}
