package color_test

import (
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/picture"
)

func TestBackdrops(t *testing.T) {
	rings := func(colors ...uint32) *picture.Picture {
		return draw(func(x, y float64) uint32 {
			switch r := math.Hypot(x-0.5, y-0.5); {
			case r < 0.2 || r < 0.38 && len(colors) == 4:
				return colors[0]
			case r < 0.4:
				return colors[1]
			}
			return colors[2]
		})
	}
	sweep := draw(func(x, y float64) uint32 {
		if math.Hypot(x-0.5, y-0.5) < 0.25 {
			return blue
		}
		return 0x010101 * uint32(225-45*y)
	})
	standing := draw(func(x, y float64) uint32 {
		if math.Abs(x-0.5) < 0.2 && y > 0.1 {
			return green
		}
		return white
	})
	for name, c := range map[string]struct {
		picture *picture.Picture
		main    string
		share   float64
	}{
		"on white":               {disc(red, white, 0.3), "red", 1},
		"on black":               {disc(red, black, 0.3), "red", 1},
		"on green paper":         {disc(red, green, 0.3), "red", 1},
		"on a gray sweep":        {sweep, "blue", 1},
		"cut out":                {without(disc(red, green, 0.3), green), "red", 1},
		"cut off at the bottom":  {standing, "green", 1},
		"a ring with a hole":     {rings(white, red, white), "red", 1},
		"white on white":         {disc(0xf2f2f2, white, 0.3), "white", 1},
		"white with an outline":  {rings(white, 0xc8c8c8, white, 0), "white", 0.9},
		"flat white":             {flat(white), "white", 1},
		"flat green":             {flat(green), "green", 1},
		"a speck on green":       {disc(red, green, 0.05), "green", 0.99},
		"a kite in a clear sky":  {disc(red, 0x6aa8e8, 0.15), "blue", 0.93},
		"mostly a white stripe":  {stripes(stripe{white, 0.9}, stripe{red, 1}), "white", 0.9},
		"between two blue walls": {stripes(stripe{blue, 0.35}, stripe{red, 0.3}, stripe{blue, 1}), "blue", 0.7},
	} {
		main := color.Palette(describe(t, c.picture), 0, method.IgnoreBackground)[0]
		if main.Color.Name().String() != c.main || math.Abs(main.Share-c.share) > 0.04 {
			t.Errorf("%s: the main color is %+v", name, main)
		}
	}
}

func TestKeepingTheBackdropNeedsNoOtherDescriptor(t *testing.T) {
	product := disc(red, white, 0.3)
	palette := color.Palette(describe(t, product), 0, method.KeepBackground)
	if len(palette) != 2 || palette[0].Name != "white" || math.Abs(palette[1].Share-math.Pi*0.09) > 0.01 {
		t.Errorf("got %+v", palette)
	}
	for text, want := range map[string][2]bool{
		"white": {false, true}, "no white": {true, false}, "red 100%": {true, false},
		"white 72%, red 28%": {false, true},
		"white on top":       {false, true}, "white in the background": {true, true},
	} {
		for i, keep := range []method.Background{method.IgnoreBackground, method.KeepBackground} {
			q := parse(t, text)
			q.Background = keep
			if got := score(t, q, product); got.Value > 0.7 != want[i] {
				t.Errorf("%s, keeping the backdrop %d: %+v", text, keep, got)
			}
		}
	}
}

func TestTheInteriorCountsOnlyWhenAsked(t *testing.T) {
	// The hole is a quarter of the ring's outer circle.
	ring := ring(red, white, 0.4, 0.2)
	palette := color.Palette(describe(t, ring), 0, method.KeepInterior)
	if len(palette) != 2 || palette[1].Basic != colorspace.White || math.Abs(palette[1].Share-0.25) > 0.02 {
		t.Errorf("got %+v", palette)
	}
	for text, want := range map[string][3]bool{
		"red 100%": {true, false, false}, "white 62%": {false, true, false}, "white 25%": {false, false, true},
		"no white": {true, false, false}, "at most 40% white": {true, false, true},
		"no white on top": {true, false, true},
	} {
		for background, matches := range want {
			q := parse(t, text)
			q.Background = method.Background(background)
			if got := score(t, q, ring); got.Value > 0.9 != matches {
				t.Errorf("%s, with background %d: %+v", text, background, got)
			}
		}
	}
	if solid := color.Palette(describe(t, disc(red, white, 0.3)), 0, method.KeepInterior); len(solid) != 1 {
		t.Errorf("a disc has %+v", solid)
	}
}

func TestAModelIsNotTheColorOfTheShirt(t *testing.T) {
	model := dressed(green, skin)
	for text, least := range map[string]bool{"green": true, "black": false, "blue": false, "#e0ac88": false} {
		if got := score(t, parse(t, text), model).Value; least && got < 0.9 || !least && got > 0.3 {
			t.Errorf("%s scores %.2f", text, got)
		}
	}
	if got := score(t, parse(t, "#e0ac88"), disc(skin, white, 0.35)).Value; got < 0.95 {
		t.Errorf("a tan bag scores %.2f", got)
	}
}
