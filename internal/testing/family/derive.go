package family

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"

	"golang.org/x/image/draw"
)

// Encode returns a JPEG file of a quality from 1 to 100, or for 0 a PNG file.
func Encode(img image.Image, quality int) []byte {
	var file bytes.Buffer
	var err error
	if quality == 0 {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img)
	} else {
		err = jpeg.Encode(&file, img, &jpeg.Options{Quality: quality})
	}
	if err != nil {
		panic(err)
	}
	return file.Bytes()
}

// Resize multiplies both sides by a factor.
func Resize(img image.Image, factor float64) *image.RGBA {
	return stretch(img, factor, factor)
}

func stretch(img image.Image, across, down float64) *image.RGBA {
	size := img.Bounds().Size()
	resized := image.NewRGBA(image.Rect(0, 0, int(across*float64(size.X)+0.5), int(down*float64(size.Y)+0.5)))
	draw.CatmullRom.Scale(resized, resized.Rect, img, img.Bounds(), draw.Src, nil)
	return resized
}

// Copies returns three files: the picture recompressed, reduced and enlarged.
func Copies(img image.Image, random *rand.Rand) [3][]byte {
	return [3][]byte{
		Encode(img, 40+random.IntN(35)),
		Encode(Resize(img, 0.35+0.5*random.Float64()), 40+random.IntN(55)),
		Encode(Resize(img, 1.25+0.75*random.Float64()), 60+random.IntN(35)),
	}
}

// Edits are the changes that [Edit] can make, as huedex names them.
var Edits = []string{
	"cropped", "bordered", "stretched", "turned", "mirrored", "watermarked or captioned", "brightened", "gray",
}

// Edit returns a version of a picture.
func Edit(img image.Image, change string, random *rand.Rand) image.Image {
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	// paint makes a picture from the pixels at other places. Beyond the old one, it is black.
	paint := func(width, height int, from func(x, y int) (int, int)) canvas {
		c := canvas{image.NewRGBA(image.Rect(0, 0, width, height)), random}
		for i := range width * height {
			var red, green, blue uint32
			if at := image.Pt(from(i%width, i/width)); at.In(img.Bounds()) {
				red, green, blue, _ = img.At(at.X, at.Y).RGBA()
			}
			c.SetRGBA(i%width, i/width, color.RGBA{uint8(red >> 8), uint8(green >> 8), uint8(blue >> 8), 255})
		}
		return c
	}
	same := func(x, y int) (int, int) { return x, y }
	switch change {
	case "cropped":
		kept := math.Sqrt(0.5 + 0.47*random.Float64())
		keptWidth, keptHeight := int(kept*float64(width)), int(kept*float64(height))
		left, top := random.IntN(width-keptWidth+1), random.IntN(height-keptHeight+1)
		return paint(keptWidth, keptHeight, func(x, y int) (int, int) { return x + left, y + top }).RGBA
	case "bordered":
		border := height/25 + random.IntN(height/10)
		return paint(width+2*border, height+2*border, func(x, y int) (int, int) { return x - border, y - border }).RGBA
	case "stretched":
		return stretch(img, 1, 1.15+0.35*random.Float64())
	case "turned":
		return paint(height, width, func(x, y int) (int, int) { return y, height - 1 - x }).RGBA
	case "mirrored":
		return paint(width, height, func(x, y int) (int, int) { return width - 1 - x, y }).RGBA
	case "watermarked or captioned":
		c := paint(width, height, same)
		x, y := random.IntN(width/2), height/4+random.IntN(height*2/3)
		c.text(x+1, y+1, height/7, color.NRGBA{0, 0, 0, 120}, "SAMPLE")
		c.text(x, y, height/7, color.NRGBA{255, 255, 255, 200}, "SAMPLE")
		return c.RGBA
	case "brightened":
		c := paint(width, height, same)
		gain := 1.15 + 0.2*random.Float64()
		for i, level := range c.Pix {
			c.Pix[i] = clamp(gain * float64(level))
		}
		return c.RGBA
	case "gray":
		gray := image.NewGray(img.Bounds())
		draw.Draw(gray, gray.Rect, img, image.Point{}, draw.Src)
		return gray
	}
	panic("no edit is called " + change)
}
