package picture_test

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

// striped is red, with a blue stripe of some height in every three.
func striped(width, height, stripe int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		ink := color.NRGBA{R: 255, A: 255}
		if y/stripe%3 == 0 {
			ink = color.NRGBA{B: 255, A: 255}
		}
		draw.Draw(img, image.Rect(0, y, width, y+1), image.NewUniform(ink), image.Point{}, draw.Src)
	}
	return img
}

// shareNear is the share of a picture's pixels that are within a tolerance of a color.
func shareNear(p *picture.Picture, c colorspace.RGB, tolerance float64) float64 {
	count := 0
	for at := range p.Pixels() {
		if p.Color(at).OKLab().DeltaE(c.OKLab()) <= tolerance {
			count++
		}
	}
	return float64(count) / float64(p.Pixels())
}

func TestUnaveragedPixelsKeepTheColorsAndSharesOfFineStripes(t *testing.T) {
	paletted := func(w io.Writer, img image.Image) error {
		indexed := image.NewPaletted(img.Bounds(), palette.WebSafe)
		draw.Draw(indexed, img.Bounds(), img, image.Point{}, draw.Src)
		return gif.Encode(w, indexed, nil)
	}
	compressed := func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: 95}) }
	for name, c := range map[string]struct {
		encode    func(io.Writer, image.Image) error
		tolerance float64
	}{"png": {png.Encode, 0}, "gif": {paletted, 0}, "jpeg": {compressed, 0.04}} {
		var file bytes.Buffer
		if err := c.encode(&file, striped(240, 768, 2)); err != nil {
			t.Fatal(err)
		}
		p, _, err := new(picture.Decoder).Decode(t.Context(), file.Bytes(), picture.WorkingSide)
		if err != nil || p.Unaveraged == nil {
			t.Fatalf("%s has no unaveraged pixels: %v", name, err)
		}
		blue := shareNear(p.Unaveraged, colorspace.RGB{B: 255}, c.tolerance)
		red := shareNear(p.Unaveraged, colorspace.RGB{R: 255}, c.tolerance)
		if math.Abs(blue-1.0/3) > 0.04 || red+blue < 0.999 {
			t.Errorf("%s has %.3f blue and %.3f red", name, blue, red)
		}
	}
}

func TestDetailTooFineToSeeIsAveragedEvenSo(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 2400, 40))
	for i := range img.Pix {
		img.Pix[i] = uint8((i + i/img.Stride) % 2 * 200)
	}
	p := picture.FromImage(img, picture.WorkingSide)
	if gray := shareNear(p.Unaveraged, colorspace.RGB{R: 100, G: 100, B: 100}, 0); gray != 1 {
		t.Errorf("%.2f of a dither pattern is gray", gray)
	}
}
