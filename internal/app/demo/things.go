package demo

import "math"

// dyes are the bright basic colors, and then the dull ones.
var dyes = []uint32{
	0xd7262e, 0x2460c8, 0xf9ce28, 0x2e9450, 0xf58fb8, 0xf57c1f, 0x7a3fb5, 0x14a3a3,
	0x26272b, 0x7d4e2b, 0x8e9196,
}

func (c canvas) anyDye() ink { return hex(dyes[c.random.IntN(len(dyes)-3)]) }

var balloonPalettes = []palette{
	{0x2f7fd6, 0xf6f0e0, 0x8fb8c8, 0x3f8a4a}, {0x7f9fe0, 0xffd9c4, 0xc9b0d0, 0x5a5aa0},
	{0x1c9aa5, 0xc9eee0, 0x7fc4b8, 0x14666a},
}

var envelope = shape{{0.55, -1.05}, {1.12, -0.4}, {0.95, 0.45}, {0.22, 1.2}, {0.2, 1.3}}.mirrored().rounded()

func balloons(c canvas) {
	zenith, haze, far, near := c.pick(balloonPalettes)
	c.sky(0.9, zenith, haze)
	c.clouds(0.9, white)
	c.ranges(0.84, 0.94, 2, far, near, haze)
	for _, size := range []float64{0.03, 0.05, 0.08, 0.16} {
		balloon := c.at(c.width*c.between(0.2, 0.8), c.between(0.2, 0.55), size)
		balloon.fill(box(-0.12, 1.4, 0.12, 1.6), hex(0x7a4a28))
		stripes := []ink{c.anyDye(), c.anyDye().lighter(float64(c.variant % 2))}
		for i, width := range []float64{1, 0.88, 0.66, 0.41, 0.14} {
			cloth := stripes[i%2]
			shading := vertical{-1, 1.3, gradient{cloth.lighter(0.25), cloth, cloth.darker(0.45)}}
			balloon.stretched(0, 0, width, 1).fill(envelope, shading)
		}
	}
}

var flowerPalettes = []palette{
	{0xf59300, 0xffdc2e, 0x4a2408, 0x3f8fd8}, {0xc2185b, 0xff9ec7, 0xf7c325, 0x35662e},
	{0xd5dbe0, 0xffffff, 0xf5b012, 0x4a8a35}, {0x8f0a14, 0xf5352c, 0x2a1012, 0x3a5c22},
	{0x4a1a9e, 0xb98af5, 0xf7c325, 0x35504c}, {0xe8482a, 0xff9468, 0x6b2a0a, 0x14807f},
	{0x1536b8, 0x7db4ff, 0xf9dd6b, 0x5a7535}, {0xf0705e, 0xffd9c4, 0xe09a2a, 0xeed5d2},
	{0x8a0f6b, 0xf04fc0, 0xffd84a, 0x201a30}, {0xf2b705, 0xfff07a, 0xd9730d, 0x457a28},
}

var petal = shape{{0.02, 0}, {0.17, -0.35}, {0.25, -0.75}, {0.08, -1.02}}.mirrored().rounded()

// flowers draws one large flower, or three smaller ones.
func flowers(c canvas) {
	base, tip, heart, garden := c.pick(flowerPalettes)
	c.sky(1, garden.lighter(0.15), garden, garden.darker(0.6))
	for range 14 {
		blur := c.at(c.anyX(), c.between(0, 0.8), c.between(0.03, 0.08))
		blur.fill(circle, garden.lighter(0.6).faded(c.between(0.05, 0.2)))
	}
	size := min(c.width, 1) * c.between(0.36, 0.46)
	heads := []canvas{c.at(c.width/2, 0.46, size)}
	if c.random.IntN(2) == 0 {
		heads = []canvas{
			c.at(0.76*c.width, 0.24, 0.42*size), c.at(0.78*c.width, 0.74, 0.5*size),
			c.at(0.34*c.width, 0.46, 0.72*size),
		}
	}
	petals := 9 + c.random.IntN(8)
	rings := 1 + c.random.IntN(4)
	for _, head := range heads {
		head.fill(box(-0.03, 0, 0.03, 8), hex(0x3f7d2c))
		for ring := range rings {
			head.at(0, 0, 1-0.16*float64(ring)).petalRing(petals, base, tip)
		}
		head.at(0, 0, 0.2).seeds(heart)
	}
}

