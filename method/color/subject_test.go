package color_test

import (
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

// dressed paints a model with black hair and navy jeans on white.
func dressed(shirt, complexion uint32) *picture.Picture {
	return draw(func(x, y float64) uint32 {
		switch x = math.Abs(x - 0.5); {
		case y > 0.02 && y < 0.1 && x < 0.1:
			return black
		case y >= 0.1 && y < 0.28 && x < 0.1, y > 0.45 && y < 0.8 && x > 0.17 && x < 0.27:
			return complexion
		case y >= 0.28 && y < 0.75 && x < 0.27:
			return shirt
		case y >= 0.75 && x < 0.17:
			return navy
		}
		return white
	})
}

func mainColorOf(t *testing.T, p *picture.Picture) colorspace.RGB {
	return color.ColorsOf(describe(t, p), 0, method.IgnoreBackground).Main.Color
}

func TestTheMainColorIsTheShirtsAndSkinDoesNotCount(t *testing.T) {
	for _, complexion := range []uint32{skin, 0xf3cfb3, 0xc68642, 0x8d5524, 0x5c3a21} {
		for _, shirt := range []uint32{green, red, purple, gray, sky} {
			model := dressed(shirt, complexion)
			if got := mainColorOf(t, model); levelsApart(got, rgb(shirt)) > 1 {
				t.Errorf("a shirt in %06x on skin in %06x has the main color %s", shirt, complexion, got.Hex())
			}
			if score(t, parse(t, "no orange, no brown, no "+rgb(complexion).Hex()), model).Rejected && shirt != red {
				t.Errorf("skin in %06x counts beside a shirt in %06x", complexion, shirt)
			}
		}
	}
	if !score(t, parse(t, "no orange"), dressed(orange, skin)).Rejected {
		t.Error("an orange shirt is taken for skin")
	}
}

func TestAPortraitAndATableKeepTheirColors(t *testing.T) {
	portrait := draw(func(x, y float64) uint32 {
		switch r := math.Hypot(x-0.5, y-0.42); {
		case r < 0.27:
			return skin
		case r < 0.33 && y < 0.4:
			return black
		case y > 0.72 && math.Abs(x-0.5) < 0.3:
			return blue
		}
		return white
	})
	for name, p := range map[string]*picture.Picture{
		"a portrait": portrait, "a tan bag": disc(skin, white, 0.35),
		"a table": stripes(stripe{skin, 0.7}, stripe{blue, 1}),
	} {
		if score(t, parse(t, "at least 20% #e0ac88"), p).Rejected {
			t.Errorf("%s has lost its color", name)
		}
	}
}

func TestALogosMainColorIsItsLargest(t *testing.T) {
	for _, inks := range [][2]uint32{
		{blue, red}, {red, blue}, {yellow, black}, {black, yellow}, {green, gray}, {orange, navy},
	} {
		logo := draw(func(x, y float64) uint32 {
			if math.Hypot(x-0.5, y-0.5) > 0.35 {
				return white
			}
			if x < 0.62 {
				return inks[0]
			}
			return inks[1]
		})
		if got := mainColorOf(t, logo); levelsApart(got, rgb(inks[0])) > 1 {
			t.Errorf("a logo in %06x has the main color %s", inks, got.Hex())
		}
	}
}

func TestAPaletteHasAsManyColorsAsAsked(t *testing.T) {
	d := describe(t, methodtest.Paint(120, 90, func(x, y int) colorspace.RGB {
		return colorspace.RGB{R: uint8(2 * x), G: uint8(2*y + x*y%7), B: uint8(200 - x)}
	}))
	for n := 1; n <= color.MaxColors; n++ {
		if got := color.Palette(d, n, method.KeepBackground); len(got) != n {
			t.Errorf("asking for %d colors gives %v", n, got)
		}
	}
}

func TestAFinerNameIsARegion(t *testing.T) {
	for name, order := range map[string][]uint32{
		"navy": {0x1b2450, 0x2460d0}, "khaki": {0xaaa066, 0xf0e68c}, "olive": {0x6b7030, 0x2e9b3a},
		"maroon": {0x6a1c28, red}, "beige": {0xdcc8a0, yellow}, "charcoal": {0x3c3e40, gray},
	} {
		ranks(t, parse(t, name), flat(order[0]), flat(order[1]))
		if got := score(t, parse(t, name), flat(order[0])).Value; got < 0.8 {
			t.Errorf("%s scores %06x at %.2f", name, order[0], got)
		}
	}
}
