package demo

import "math"

var mountainPalettes = []palette{
	{0x4f9be0, 0xe3f2fb, 0x86aedb, 0x10304f}, {0xf08f7a, 0xffe3b8, 0xdc7f86, 0x3d1740},
	{0x6cc2bd, 0xf6f4d6, 0x74b5a6, 0x0b3a3d}, {0x7a6bd0, 0xffd0d8, 0xa583cf, 0x241652},
	{0xf5a53c, 0xfff0bd, 0xeb9a4a, 0x5a1c14}, {0xa9d3d8, 0xf4f8e0, 0x92bd8e, 0x123a22},
	{0x27509e, 0xffc9a8, 0x6a76b8, 0x111a3f}, {0xf2a6c2, 0xfff0ec, 0xdf93b6, 0x58285c},
}

// mountains has a lake in about half of its pictures.
func mountains(c canvas) {
	zenith, mist, far, near := c.pick(mountainPalettes)
	top := c.between(0.36, 0.48)
	c.sky(top, zenith, mist)
	c.sun(top*c.between(0.4, 0.65), mist)
	c.clouds(top, mist.lighter(0.4))
	if c.random.IntN(2) == 0 {
		c.ranges(top, 0.85, 5, far, far.mix(near, 0.8), mist)
		c.woodedHill(0.96, c.between(0.1, 0.2), near)
		return
	}
	c.ranges(top, top+0.12, 3, far, far.mix(near, 0.5), mist)
	c.woodedHill(top+0.18, 0.08, near)
	c.water(top+0.22, zenith.darker(0.4))
}

var fieldPalettes = []palette{
	{0x2b7bd8, 0x4f9a3a, 0x62b03c, 0x2f7d32}, {0x3c8ce0, 0x6aa844, 0xf7d21e, 0x7da32a},
	{0x6fa5e6, 0x6aa844, 0x9468d6, 0x3f3a78}, {0x2b7bd8, 0x5a9e3c, 0xe0322e, 0x3f7a2e},
	{0x4f9be0, 0xb5a84a, 0xe8b658, 0xb07a2a}, {0x1f6fc4, 0x3f8f35, 0x8cc43c, 0x3a8030},
}

func fields(c canvas) {
	zenith, meadow, crop, furrow := c.pick(fieldPalettes)
	horizon := c.between(0.4, 0.56)
	mist := hex(0xe9f4f4)
	c.sky(horizon, zenith, zenith.lighter(0.4), mist)
	c.clouds(horizon, white)
	c.ground(c.hill(horizon, 0.03), meadow.mix(mist, 0.6))
	c.woodedHill(horizon+0.05, 0.03, meadow.mix(mist, 0.25))
	edge := c.hill(horizon+0.12, 0.02)
	c.ground(edge, furrow)
	// The rows of the crop fan out from a vanishing point.
	vanishing := c.anyX()
	corner := func(row, depth float64) point {
		x := vanishing + row*lerp(0.03, 0.25, depth)
		return point{x, lerp(edge(x), 1, depth)}
	}
	shading := vertical{horizon, 1, gradient{crop.lighter(0.4), crop, crop.darker(0.2)}}
	for row := -75.0; row <= 75; row++ {
		c.fill(shape{corner(row, 0), corner(row+0.75, 0), corner(row+0.75, 1), corner(row, 1)}, shading)
	}
}

var dunePalettes = []palette{
	{0x1f6fc4, 0xcfe6f0, 0xf0a24e, 0x8f3f22}, {0xe9a98a, 0xffecc9, 0xe58a55, 0x6e2f35},
	{0x128a8f, 0x7fd0c8, 0xff8a65, 0xb04a3a}, {0x43398a, 0xf7b0a0, 0xd9765e, 0x4a2450},
	{0x4aa7b5, 0xf4eeda, 0xeed0a0, 0xa5764e},
}

