package synth

import (
	"bytes"
	"image/jpeg"
	"math"

	"github.com/huedex/huedex/picture"
)

// Dim multiplies every sRGB level by a factor, which brightens when it is over 1.
func Dim(p *picture.Picture, factor float64) *picture.Picture { return Tint(p, factor, factor, factor) }

// Tint multiplies each channel by its own gain, as another white balance would.
func Tint(p *picture.Picture, red, green, blue float64) *picture.Picture {
	return window{width: p.Width, height: p.Height}.copy(p, [3]float64{red, green, blue})
}

// Crop keeps a share of each side. The position of what is kept runs from 0
// (left, top) to 1 (right, bottom).
func Crop(p *picture.Picture, keep, x, y float64) *picture.Picture {
	w := window{width: scaled(p.Width, keep), height: scaled(p.Height, keep)}
	w.left, w.top = int(x*float64(p.Width-w.width)), int(y*float64(p.Height-w.height))
	return w.copy(p, [3]float64{1, 1, 1})
}

// Shrink area-averages the picture to a share of its width and height.
func Shrink(p *picture.Picture, factor float64) *picture.Picture {
	return p.Reduce(scaled(max(p.Width, p.Height), factor))
}

// Recompress passes the colors through JPEG at a quality from 1 to 100, and keeps the alpha.
func Recompress(p *picture.Picture, quality int) (*picture.Picture, error) {
	opaque := &picture.Picture{Width: p.Width, Height: p.Height, R: p.R, G: p.G, B: p.B}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, opaque.Image(), &jpeg.Options{Quality: quality}); err != nil {
		return nil, err
	}
	img, err := jpeg.Decode(&file)
	if err != nil {
		return nil, err
	}
	out := picture.FromImage(img, 0)
	out.A = p.A
	return out, nil
}

func scaled(pixels int, share float64) int { return max(1, int(math.Round(float64(pixels)*share))) }