func (c canvas) petalRing(count int, base, tip ink) {
	shading := radial(gradient{base.darker(0.3), base, base.mix(tip, 0.7), tip})
	start := c.between(0, math.Pi)
	for i := range count {
		angle := start + 2*math.Pi*float64(i)/float64(count)
		c.at(0, 0, 1.02).fill(petal.rotated(angle+0.025), base.darker(0.6).faded(0.3))
		c.fill(petal.rotated(angle), shading)
	}
}

// seeds follow the golden angle, as a sunflower's do.
func (c canvas) seeds(k ink) {
	const count = 140
	c.fill(circle, k.darker(0.45))
	for i := range count {
		seed := point{math.Sqrt(float64(i) / count), 0}.rotated(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		c.at(seed.x, seed.y, 0.065).fill(circle, k.lighter(0.1-0.1*seed.y))
	}
}

// onWhite shows a product as a shop does, once in each dye. It is drawn between -1 and 1.
func onWhite(draw func(canvas, ink)) func(canvas) {
	return func(c canvas) {
		c.fill(box(0, 0, c.width, 1), white)
		product := c.at(c.width/2, 0.5, min(c.width, 1)*c.between(0.4, 0.45))
		product.stretched(0, 0.8, 0.95, 0.13).glow(black.faded(0.4))
		draw(product, hex(dyes[c.variant]).shifted(c.between(-0.12, 0.12)))
	}
}

// glaze shades a round, shiny body.
func glaze(radius float64, k ink) paint {
	return horizontal(-radius, radius, gradient{k.darker(0.25), k.lighter(0.25), k, k.darker(0.2), k.darker(0.45)})
}

// opening draws the mouth of a vessel.
func (c canvas) opening(y, radius float64, k ink) {
	mouth := c.stretched(0, y, radius, radius/5)
	mouth.fill(circle, k.lighter(0.3))
	mouth.at(0, 0, 0.86).fill(circle, k.darker(0.6))
}

func mug(c canvas, k ink) {
	c = c.at(-0.14, 0, 1)
	c.at(0.55, 0.1, 0.4).fill(circle, k.darker(0.2))
	c.at(0.55, 0.1, 0.26).fill(circle, white)
	body := shape{{0.58, -0.55}, {0.58, -0.55}, {0.58, -0.5}, {0.56, 0.6}, {0.5, 0.84}}
	c.fill(body.mirrored().rounded(), glaze(0.58, k))
	c.opening(-0.54, 0.58, k)
}

func vase(c canvas, k ink) {
	belly := c.between(0.5, 0.75)
	neck := c.between(0.12, 0.22)
	body := shape{{neck, -0.85}, {neck, -0.85}, {neck, -0.35}, {belly, 0}, {belly, 0.45}, {0.28, 0.8}, {0.27, 0.83}}
	c.fill(body.mirrored().rounded(), glaze(belly, k))
	c.opening(-0.84, neck+0.04, k)
}

func shirt(c canvas, k ink) {
	outline := shape{
		{0.12, -0.58}, {0.2, -0.8}, {0.22, -0.82}, {0.62, -0.7}, {0.98, -0.25}, {0.99, -0.23},
		{0.72, -0.02}, {0.7, -0.02}, {0.53, -0.22}, {0.51, -0.22}, {0.5, 0.78}, {0.5, 0.8},
	}
	c.fill(outline.mirrored().rounded(), horizontal(-1, 1, gradient{k, k.lighter(0.1), k.darker(0.25)}))
	for y := -0.12; y < 0.7 && c.variant%3 == 1; y += 0.17 {
		c.fill(box(-0.505, y, 0.505, y+0.045), white.faded(0.85))
	}
}

var icons = []shape{
	// A heart, a drop, a bolt and a house.
	shape{{0, -0.4}, {0.4, -1}, {1.15, -0.5}, {0.7, 0.35}, {0, 0.95}}.mirrored().rounded(),
	shape{{0, -1.05}, {0.3, -0.55}, {0.8, 0.25}, {0.5, 1}}.mirrored().rounded(),
	{{0.3, -1}, {-0.65, 0.15}, {-0.08, 0.15}, {-0.3, 1}, {0.65, -0.2}, {0.08, -0.2}},
	shape{{0, -0.95}, {1, 0}, {0.7, 0}, {0.7, 0.85}, {0.2, 0.85}, {0.2, 0.25}}.mirrored(),
}

// icon leaves the ground transparent. Each shape comes once in color and once in black.
func icon(c canvas) {
	k := black
	if c.variant < len(icons) {
		k = hex(dyes[c.variant])
	}
	c.at(0.5, 0.5, 0.4).fill(icons[c.variant%len(icons)], k)
}
