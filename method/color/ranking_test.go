package color_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

func TestANameIsARegion(t *testing.T) {
	members := map[string][]uint32{
		"red": {red, 0xff0000, 0xa01020}, "orange": {orange, 0xffa500}, "yellow": {yellow, 0xffff00},
		"green": {green, 0x00ff00, 0x1e4d22},
		"blue":  {blue, navy, sky, 0x0000ff}, "purple": {purple, 0x800080}, "pink": {pink, 0xffc0cb},
		"brown": {brown, 0x8b4513},
		"black": {black, 0}, "gray": {gray, 0x808080}, "white": {white},
	}
	for name := range members {
		for other, colors := range members {
			for _, c := range colors {
				got := score(t, parse(t, name), flat(c)).Value
				if other == name && got < 0.8 || other != name && got > 0.3 {
					t.Errorf("%s scores %06x at %.2f", name, c, got)
				}
			}
		}
	}
}

func TestTonesNarrowAName(t *testing.T) {
	for text, order := range map[string][]uint32{
		"dark blue": {navy, sky}, "light blue": {0xadd8e6, blue, navy}, "pale green": {0xbfe8bf, green},
		"vivid green": {0x10d020, 0x5a7a55},
		"dark gray":   {0x555555, 0xa9a9a9}, "darkgray": {0xa9a9a9, 0x555555},
		"light gray": {0xd0d0d0, 0x606060}, "dark red": {0x800c10, 0xff2020},
		"light red": {0xf08a80, red}, "dark yellow": {0xa89a10, 0xffff40},
		"light brown": {0xb08860, 0x40220c}, "dark orange": {0xd86400, 0xffb870},
	} {
		var pictures []*picture.Picture
		for _, c := range order {
			pictures = append(pictures, flat(c))
		}
		ranks(t, parse(t, text), pictures...)
		if score(t, parse(t, text), pictures[0]).Value < 0.6 {
			t.Errorf("%s scores %06x at %v", text, order[0], score(t, parse(t, text), pictures[0]))
		}
	}
}

func TestAPointMatchesSoftly(t *testing.T) {
	ranks(t, parse(t, "#008080"), flat(teal), flat(0x0a8688), flat(0x20989c), flat(0x2060a0), flat(red))
	ranks(t, parse(t, "#808080"), flat(0x808080), flat(0x8c8c8c), flat(0xa8a8a8), flat(white))
}

func TestRightProportionsRankFirst(t *testing.T) {
	for names, colors := range map[[2]string][2]uint32{
		{"css:teal", "css:coral"}: {teal, coral}, {"red", "blue"}: {red, blue},
		{"black", "white"}: {black, white}, {"#f58216", "#f5dc28"}: {orange, yellow},
		{"green", "brown"}: {green, brown},
	} {
		var pictures [10][]byte
		for tenths := 1; tenths < 10; tenths++ {
			pictures[tenths] = describe(t, stripes(stripe{colors[0], float64(tenths) / 10}, stripe{colors[1], 1}))
		}
		for right := 1; right < 10; right++ {
			for _, text := range []string{
				fmt.Sprintf("%s %d0%%, %s %d0%%", names[0], right, names[1], 10-right),
				fmt.Sprintf("%s %d0%%", names[0], right),
			} {
				scorer := prepare(t, parse(t, text))
				for wrong := 1; wrong < 10; wrong++ {
					if wrong != right && scorer.Score(pictures[wrong]).Value >= scorer.Score(pictures[right]).Value {
						t.Errorf("%s prefers %d0%%", text, wrong)
					}
				}
			}
		}
	}
}

func TestWhatIsLeftOverMayBeAnything(t *testing.T) {
	for _, rest := range []uint32{purple, yellow, black} {
		got := score(
			t, parse(t, "css:teal 60%, css:coral 20%"), stripes(stripe{teal, 0.6}, stripe{coral, 0.2}, stripe{rest, 1}),
		)
		if got.Value < 0.95 {
			t.Errorf("with %06x: %v", rest, got)
		}
	}
}

func TestAllColorsBeatMuchOfOne(t *testing.T) {
	all := stripes(stripe{red, 0.06}, stripe{blue, 0.06}, stripe{yellow, 0.06}, stripe{brown, 1})
	two := stripes(stripe{red, 0.5}, stripe{blue, 1})
	for _, text := range []string{"red, blue, yellow", "#d81e1e, #2460d0, #f5dc28", "red 30%, blue 30%, yellow 30%"} {
		ranks(t, parse(t, text), all, two, flat(red), flat(green))
	}
}

