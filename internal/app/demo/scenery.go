package demo

import "math"

// This file draws the parts that several landscapes share.

// sky fills the whole picture. Its gradient ends at the horizon.
func (c canvas) sky(horizon float64, colors ...ink) {
	c.fill(box(-1, -1, c.width+1, 2), vertical{0, horizon, colors})
}

// sun draws the sun or the moon at a height, and returns its x.
func (c canvas) sun(y float64, light ink) float64 {
	x := c.width * c.between(0.25, 0.75)
	sun := c.at(x, y, c.between(0.04, 0.08))
	sun.at(0, 0, 4.5).glow(light.faded(0.8))
	sun.fill(circle, light.lighter(0.75))
	return x
}

// clouds get flatter toward the horizon.
func (c canvas) clouds(horizon float64, k ink) {
	for range 7 {
		height := c.between(0.15, 0.9)
		cloud := c.stretched(c.anyX(), horizon*(1-height), c.between(0.1, 0.2), 0.045*height)
		for range 4 {
			cloud.at(c.between(-0.8, 0.8), c.between(-0.7, 0.7), 1).glow(k.faded(0.75))
		}
	}
}

func (c canvas) stars(horizon float64) {
	for range int(250 * c.width) {
		size := 0.0013 + 0.002*math.Pow(c.between(0, 1), 6)
		c.at(c.anyX(), c.between(0, horizon), size).fill(circle, white.faded(c.between(0.3, 1)))
	}
}

// ranges draws mountains behind each other, with mist at the foot of each.
func (c canvas) ranges(top, bottom float64, count int, far, near, mist ink) {
	for i := range count {
		nearness := float64(i) / float64(count-1)
		base := lerp(top, bottom, nearness)
		rise := lerp(0.14, 0.06, nearness)
		peaks := c.wave(3, 2)
		rocks := c.wave(14, 4)
		rock := far.mix(near, nearness)
		c.ground(func(x float64) float64 {
			return base + rise*(math.Abs(peaks(x))-0.6+0.18*rocks(x))
		}, vertical{base - rise/2, base + 0.2, gradient{rock, rock.mix(mist, 0.7-0.4*nearness)}})
	}
}

// hill returns a gentle line around a height.
func (c canvas) hill(height, rise float64) func(x float64) float64 {
	wave := c.wave(c.between(2, 4), 2)
	return func(x float64) float64 { return height + rise*wave(x) }
}

var pine = shape{
	{0, -1}, {0.08, -0.75}, {0.03, -0.76}, {0.13, -0.52}, {0.06, -0.54},
	{0.18, -0.3}, {0.09, -0.32}, {0.23, -0.08}, {0.02, -0.1}, {0.02, 0.2},
}.mirrored()

func (c canvas) woodedHill(height, treeSize float64, k ink) {
	line := c.hill(height, 0.03)
	c.ground(line, k)
	for x := 0.0; x < c.width; x += treeSize * c.between(0.1, 0.35) {
		c.at(x, line(x)+0.1*treeSize, treeSize*c.between(0.5, 1.2)).fill(pine, k)
	}
}

// water turns all below the horizon into rippled water that mirrors what is above.
// The horizon must lie in the picture's lower half.
func (c canvas) water(horizon float64, tint ink) {
	row := func(y int) []uint8 { return c.image.Pix[y*c.image.Stride:][:c.image.Stride] }
	ripples := c.wave(7, 3)
	shore := int(horizon * c.scale.y)
	for depth := range c.image.Rect.Dy() - shore {
		shift := 4 * int(ripples(math.Sqrt(float64(depth)))*(1+float64(depth)/22))
		mirrored := row(shore - 1 - depth)
		copy(row(shore+depth), mirrored)
		copy(row(shore + depth)[max(shift, 0):], mirrored[max(-shift, 0):])
	}
	c.band(horizon, 1, tint.faded(0.25), tint.faded(0.65))
}

// glitter scatters flecks of light on water, around x.
func (c canvas) glitter(x, spread, horizon float64, light ink) {
	for range 170 {
		depth := math.Pow(c.between(0.05, 1), 1.6)
		offset := c.random.NormFloat64() * spread * (0.3 + depth)
		length := c.between(0.01, 0.03+0.05*depth)
		fleck := c.stretched(x+offset, lerp(horizon, 1, depth), length, 0.001+0.003*depth)
		fleck.fill(circle, light.faded(c.between(0.2, 0.8)))
	}
}
