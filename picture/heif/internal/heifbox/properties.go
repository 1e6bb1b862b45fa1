package heifbox

import (
	"bytes"
	"image"
	"math"
)

// Properties describe a picture item.
type Properties struct {
	// Size is as stored, before cropping and turning.
	Size image.Point
	// Profile is the ICC profile, or nil.
	Profile []byte
	// Coding is nil when the container does not give it.
	Coding *Coding
	// Config is the body of an HEVC item's hvcC box.
	Config []byte
	// Deep is set for an item of more than 8 bits.
	Deep bool

	// aperture is the crop's width, height, and offsets from the center.
	aperture [4]float64
	// The stored picture is shown transposed, and then flipped.
	transposed, flippedX, flippedY bool
	isAlpha                        bool
}

// Coding says what the samples mean, in the codes of ITU-T H.273.
type Coding struct {
	Primaries, Transfer, Matrix int
	FullRange                   bool
}

// Unspecified is the coding of a stream that does not describe its colors.
var Unspecified = Coding{Primaries: 2, Transfer: 2, Matrix: 2}

func (p *Properties) add(kind string, r *reader) {
	switch kind {
	case "ispe":
		r.versionAndFlags()
		p.Size = image.Pt(r.uint(4), r.uint(4))
	case "hvcC":
		const lumaDepthField = 17
		p.Config = r.data
		p.Deep = len(r.data) > lumaDepthField && r.data[lumaDepthField]&7 > 0
	case "av1C":
		p.Deep = r.uint(3)&0x40 != 0
	case "colr":
		switch string(r.bytes(4)) {
		case "prof", "rICC":
			p.Profile = r.data
		case "nclx":
			p.Coding = &Coding{Primaries: r.uint(2), Transfer: r.uint(2), Matrix: r.uint(2)}
			p.Coding.FullRange = r.uint(1)>>7 == 1
		}
	case "clap":
		for i := range p.aperture {
			p.aperture[i] = float64(r.int32()) / float64(max(r.uint(4), 1))
		}
	case "irot":
		for range r.uint(1) & 3 { // quarter turns to the left
			p.transposed, p.flippedX, p.flippedY = !p.transposed, p.flippedY, !p.flippedX
		}
	case "imir":
		if r.uint(1)&1 == 1 {
			p.flippedX = !p.flippedX
		} else {
			p.flippedY = !p.flippedY
		}
	case "auxC":
		r.versionAndFlags()
		p.isAlpha = bytes.HasPrefix(r.data, []byte("urn:mpeg:hevc:2015:auxid:1")) ||
			bytes.HasPrefix(r.data, []byte("urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"))
	}
}

// Crop returns the part of the stored picture that is shown.
func (p *Properties) Crop() image.Rectangle {
	whole := image.Rectangle{Max: p.Size}
	size := image.Pt(int(math.Round(p.aperture[0])), int(math.Round(p.aperture[1])))
	corner := image.Pt(int(p.aperture[2]+float64(p.Size.X-size.X)/2), int(p.aperture[3]+float64(p.Size.Y-size.Y)/2))
	if crop := whole.Intersect(image.Rectangle{corner, corner.Add(size)}); !crop.Empty() {
		return crop
	}
	return whole
}

// Orientation returns the item's turning and mirroring, numbered as in EXIF.
func (p *Properties) Orientation() int {
	orientation := 1
	if p.flippedX != p.flippedY {
		orientation++
	}
	if p.flippedY {
		orientation += 2
	}
	if p.transposed {
		orientation += 4
	}
	return orientation
}

// Turn swaps the sides of a size if the item is shown on its side.
func (p *Properties) Turn(size image.Point) image.Point {
	if p.transposed {
		return image.Pt(size.Y, size.X)
	}
	return size
}
