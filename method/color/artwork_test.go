package color_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"slices"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/picture"
)

const (
	brandRed, brandBlue, brandYellow = 0xe4002b, 0x0057b8, 0xffb81c
	paper, gilt                      = 0xf1ead8, 0xb08d3c
	// none is no backdrop, anyColor is some backdrop, and hollow is a transparent pixel.
	none, anyColor, hollow = 1 << 24, 2 << 24, 3 << 24
)

// artwork is a picture of 600×400 pixels, with the colors that a person sees in it.
type artwork struct {
	paint    func(x, y float64) uint32
	colors   []uint32
	backdrop uint32
}

// render smooths edges with four samples to a pixel, as a drawing program would.
func (a artwork) render() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, 600, 400))
	for at := range len(img.Pix) / 4 {
		var sums [4]uint32
		for _, offset := range [...][2]float64{{0.125, 0.375}, {0.625, 0.125}, {0.875, 0.625}, {0.375, 0.875}} {
			if c := a.paint(float64(at%600)+offset[0], float64(at/600)+offset[1]); c != hollow {
				sums = [4]uint32{sums[0] + c>>16, sums[1] + c>>8&255, sums[2] + c&255, sums[3] + 1}
			}
		}
		for channel := range 3 {
			img.Pix[4*at+channel] = uint8(sums[channel] / max(sums[3], 1))
		}
		img.Pix[4*at+3] = uint8(255 * sums[3] / 4)
	}
	return img
}

// shaded is a color in a share of the light.
func shaded(c uint32, light float64) uint32 {
	level := func(shift int) uint32 { return uint32(min(light*float64(c>>shift&255)+0.5, 255)) << shift }
	return level(16) | level(8) | level(0)
}

func square(x float64) float64 { return x * x }

func fromMiddle(x, y float64) float64 { return math.Sqrt((x-300)*(x-300) + (y-200)*(y-200)) }

// fromRim is the distance from the nearest side.
func fromRim(x, y float64) float64 { return min(x, y, 600-x, 400-y) }

// onGround paints a disc of the brand's blue on a ground.
func onGround(ground func(x, y float64) uint32, backdrop uint32) artwork {
	paint := func(x, y float64) uint32 {
		if fromMiddle(x, y) < 90 {
			return brandBlue
		}
		return ground(x, y)
	}
	return artwork{paint, []uint32{brandBlue}, backdrop}
}

// waves paints three wavy lines of some thickness on a ground.
func waves(thickness float64, ground, backdrop uint32, inks ...uint32) artwork {
	paint := func(x, y float64) uint32 {
		for i, ink := range inks {
			phase := x/40 + float64(2*i)
			inChart := math.Abs(y-200) < 85 && x > 30 && x < 570
			if inChart && math.Abs(y-200-80*math.Sin(phase)) < thickness*math.Hypot(0.5, math.Cos(phase)) {
				return ink
			}
		}
		return ground
	}
	return artwork{paint, inks, backdrop}
}

// pattern repeats some colors, by a number for each point.
func pattern(number func(x, y float64) int, inks ...uint32) artwork {
	return artwork{func(x, y float64) uint32 { return inks[number(x, y)%len(inks)] }, inks, none}
}

// bordered paints a landscape inside a border, which returns hollow within.
func bordered(border func(x, y float64) uint32, backdrop uint32) artwork {
	paint := func(x, y float64) uint32 {
		if c := border(x, y); c != hollow {
			return c
		}
		if y < 200+20*math.Sin(x/50) {
			return sky
		}
		return green
	}
	return artwork{paint, []uint32{sky, green}, backdrop}
}