func TestAmountsInWords(t *testing.T) {
	mix := func(share float64) *picture.Picture { return stripes(stripe{red, share}, stripe{blue, 1}) }
	ranks(t, parse(t, "red"), mix(1), mix(0.6), mix(0.3), mix(0.05), mix(0))
	ranks(t, parse(t, "mostly red"), mix(0.9), mix(0.6), mix(0.3))
	ranks(t, parse(t, "a touch of red"), mix(0.05), mix(0.25), mix(0.8))
	ranks(t, parse(t, "a touch of red"), disc(red, white, 0.1), disc(red, white, 0.4), disc(blue, white, 0.1))
	ranks(t, parse(t, "mostly blue, a touch of red"), mix(0.05), mix(0.5), mix(0))
}

func TestASmallAccentIsFoundInABusyPicture(t *testing.T) {
	busy := func(accent bool) *picture.Picture {
		return draw(func(x, y float64) uint32 {
			if accent && math.Hypot(x-0.8, y-0.3) < 0.04 { // half a percent
				return 0xff1493
			}
			level := uint32(30 + 170*y)
			return (level+uint32(50*x))<<16 | (level+30)<<8 | (level + uint32(50*(1-x)))
		})
	}
	for _, text := range []string{"deeppink", "pink", "a touch of pink"} {
		with, lacking := score(t, parse(t, text), busy(true)), score(t, parse(t, text), busy(false))
		if with.Value < 2*lacking.Value {
			t.Errorf("%s: %v with the accent, %v without", text, with, lacking)
		}
	}
}

func TestFilters(t *testing.T) {
	mix := func(share float64) *picture.Picture { return stripes(stripe{green, share}, stripe{blue, 1}) }
	for text, passes := range map[string]map[float64]bool{
		"no green":                       {0: true, 0.03: false, 1: false},
		"blue, no #2e9b3a":               {0: true, 0.03: false},
		"at least 20% green":             {0: false, 0.18: false, 0.2: true, 1: true},
		"at most 20% green":              {0: true, 0.2: true, 0.23: false},
		"at least 100% green":            {0.95: false, 1: true},
		"no green on the right":          {0.6: true, 0.8: false},
		"at least 50% green on the left": {0.1: false, 0.2: true},
		"at least 100% green top left":   {0.2: false, 0.4: true},
	} {
		for share, want := range passes {
			if got := score(t, parse(t, text), mix(share)); got.Rejected == want || want && got.Value <= 0 {
				t.Errorf("%s, with %v green: %+v", text, share, got)
			}
		}
	}
}

var placeWords = []string{
	"on top", "at the bottom", "on the left", "on the right", "in the center", "top left", "top right",
	"bottom left", "bottom right",
	"top center", "bottom center", "center left", "center right", "top half", "bottom half",
	"left half", "right half", "in the background",
}

// placed paints a place in one color, and the rest in two others.
func placed(c uint32, place query.Place) *picture.Picture {
	return draw(func(x, y float64) uint32 {
		if (x >= place.Left && x < place.Right && y >= place.Top && y < place.Bottom) != place.Outside {
			return c
		}
		return [2]uint32{purple, brown}[int(12*x+12*y)%2]
	})
}

func TestEveryPlaceWordPrefersItsPlace(t *testing.T) {
	var pictures [][]byte
	for _, words := range placeWords {
		pictures = append(pictures, describe(t, placed(yellow, parse(t, "yellow "+words).Colors.Parts[0].Place)))
	}
	pictures = append(pictures, describe(t, flat(yellow)))
	for i, words := range placeWords {
		area := parse(t, "yellow "+words).Colors.Parts[0].Place.Area()
		for _, text := range []string{
			"yellow " + words, "#f5dc28 " + words, fmt.Sprintf("yellow %.0f%% %s", 100*area, words),
		} {
			scorer := prepare(t, parse(t, text))
			for j, other := range pictures {
				right := scorer.Score(pictures[i]).Value
				if j != i && scorer.Score(other).Value >= right || right < 0.85 {
					t.Errorf(
						"%s scores its picture at %.3f, and picture %d at %.3f", text, right, j,
						scorer.Score(other).Value,
					)
				}
			}
		}
	}
}

