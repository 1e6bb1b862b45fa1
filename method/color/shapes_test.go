package color_test

import (
	"flag"
	"image"
	imagecolor "image/color"
	imagedraw "image/draw"
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/picture"
)

var collageCount = flag.Int("collages", 150, "the number of random pictures to describe")

// collage is some boxes and lines of any size on a ground, at times half transparent.
func collage(random *rand.Rand) *image.NRGBA {
	side := func() int { return 1 + random.IntN(2<<random.IntN(9)) }
	img := image.NewNRGBA(image.Rect(0, 0, side(), side()))
	level := func() uint8 { return [...]uint8{0, 255, 250, uint8(random.IntN(256))}[random.IntN(4)] }
	box := img.Rect
	for range 1 + random.IntN(1<<random.IntN(7)) {
		gray := level()
		ink := imagecolor.NRGBA{R: gray, G: gray, B: gray, A: 255}
		if random.IntN(2) == 0 {
			ink = imagecolor.NRGBA{R: level(), G: level(), B: level(), A: max(level(), level())}
		}
		imagedraw.Draw(img, box, image.NewUniform(ink), image.Point{}, imagedraw.Src)
		corner := image.Pt(random.IntN(img.Rect.Dx()), random.IntN(img.Rect.Dy()))
		box = image.Rectangle{Min: corner, Max: corner.Add(image.Pt(side(), side()))}
		if random.IntN(4) == 0 {
			box = img.Rect.Inset(random.IntN(30))
		}
	}
	return img
}

func TestAnyOpaquePictureHasColorsAndAMainOne(t *testing.T) {
	for seed := range *collageCount {
		img := collage(rand.New(rand.NewPCG(uint64(seed), 5)))
		d := describe(t, picture.FromImage(img, picture.WorkingSide))
		for _, n := range []int{0, 3, 8, 16} {
			colors := color.ColorsOf(d, n, method.IgnoreBackground)
			total := 0.0
			for _, swatch := range colors.Palette {
				total += swatch.Share
			}
			if total > 1.0001 || img.Opaque() && (total == 0 || colors.Main == nil) || color.IsConverted(d) {
				t.Fatalf("picture %d of %v has %+v", seed, img.Rect, colors)
			}
		}
	}
}