func artworks() map[string]artwork {
	brand := []uint32{brandRed, brandBlue, brandYellow}
	when := func(holds bool, c uint32) uint32 {
		if holds {
			return c
		}
		return hollow
	}
	return map[string]artwork{
		"thin lines on white":   waves(2, white, white, brand...),
		"thin lines on black":   waves(2, 0, 0, brand...),
		"thin lines on nothing": waves(2, hollow, none, brand...),
		"black and gray lines":  waves(2.5, white, white, 0x111111, 0x888888),
		"two shades of one hue": waves(2.5, white, white, brandBlue, 0x80abdb),
		"slanted stripes": pattern(func(x, y float64) int {
			return int((x + 0.7*y) / 4)
		}, brandRed, brandBlue),
		"a fine check": pattern(func(x, y float64) int { return int(x/2) + int(y/2) }, 0, white),
		"a color between two": pattern(func(x, _ float64) int {
			return int(x / 3)
		}, 0xff0000, 0xff8000, 0xffff00),
		"two reds that are near": pattern(func(x, _ float64) int { return int(x / 300) }, brandRed, 0xc8102e),
		"a flag":                 onGround(func(_, _ float64) uint32 { return 0x006a4e }, 0x006a4e),
		"a gray sweep":           onGround(func(_, y float64) uint32 { return shaded(0xf8f8f8, 1-y/900) }, anyColor),
		"a slanted sweep in orange": onGround(func(x, y float64) uint32 {
			return shaded(0xf0a060, 1-(x+y)/2000)
		}, anyColor),
		"a vignette": onGround(func(x, y float64) uint32 {
			return shaded(0xe8e4e0, 1-square(fromMiddle(x, y)/480))
		}, anyColor),
		"a spotlight on black": onGround(func(x, y float64) uint32 {
			return shaded(0x606060, 0.1+math.Exp(-square(fromMiddle(x, y)/130)))
		}, anyColor),
		"a soft shadow": onGround(func(x, y float64) uint32 {
			return shaded(white, 1-0.5*math.Exp(-square((x-340)/120)-square((y-290)/35)))
		}, white),
		"a scan with two dark edges": onGround(func(x, y float64) uint32 {
			return min(when(x < 10+y/40 || y > 388, 0x181818), paper)
		}, paper),
		"letterbox bars": bordered(func(_, y float64) uint32 { return when(y < 52 || y > 348, 0) }, 0),
		"pillarbox bars": bordered(func(x, _ float64) uint32 { return when(x < 90 || x > 510, 0) }, 0),
		"a carved gilt frame": bordered(func(x, y float64) uint32 {
			carving := 0.25*math.Sin(fromRim(x, y)/4) + 0.2*math.Sin(x/5)*math.Sin(y/5)
			return when(fromRim(x, y) < 55, shaded(gilt, 0.9+carving))
		}, anyColor),
		"a frame and a mat": bordered(func(x, y float64) uint32 {
			if fromRim(x, y) < 22 {
				return brown
			}
			return when(fromRim(x, y) < 70 || y > 310, paper)
		}, paper),
	}
}

func levelsApart(a, b colorspace.RGB) float64 {
	apart := func(a, b uint8) float64 { return math.Abs(float64(a) - float64(b)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B))
}

// check wants each true color within a tolerance in levels, and under 10% of other colors.
func (a artwork) check(t *testing.T, p *picture.Picture, tolerance float64) {
	t.Helper()
	got := color.ColorsOf(describe(t, p), 5, method.IgnoreBackground)
	strays := 1.0
	for _, want := range a.colors {
		at := slices.IndexFunc(got.Palette, func(s color.Swatch) bool {
			return levelsApart(s.Color, rgb(want)) <= tolerance
		})
		if at < 0 {
			t.Fatalf("%06x is not in %v", want, got.Palette)
		}
		strays -= got.Palette[at].Share
	}
	if strays >= 0.1 {
		t.Errorf("%.2f of %v is strays", strays, got.Palette)
	}
	if (got.Backdrop == nil) != (a.backdrop == none) ||
		a.backdrop < none && levelsApart(got.Backdrop.Color, rgb(a.backdrop)) > tolerance {
		t.Errorf("the backdrop is %v, want %06x", got.Backdrop, a.backdrop)
	}
}

func TestArtworkHasItsTrueColors(t *testing.T) {
	for name, a := range artworks() {
		t.Run(name, func(t *testing.T) { a.check(t, picture.FromImage(a.render(), picture.WorkingSide), 0) })
	}
}

func TestCompressedArtworkHasAboutItsTrueColors(t *testing.T) {
	all := artworks()
	all["lines"] = waves(6, white, white, brandRed, brandBlue, brandYellow)
	for _, name := range []string{
		"lines", "black and gray lines", "a flag", "a vignette", "a soft shadow", "letterbox bars",
	} {
		t.Run(name, func(t *testing.T) {
			var file bytes.Buffer
			if err := jpeg.Encode(&file, all[name].render(), &jpeg.Options{Quality: 88}); err != nil {
				t.Fatal(err)
			}
			p, _, err := new(picture.Decoder).Decode(t.Context(), file.Bytes(), picture.WorkingSide)
			if err != nil {
				t.Fatal(err)
			}
			all[name].check(t, p, 10)
		})
	}
}
