package color_test

import (
	"image"
	stdcolor "image/color"
	"testing"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// painting has upright stripes of colors, written as 0xRRGGBB. Where busy is true, it has a fine pattern instead.
func painting(busy func(x, y int) bool, colors ...uint32) *picture.Picture {
	const side = 120
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			c := colors[x*len(colors)/side]
			if busy != nil && busy(x*3/side, y*3/side) {
				c = []uint32{0x202020, 0xd04030, 0xe8e0c0}[(x/6+y/6)%3]
			}
			img.Set(x, y, stdcolor.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 255})
		}
	}
	return picture.FromImage(img, picture.WorkingSide)
}

// checkEachFindsItsOwn wants each query to rank the picture that is listed with it above all the others.
func checkEachFindsItsOwn(t *testing.T, pictures map[string]*picture.Picture) {
	t.Helper()
	m := colorMethod(t)
	descriptors := map[string][]byte{}
	for text, p := range pictures {
		descriptors[text] = method.Descriptor(m, p)
	}
	for text, own := range descriptors {
		scorer, err := m.Prepare(parse(t, text))
		if err != nil {
			t.Fatal(err)
		}
		for other, descriptor := range descriptors {
			if got, want := scorer.Score(descriptor).Value, scorer.Score(own).Value; other != text && got >= want {
				t.Errorf("%q gives its picture %.2f, and that of %q %.2f", text, want, other, got)
			}
		}
	}
}

func TestSchemes(t *testing.T) {
	checkEachFindsItsOwn(t, map[string]*picture.Picture{
		"monochrome blue":  painting(nil, 0x102860, 0x2858c0, 0x90b0f0),
		"monochrome green": painting(nil, 0x104818, 0x30a040, 0x98e0a0),
		"complementary":    painting(nil, 0x2870d0, 0xf08020),
		"analogous":        painting(nil, 0xe03828, 0xf08020, 0xf0c020),
		"triadic":          painting(nil, 0xd82030, 0xf0e020, 0x2870d0),
	})
}

func TestNamedPalettes(t *testing.T) {
	checkEachFindsItsOwn(t, map[string]*picture.Picture{
		"earth tones": painting(nil, 0x6f4e37, 0xc0a070, 0x70703a),
		"jewel tones": painting(nil, 0x087850, 0x582888, 0x1838a0),
		"neutrals":    painting(nil, 0xe8e0d0, 0x989088, 0x504c48),
		"spring":      painting(nil, 0xf8b8d0, 0xb0e098, 0xf8e878),
		"summer":      painting(nil, 0x20b8d0, 0xffd030, 0xf85098),
		"winter":      painting(nil, 0xc8dcf0, 0x6888b0, 0x283850),
		"sunset":      painting(nil, 0xf88828, 0xd86080, 0x784888),
		"autumn":      painting(nil, 0xc86818, 0x903018, 0xd0a020),
	})
}

func TestCopySpace(t *testing.T) {
	const sky = 0x80b0e0
	checkEachFindsItsOwn(t, map[string]*picture.Picture{
		"copy space on the left":    painting(func(x, _ int) bool { return x > 0 }, sky),
		"copy space on top":         painting(func(_, y int) bool { return y > 0 }, sky),
		"copy space bottom right":   painting(func(x, y int) bool { return x < 2 || y < 2 }, sky),
		"copy space in the center":  painting(func(x, y int) bool { return x != 1 || y != 1 }, sky),
		"no blue, no monochromatic": painting(func(_, _ int) bool { return true }, sky),
	})
}

func TestAlternativesShareOneAmount(t *testing.T) {
	const red, pink, green = 0xd02020, 0xf890c0, 0x30a040
	m := colorMethod(t)
	scorer, err := m.Prepare(parse(t, "at least 60% red or pink"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		colors []uint32
		passes bool
	}{
		{[]uint32{red}, true}, {[]uint32{pink}, true},
		{[]uint32{red, green, pink}, true}, {[]uint32{red, green}, false},
	} {
		if got := !scorer.Score(method.Descriptor(m, painting(nil, c.colors...))).Rejected; got != c.passes {
			t.Errorf("%x passes: %v", c.colors, got)
		}
	}
}

func TestMutedIsGrayishAtAnyLightness(t *testing.T) {
	m := colorMethod(t)
	scorer, err := m.Prepare(parse(t, "muted green"))
	if err != nil {
		t.Fatal(err)
	}
	for color, isMuted := range map[uint32]bool{
		0x3f5a44: true, 0x6f8f70: true, 0xa5c2a0: true, 0x20c030: false, 0x808080: false, 0x8f6f70: false,
	} {
		if got := scorer.Score(method.Descriptor(m, painting(nil, color))).Value; (got > 0.6) != isMuted {
			t.Errorf("%06x scores %.2f", color, got)
		}
	}
}