func TestALayoutBeatsItsMirrorImage(t *testing.T) {
	scene := func(above, below uint32) *picture.Picture {
		return draw(func(_, y float64) uint32 { return [2]uint32{above, below}[int(y+0.55)] })
	}
	sketch := without(draw(func(_, y float64) uint32 {
		return [4]uint32{0x0000ff, gray, gray, 0x00ff00}[int(4*y)]
	}), gray)
	for _, q := range []method.Query{parse(t, "blue on top, green at the bottom"), {Sketch: sketch}} {
		ranks(
			t, q, scene(blue, green), stripes(stripe{blue, 0.2}, stripe{green, 1}), scene(blue, brown),
			scene(green, blue),
		)
	}
}

func TestTransparencyInASketchMeansAnything(t *testing.T) {
	q := method.Query{Sketch: without(disc(red, gray, 0.2), gray)}
	for _, ground := range []uint32{green, white, sky} {
		if got := score(t, q, disc(red, ground, 0.2)); got.Value < 0.93 {
			t.Errorf("on %06x: %v", ground, got)
		}
	}
	ranks(t, method.Query{Sketch: disc(red, white, 0.2)}, disc(red, white, 0.2), disc(red, black, 0.2))
	ranks(t, method.Query{Sketch: without(disc(red, gray, 0.02), gray)}, disc(red, green, 0.1), flat(green))
	_, err := colorMethod(t).Prepare(method.Query{Sketch: picture.New(9, 9, true)})
	if !errors.Is(err, color.ErrEmptySketch) {
		t.Errorf("an empty sketch gives %v", err)
	}
}

func TestMoods(t *testing.T) {
	// A print runs from black over its middle tone to white.
	toned := func(middle uint32) *picture.Picture {
		return methodtest.Paint(120, 20, func(x, _ int) colorspace.RGB {
			c, l := rgb(middle).OKLab(), 0.15+0.007*float64(x)
			return colorspace.OKLab{L: l, A: 4 * l * (1 - l) * c.A, B: 4 * l * (1 - l) * c.B}.RGB()
		})
	}
	rainbow := stripes(stripe{red, 0.2}, stripe{yellow, 0.2}, stripe{green, 0.2}, stripe{blue, 0.2}, stripe{purple, 1})
	pastels := stripes(stripe{0xffd1dc, 0.3}, stripe{0xb5ead7, 0.3}, stripe{0xc7ceff, 1})
	selective := stripes(stripe{black, 0.4}, stripe{red, 0.05}, stripe{gray, 0.3}, stripe{0xe0e0e0, 1})
	ranks(t, parse(t, "black and white"), toned(gray), toned(0x9a7b58), flat(gray), selective)
	ranks(t, parse(t, "black and white"), toned(0x9a7b58), toned(green))
	ranks(t, parse(t, "black and white, a touch of red"), selective, toned(gray), rainbow)
	ranks(t, parse(t, "colorful"), rainbow, stripes(stripe{red, 0.5}, stripe{blue, 1}), flat(red), toned(gray))
	ranks(t, parse(t, "pastel"), pastels, flat(white), flat(red))
	ranks(t, parse(t, "warm"), stripes(stripe{red, 0.5}, stripe{orange, 1}), rainbow, flat(blue))
	ranks(t, parse(t, "cool"), stripes(stripe{teal, 0.5}, stripe{blue, 1}), rainbow, flat(orange))
	ranks(t, parse(t, "dark"), flat(navy), disc(black, white, 0.3))
	if q := parse(t, "no black and white"); !score(t, q, toned(0x9a7b58)).Rejected || score(t, q, pastels).Rejected {
		t.Error("\"no black and white\" does not tell a sepia print from pastels")
	}
}

func TestFeedbackMovesAwayFromUnwantedColors(t *testing.T) {
	with := func(c uint32) *picture.Picture { return stripes(stripe{blue, 0.6}, stripe{c, 1}) }
	likes := [][]byte{describe(t, with(yellow))}
	ranks(t, method.Query{Likes: likes}, with(yellow), with(orange), flat(red))
	ranks(
		t, method.Query{Likes: likes, Unlikes: [][]byte{describe(t, with(orange))}}, with(yellow),
		with(brown), with(0xf08018),
	)
	ranks(t, method.Query{Likes: append(likes, describe(t, with(red)))}, with(red), with(green))
}
