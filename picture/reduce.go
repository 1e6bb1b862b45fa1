package picture

import (
	"image"
	"image/draw"
)

// FromImage area-averages an sRGB image to at most side pixels on its long
// side, weighting each pixel by its alpha. A side of 0 keeps the full size.
func FromImage(img image.Image, side int) *Picture {
	bounds := img.Bounds()
	source := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), bounds.Dy()))
	draw.Draw(source, source.Rect, img, bounds.Min, draw.Src)
	width, height := Fit(bounds.Dx(), bounds.Dy(), side)
	p := New(width, height, !source.Opaque())
	stepX, stepY := float64(bounds.Dx())/float64(width), float64(bounds.Dy())/float64(height)
	for i := range p.R {
		left, top := float64(i%width)*stepX, float64(i/width)*stepY
		var sum [4]float64
		for y := int(top); float64(y) < top+stepY && y < bounds.Dy(); y++ {
			for x := int(left); float64(x) < left+stepX && x < bounds.Dx(); x++ {
				area := (min(float64(x+1), left+stepX) - max(float64(x), left)) * (min(float64(y+1), top+stepY) - max(float64(y), top))
				for c := range sum {
					sum[c] += area * float64(source.Pix[y*source.Stride+4*x+c])
				}
			}
		}
		if sum[3] > 0 {
			p.R[i], p.G[i], p.B[i] = uint8(255*sum[0]/sum[3]+0.5), uint8(255*sum[1]/sum[3]+0.5), uint8(255*sum[2]/sum[3]+0.5)
		}
		if p.A != nil {
			p.A[i] = uint8(sum[3]/(stepX*stepY) + 0.5)
		}
	}
	return p
}

// Reduce area-averages the picture to at most side pixels on its long side.
func (p *Picture) Reduce(side int) *Picture { return FromImage(p.Image(), side) }