func dunes(c canvas) {
	zenith, haze, sand, shade := c.pick(dunePalettes)
	horizon := c.between(0.35, 0.6)
	c.sky(horizon, zenith, zenith.mix(haze, 0.3), haze)
	c.sun(horizon*c.between(0.35, 0.6), haze)
	for nearness := 0.0; nearness < 1; nearness += 0.2 {
		crest := lerp(horizon, 1, nearness)
		shading := gradient{sand.lighter(0.35 * (1 - nearness)), sand, sand.mix(shade, 0.7)}
		c.ground(c.hill(crest, 0.03+0.06*nearness), vertical{crest - 0.06, crest + 0.18, shading})
	}
}

var forestPalettes = []palette{
	{0xf0f7c8, 0x12301c, 0x3f8f35, 0x9ccb3c}, {0xffe6b0, 0x3a170e, 0xd9480f, 0xf7a21b},
	{0xcdeeea, 0x08262e, 0x14666a, 0x46a596}, {0xfdeef0, 0x40202e, 0xe9799f, 0xfbc0d2},
	{0xfff6cf, 0x33260f, 0xd9a011, 0xf8d93c}, {0xf6d9c4, 0x260c10, 0xa5161f, 0xe8442e},
}

var (
	leaf  = shape{{0, -1.2}, {0.5, -0.3}, {0.5, 0.4}, {0, 1}}.mirrored()
	trunk = shape{{0.012, -1.1}, {0.022, -0.2}, {0.035, 0.05}}.mirrored()
)

func forest(c canvas) {
	mist, bark, darkLeaves, lightLeaves := c.pick(forestPalettes)
	c.sky(1, mist.mix(darkLeaves, 0.5), mist, mist.mix(darkLeaves, 0.3))
	for nearness := 0.25; nearness <= 1; nearness += 0.25 {
		fog := 0.9 * (1 - nearness)
		base := lerp(0.66, 0.93, nearness)
		wood := bark.mix(darkLeaves, fog/2).mix(mist, fog)
		for x := c.between(0, 0.2); x < c.width; x += c.between(0.1, 0.5) * nearness {
			c.stretched(x, base, nearness, 1).fill(trunk.rotated(c.between(-0.06, 0.06)), wood)
		}
		c.ground(c.hill(base, 0.012), darkLeaves.darker(0.4*nearness).mix(mist, fog))
		for i := range int(500 * c.width) {
			y := (0.6 - 0.25*nearness) * c.between(0, 1) * c.between(0, 1)
			if i%5 == 0 {
				y = base + c.between(0, 0.12) // This leaf has fallen.
			}
			color := darkLeaves.mix(lightLeaves, c.between(0, 1)).mix(mist, 0.8*fog)
			c.at(c.anyX(), y, c.between(0.01, 0.02)).fill(leaf.rotated(c.between(0, math.Pi)), color)
		}
	}
}

var sunsetPalettes = []palette{
	{0x2d1b69, 0xb83280, 0xff7a45, 0xffd36b}, {0x6e1423, 0xd62f1f, 0xfb7a1e, 0xffcf4a},
	{0x14466b, 0x2f8a93, 0xf9926c, 0xffdf94}, {0x5a4fcf, 0xd973c4, 0xff9eaa, 0xffe0b0},
	{0xb8480f, 0xf08a1c, 0xffb833, 0xffec99},
}

// sunset has the sun go down behind mountains, a city or the sea.
func sunset(c canvas) {
	zenith, high, low, light := c.pick(sunsetPalettes)
	horizon := c.between(0.62, 0.74)
	c.sky(horizon, zenith, high, low, light)
	sunX := c.sun(horizon-c.between(0.1, 0.22), light)
	c.clouds(horizon, low.mix(high, 0.4))
	switch c.variant % 3 {
	case 0:
		c.ranges(horizon, 0.93, 4, high.mix(low, 0.4), zenith.darker(0.8), low.mix(high, 0.5))
		return
	case 1:
		c.city(horizon, 0.3, zenith.mix(high, 0.6), light)
		c.city(horizon, 0.18, zenith.darker(0.8), light)
	}
	c.water(horizon, zenith.darker(0.3))
	c.glitter(sunX, 0.07, horizon, light)
}

