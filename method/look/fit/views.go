package main

import (
	"image"
	"math"
	"math/rand/v2"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/huedex/huedex/picture"
)

// viewsOf returns an opaque picture at the working size, and others that a camera might have taken of its subject.
func viewsOf(p *picture.Picture, random *rand.Rand) []*picture.Picture {
	// Interpolating in an enlargement keeps the views as sharp as the picture.
	flat := p.Image()
	large := image.NewRGBA(image.Rect(0, 0, 2*p.Width, 2*p.Height))
	draw.CatmullRom.Scale(large, large.Rect, flat, flat.Rect, draw.Src, nil)
	all := []*picture.Picture{picture.FromImage(flat, picture.WorkingSide)}
	for len(all) < views {
		all = append(all, relight(reframe(large, random), random))
	}
	return all
}

// reframe crops, stretches and turns a picture a little, and may mirror it.
func reframe(src *image.RGBA, random *rand.Rand) *picture.Picture {
	fullWidth, fullHeight := float64(src.Rect.Dx()), float64(src.Rect.Dy())
	width, height := picture.Fit(src.Rect.Dx(), src.Rect.Dy(), picture.WorkingSide)
	sin, cos := math.Sincos(0.15 * random.NormFloat64())
	stretch := math.Exp(0.1 * random.NormFloat64())

	// The turned frame reaches this far across and down, at a zoom of 1.
	across := math.Abs(cos)*float64(width)/stretch + math.Abs(sin)*float64(height)
	down := math.Abs(sin)*float64(width)/stretch + math.Abs(cos)*float64(height)
	zoom := max(across/fullWidth, down/fullHeight) / (0.7 + 0.3*random.Float64())
	centerX := fullWidth/2 + (random.Float64()-0.5)*(fullWidth-across/zoom)
	centerY := fullHeight/2 + (random.Float64()-0.5)*(fullHeight-down/zoom)

	zoomX := zoom * stretch * float64(1-2*random.IntN(2))
	m := f64.Aff3{zoomX * cos, -zoomX * sin, 0, zoom * sin, zoom * cos, 0}
	m[2] = float64(width)/2 - m[0]*centerX - m[1]*centerY
	m[5] = float64(height)/2 - m[3]*centerX - m[4]*centerY
	dst := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.ApproxBiLinear.Transform(dst, m, src, src.Rect, draw.Src, nil)
	return picture.FromImage(dst, 0)
}

// relight changes a picture's exposure, contrast and white balance, in place.
func relight(p *picture.Picture, random *rand.Rand) *picture.Picture {
	exposure := 0.12 * random.NormFloat64()
	gamma := math.Exp(0.1 * random.NormFloat64())
	for _, plane := range [][]uint8{p.R, p.G, p.B} {
		gain := math.Exp(exposure + 0.025*random.NormFloat64())
		var curve [256]uint8
		for level := range curve {
			curve[level] = uint8(255*min(1, gain*math.Pow(float64(level)/255, gamma)) + 0.5)
		}
		for i, level := range plane {
			plane[i] = curve[level]
		}
	}
	return p
}

// turnHues rotates every color about the gray axis of sRGB.
func turnHues(p *picture.Picture, angle float64) *picture.Picture {
	sin, cos := math.Sincos(angle)
	own := (1 + 2*cos) / 3
	next := (1-cos)/3 - sin/math.Sqrt(3)
	previous := (1-cos)/3 + sin/math.Sqrt(3)
	mix := func(a, b, c uint8) uint8 {
		return uint8(min(max(own*float64(a)+next*float64(b)+previous*float64(c), 0), 255) + 0.5)
	}
	turned := picture.New(p.Width, p.Height, false)
	for i := range p.R {
		r, g, b := p.R[i], p.G[i], p.B[i]
		turned.R[i], turned.G[i], turned.B[i] = mix(r, g, b), mix(g, b, r), mix(b, r, g)
	}
	return turned
}
