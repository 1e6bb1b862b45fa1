// Package pixels compares decoded pictures. It tells whether two are copies and
// which is the better, and how one was edited from another. It knows nothing of
// files or of the index.
package pixels

import (
	"encoding/binary"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/picture"
)

// An Image is one frame of a picture, in the form in which it is compared. It is
// safe for concurrent use.
type Image struct {
	// luma has the full size, and blue and red, JPEG's Cb and Cr, half of it. They
	// show a transparent picture on white.
	luma, blue, red channel
	// alpha has no samples if the picture is opaque.
	alpha channel
	// digest is equal for equal pixels.
	digest xxh3.Uint128
	// fewColors is set for a lossless picture whose colors fit in a palette, and
	// posterized if they seem to have been reduced to that.
	fewColors, posterized bool
	info                  picture.Info
	picture.Encoding
	fileBytes int64

	thumbnailOnce sync.Once
	tiny          thumbnail
}

// NewImage converts a frame. The info and the size in bytes are its file's.
func NewImage(p *picture.Picture, info picture.Info, fileBytes int64) *Image {
	img := &Image{info: info, Encoding: info.Encoding, fileBytes: fileBytes}
	width, height := float64(p.Width), float64(p.Height)
	if p.A != nil {
		img.alpha = channel{plane[uint8]{p.Width, p.Height, p.A}, width, height}
		p = onWhite(p)
	}
	img.digest = digest(p, img.alpha.samples)
	if info.Encoding.Lossless {
		img.fewColors, img.posterized = countColors(p)
	}
	img.luma = channel{toLuma(p), width, height}
	blue, red := toChroma(p)
	img.blue = channel{blue, width / 2, height / 2}
	img.red = channel{red, width / 2, height / 2}
	return img
}

// Memory is about how many bytes the image holds.
func (img *Image) Memory() int64 {
	return int64(len(img.luma.samples)*3/2 + len(img.alpha.samples))
}

func (img *Image) thumbnail() thumbnail {
	img.thumbnailOnce.Do(func() { img.tiny = newThumbnail(img.luma) })
	return img.tiny
}

func (img *Image) pixels() int { return len(img.luma.samples) }

func (img *Image) transparent() bool { return img.alpha.samples != nil }

// deep reports whether the file keeps exact levels of more than 8 bits.
func (img *Image) deep() bool { return img.Lossless && img.Deep }

func onWhite(p *picture.Picture) *picture.Picture {
	flat := picture.New(p.Width, p.Height, false)
	for _, planes := range [][2][]uint8{{flat.R, p.R}, {flat.G, p.G}, {flat.B, p.B}} {
		for i, alpha := range p.A {
			ink := uint32(255-planes[1][i]) * uint32(alpha)
			planes[0][i] = uint8(255 - (ink+127)/255)
		}
	}
	return flat
}

func digest(p *picture.Picture, alpha []uint8) xxh3.Uint128 {
	hash := xxh3.New()
	width := binary.LittleEndian.AppendUint64(nil, uint64(p.Width))
	for _, part := range [][]uint8{width, p.R, p.G, p.B, alpha} {
		_, _ = hash.Write(part) // a hash never fails
	}
	return hash.Sum128()
}

// countColors tells a picture that was reduced to a palette from one that never
// had more colors: a gray photo, or a drawing, which is mostly runs of one color.
func countColors(p *picture.Picture) (few, posterized bool) {
	const paletteSize = 256
	colors := map[uint32]bool{}
	var grays [256]bool
	previous := uint32(1 << 24)
	runs := 0
	for i := range p.R {
		color := uint32(p.R[i])<<16 | uint32(p.G[i])<<8 | uint32(p.B[i])
		if color == previous {
			continue
		}
		previous = color
		runs++
		if color == uint32(p.R[i])*0x010101 {
			grays[p.R[i]] = true
			continue
		}
		colors[color] = true
		if len(colors) > paletteSize {
			return false, false
		}
	}
	count := len(colors)
	for _, used := range grays {
		if used {
			count++
		}
	}
	few = count <= paletteSize
	return few, few && len(colors) > 0 && 4*runs > p.Pixels()
}

// toLuma and toChroma use JPEG's formulas.
func toLuma(p *picture.Picture) plane[uint8] {
	luma := newPlane[uint8](p.Width, p.Height)
	mixBytes(luma.samples, p.R, p.G, p.B, 0.299, 0.587, 0.114)
	return luma
}

func toChroma(p *picture.Picture) (blue, red plane[uint8]) {
	blue = newPlane[uint8]((p.Width+1)/2, (p.Height+1)/2)
	red = newPlane[uint8](blue.width, blue.height)
	// The last column is repeated, if the width is odd.
	sums := make([]float32, 2*blue.width)
	for y := range blue.height {
		for i, out := range [2][]uint8{blue.row(y), red.row(y)} {
			weights := [2][3]float32{{-0.168736, -0.331264, 0.5}, {0.5, -0.418688, -0.081312}}[i]
			clear(sums)
			for _, row := range [2]int{2 * y, min(2*y+1, p.Height-1)} {
				for c, levels := range [3][]uint8{p.R, p.G, p.B} {
					addBytes(sums[:p.Width], levels[row*p.Width:], weights[c]/4)
				}
			}
			sums[len(sums)-1] = sums[p.Width-1]
			for x := range out {
				// The sum reaches 127.5, which must not round up to 256.
				out[x] = uint8(sums[2*x] + sums[2*x+1] + 128.49)
			}
		}
	}
	return blue, red
}