func (c canvas) city(shore, tallest float64, wall, window ink) {
	for x := 0.0; x < c.width; x += c.between(0.03, 0.07) {
		height := tallest * c.between(0.25, 1)
		c.fill(box(x, shore-height, x+0.05, shore), wall)
		for range int(60 * height) {
			left := x + 0.01*math.Floor(c.between(1, 4))
			top := shore - height*c.between(0.05, 0.95)
			c.fill(box(left, top, left+0.005, top+0.007), window.faded(c.between(0.3, 1)))
		}
	}
}

var seaPalettes = []palette{
	{0x2a7fdc, 0xdaf0fb, 0x1565b0, 0x0a3470}, {0x49b4e8, 0xeafaf8, 0x0e86ad, 0x2fd0c5},
	{0x6b7f94, 0xdde3e2, 0x4d7480, 0x1c3d49}, {0xff8468, 0xffc9a8, 0x14908f, 0x05666b},
}

func sailing(c canvas) {
	zenith, haze, farWater, nearWater := c.pick(seaPalettes)
	horizon := c.between(0.35, 0.6)
	c.sky(horizon, zenith, haze)
	c.clouds(horizon, white)
	c.band(horizon, 1, farWater.mix(haze, 0.2), farWater, nearWater)
	c.glitter(c.width/2, c.width/2, horizon, haze.faded(0.5))
	for _, nearness := range []float64{0.05, 0.2, 0.6} {
		boat := c.at(c.width*c.between(0.15, 0.85), lerp(horizon, 1, nearness), 0.05+nearness/2)
		boat.fill(shape{{-0.015, -1}, {-0.26, -0.55}, {-0.4, -0.14}, {-0.015, -0.14}}, white)
		boat.fill(shape{{0.015, -0.92}, {0.3, -0.5}, {0.42, -0.13}, {0.04, -0.15}}, c.anyDye())
		boat.fill(shape{{-0.42, -0.09}, {0.5, -0.1}, {0.36, 0.02}, {-0.37, 0.02}}, hex(0x16233f))
	}
}

var nightPalettes = []palette{
	{0x050a24, 0x14286b, 0x3dffa2, 0x1a8fb0}, {0x0d0826, 0x35206e, 0xff6ec0, 0x5a3ad8},
	{0x03121c, 0x0a3a52, 0x52f5d0, 0x8a3fe0},
}

// night has the moon or an aurora over a lake.
func night(c canvas) {
	zenith, low, auroraFoot, auroraTop := c.pick(nightPalettes)
	horizon := c.between(0.68, 0.78)
	c.sky(horizon, zenith, low, low.mix(auroraTop, 0.3))
	c.stars(horizon)
	if c.variant%2 == 0 {
		c.sun(c.between(0.18, 0.34), hex(0xfff4d6).faded(0.5))
	} else {
		c.aurora(0.33, auroraFoot, auroraTop)
		c.aurora(0.5, auroraFoot, auroraTop)
	}
	c.ranges(horizon-0.12, horizon-0.05, 2, low.darker(0.3), zenith, low)
	c.water(horizon, zenith)
	c.woodedHill(1.01, 0.13, zenith.darker(0.6))
}

// aurora is a curtain of thin rays that fade upward.
func (c canvas) aurora(height float64, foot, top ink) {
	hem := c.hill(height, 0.1)
	brightness := c.wave(30, 3)
	for x := 0.0; x < c.width; x += 0.005 {
		light := foot.faded(0.6 + 0.2*brightness(x))
		ray := gradient{top.faded(0), top.faded(0.15), light.mix(top, 0.5).faded(0.5), light, foot.faded(0)}
		c.stretched(x, hem(x), 0.005, 0.3).fill(box(0, -1, 1, 0.2), vertical{-1, 0.2, ray})
	}
}
