package shrink

import (
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"
)

// areaAverage is the definition: the alpha-weighted mean of the part of the
// image that pixel i of a width×height result covers.
func areaAverage(img image.Image, width, height, i int) (mean [4]float64) {
	bounds := img.Bounds()
	stepX, stepY := float64(bounds.Dx())/float64(width), float64(bounds.Dy())/float64(height)
	left, top := float64(i%width)*stepX, float64(i/width)*stepY
	for y := int(top); float64(y) < top+stepY && y < bounds.Dy(); y++ {
		for x := int(left); float64(x) < left+stepX && x < bounds.Dx(); x++ {
			area := (min(float64(x+1), left+stepX) - max(float64(x), left)) *
				(min(float64(y+1), top+stepY) - max(float64(y), top))
			r, g, b, a := img.At(bounds.Min.X+x, bounds.Min.Y+y).RGBA()
			for c, sample := range []uint32{r, g, b, a} {
				mean[c] += area * float64(sample)
			}
		}
	}
	return [4]float64{
		255 * mean[0] / mean[3],
		255 * mean[1] / mean[3],
		255 * mean[2] / mean[3],
		mean[3] / (257 * stepX * stepY),
	}
}

func checkAverages(t *testing.T, p *Planes, img image.Image, side int, tolerance float64) {
	t.Helper()
	if width, height := Fit(img.Bounds().Dx(), img.Bounds().Dy(), side); p.Width != width || p.Height != height {
		t.Fatalf("side %d: the size is %d×%d, want %d×%d", side, p.Width, p.Height, width, height)
	}
	rgba := p.Image().Pix
	for i := range p.R {
		want := areaAverage(img, p.Width, p.Height, i)
		for c, got := range rgba[4*i:][:4] {
			// The reference has too few bits for the color of a pixel that is nearly transparent.
			if (c == 3 || want[3] > 16) && math.Abs(float64(got)-want[c]) > tolerance {
				t.Fatalf("side %d: channel %d of pixel %d is %d, want %.2f", side, c, i, got, want[c])
			}
		}
	}
}

// noiseImages returns an image of each standard type.
func noiseImages(bounds image.Rectangle) map[string]image.Image {
	random := rand.NewChaCha8([32]byte{})
	noise := image.NewNRGBA64(bounds)
	_, _ = random.Read(noise.Pix)
	images := map[string]image.Image{}
	for _, img := range []draw.Image{
		image.NewRGBA(bounds), image.NewNRGBA(bounds), image.NewRGBA64(bounds), image.NewNRGBA64(bounds),
		image.NewGray(bounds), image.NewGray16(bounds), image.NewCMYK(bounds),
	} {
		draw.Draw(img, bounds, noise, bounds.Min, draw.Src)
		images[fmt.Sprintf("%T", img)[len("*image."):]] = img
	}
	paletted := image.NewPaletted(
		bounds,
		append(color.Palette{color.Transparent, color.NRGBA{R: 200, A: 90}}, palette.Plan9[2:]...),
	)
	_, _ = random.Read(paletted.Pix)
	images["Paletted"] = paletted
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		img := image.NewNYCbCrA(bounds, ratio)
		_, _ = random.Read(img.A)
		for _, samples := range [][]uint8{img.Y, img.Cb, img.Cr} {
			_, _ = random.Read(samples)
			for i := range samples {
				samples[i] = 96 + samples[i]/4 // within the gamut, where averaging and conversion commute
			}
		}
		images[ratio.String()], images[ratio.String()+"Alpha"] = &img.YCbCr, img
	}
	return images
}

func TestImageAveragesAreas(t *testing.T) {
	for name, whole := range noiseImages(image.Rect(0, 0, 75, 50)) {
		t.Run(name, func(t *testing.T) {
			tolerance := 0.6
			if name[0] == 'Y' {
				tolerance = 1.2 // package color scales YCbCr by 256/257
			}
			for _, part := range []image.Rectangle{
				whole.Bounds(), image.Rect(3, 5, 70, 48), image.Rect(9, 1, 10, 50), image.Rect(7, 7, 8, 8),
			} {
				img := whole.(interface {
					SubImage(image.Rectangle) image.Image
				}).SubImage(part)
				for _, side := range []int{0, 1, 7, 25, 64, 128} {
					checkAverages(t, Image(img, side), img, side, tolerance)
				}
			}
		})
	}
}

func TestImageTakesAnyImage(t *testing.T) {
	for name, img := range noiseImages(image.Rect(-7, -5, 10, 4)) {
		checkAverages(t, Image(struct{ image.Image }{img}, 5), img, 5, 0.6)
		if p := Image(img, 0); p.Width != 17 || p.Height != 9 {
			t.Errorf("%s left of the origin became %d×%d", name, p.Width, p.Height)
		}
	}
	if p := Image(image.NewRGBA(image.Rect(0, 0, 0, 9)), 5).Reduce(2); len(p.R) != 0 {
		t.Errorf("an empty image has %d pixels", len(p.R))
	}
}

func TestReduceAveragesAreas(t *testing.T) {
	images := noiseImages(image.Rect(0, 0, 61, 90))
	for name, opaque := range map[string]bool{"NRGBA": false, "CMYK": true} {
		full := Image(images[name], 0)
		for _, side := range []int{0, 3, 45, 89} {
			p := full.Reduce(side)
			checkAverages(t, p, full.Image(), side, 0.6)
			if (p.A == nil) != opaque {
				t.Errorf("%s at side %d: opaque is %t", name, side, p.A == nil)
			}
		}
	}
}

func TestVideoRangeReachesBlackAndWhite(t *testing.T) {
	row := func(samples ...uint8) Channel { return channelOf(samples, 3, Whole(3, 1)) }
	p := Job{Width: 3, Height: 1, ToRGB: &VideoRange}.Channels(row(16, 235, 81), row(128, 128, 90), row(128, 128, 240))
	if got := fmt.Sprintf("%d %d %d", p.R, p.G, p.B); got != "[0 255 254] [0 255 0] [0 255 0]" {
		t.Errorf("black, white and red have the planes %s", got)
	}
}

func BenchmarkFromImage2MP(b *testing.B) {
	images := noiseImages(image.Rect(0, 0, 1600, 1200))
	for _, name := range []string{
		"YCbCrSubsampleRatio420", "YCbCrSubsampleRatio420Alpha", "RGBA", "NRGBA", "Paletted", "Gray", "NRGBA64",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Image(images[name], 128)
			}
		})
	}
}

func BenchmarkReduce(b *testing.B) {
	p := New(300, 200, false)
	for b.Loop() {
		p.Reduce(128)
	}
}
