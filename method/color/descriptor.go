package color

import (
	"math"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/method/color/internal/palette"
)

// A descriptor is a series of planes, each with one byte for every slot, then the traits,
// and then what only palettes need. Slots 0 to 9 hold the picture's colors, largest first, and
// slot 10 its backdrop. An unused slot is all zero.
const (
	// OKLCH: lightness times 255, chroma times chromaScale, hue in 256ths of a turn.
	lightnessPlane = iota
	chromaPlane
	huePlane
	// The two basic names that fit best, as [kernel.NameMatch] reads them.
	firstNamePlane
	secondNamePlane
	// A color's share of all but the backdrop, in 250ths. The backdrop's is of the whole picture.
	sharePlane
	// The same, weighted toward what the picture is of. It adds up to less for a slight subject.
	// The backdrop has no salience, and instead the share of its enclosed areas among those and the subject.
	saliencePlane
	// How much of each cell of a 3×3 grid the color covers, in 15ths, two cells to a plane.
	coverPlanes
	// isSkin for a model's skin, and otherwise 0.
	skinPlane = coverPlanes + (cellCount+1)/2
	// The color in sRGB, which no scan reads.
	rgbPlanes  = skinPlane + 1
	planeCount = rgbPlanes + 3
)

// The skin plane is read as a plane of names, beside one that is all noName. Every swatch
// but skin is a full member of name 0, so [kernel.NameMatch] clears just the match of skin.
const (
	isSkin = wholeNibble
	noName = 0xff
)

// The traits are qualities of the whole picture, from 0 to 255.
const (
	colorlessTrait = iota
	colorfulTrait
	traitCount
)

const (
	slots        = kernel.PaletteSlots
	backdropSlot = slots - 1
	wholeShare   = kernel.PaletteWhole
	wholeNibble  = kernel.PaletteNibbleWhole
	gridSide     = palette.GridSide
	cellCount    = gridSide * gridSide
	chromaScale  = 750
	traitsOffset = planeCount * slots
)

// After the traits come entries, each a color in sRGB and a share in 250ths.
const (
	entrySize = 4
	// The list has all of the subject's colors, the leading ones first. It is empty in a converted descriptor.
	listOffset = traitsOffset + traitCount
	// The frame's share is of the whole picture.
	frameOffset = listOffset + MaxColors*entrySize
	// Last come the shares of the leading colors when they stand for the whole subject. A drawing has none.
	leadingOffset = frameOffset + entrySize
	width         = leadingOffset + palette.LeadingColors
)

// MaxColors is the most colors that a picture's palette has, besides its backdrop.
const MaxColors = palette.MaxColors

type descriptor [width]byte

func view(bytes []byte) *descriptor { return (*descriptor)(bytes) }

func (d *descriptor) plane(plane int) *[slots]uint8 { return (*[slots]uint8)(d[plane*slots:]) }

func (d *descriptor) trait(trait int) float64 { return float64(d[traitsOffset+trait]) / 255 }

func (d *descriptor) color(slot int) colorspace.RGB {
	at := rgbPlanes*slots + slot
	return colorspace.RGB{R: d[at], G: d[at+slots], B: d[at+2*slots]}
}

// entry returns the color and the share at an offset.
func (d *descriptor) entry(offset int) (colorspace.RGB, float64) {
	return colorspace.RGB{R: d[offset], G: d[offset+1], B: d[offset+2]}, float64(d[offset+3]) / wholeShare
}

// basicName is the one that fits a slot's color best, and that a filter sees.
func (d *descriptor) basicName(slot int) colorspace.Name {
	return colorspace.Name(d.plane(firstNamePlane)[slot] >> 4)
}

func (d *descriptor) swatch(slot int, share float64) Swatch {
	return newSwatch(d.color(slot), d.basicName(slot), share)
}

func (d *descriptor) name(slot int) string { return d.swatch(slot, 0).Name }

// backdropShare is the backdrop's share of all that counts, in 250ths.
func (d *descriptor) backdropShare(background method.Background) uint8 {
	switch background {
	case method.KeepBackground:
		return d.plane(sharePlane)[backdropSlot]
	case method.KeepInterior:
		return d.plane(saliencePlane)[backdropSlot]
	}
	return 0
}

// share is a slot's share of all that counts.
func (d *descriptor) share(slot int, background method.Background) float64 {
	behind := int(d.backdropShare(background))
	if slot == backdropSlot {
		return float64(behind) / wholeShare
	}
	return float64(int(d.plane(sharePlane)[slot])*(wholeShare-behind)) / (wholeShare * wholeShare)
}

// covers returns how much of each cell a slot's color covers, row by row.
func (d *descriptor) covers(slot int) (covers grid) {
	for cell := range covers {
		plane, shift := coverNibble(cell)
		covers[cell] = float64(d.plane(plane)[slot]>>shift&15) / wholeNibble
	}
	return covers
}

func coverNibble(cell int) (plane, shift int) { return coverPlanes + cell/2, cell % 2 * 4 }

func polarBytes(c colorspace.OKLab) (lightness, chroma, hue uint8) {
	polar := c.Polar()
	return uint8(255*polar.Lightness + 0.5), uint8(chromaScale*polar.Chroma + 0.5), hueByte(polar.Hue)
}

func hueByte(degrees float64) uint8 { return uint8(int(degrees*256/360 + 0.5)) }

// Describe lists the colors with their places, and the traits.
func (colorMethod) Describe(bytes []byte) any {
	type swatch struct {
		Hex      string  `json:"hex"`
		Name     string  `json:"name"`
		Share    float64 `json:"share"`
		Place    string  `json:"place"`
		Backdrop bool    `json:"backdrop,omitempty"`
		Skin     bool    `json:"skin,omitempty"`
		Covers   grid    `json:"covers"`
	}
	d := view(bytes)
	swatches := []swatch{}
	for slot := range slots {
		if share := float64(d.plane(sharePlane)[slot]) / wholeShare; share > 0 {
			covers := d.covers(slot)
			place := covers.inWords()
			for cell, cover := range covers {
				covers[cell] = hundredths(cover)
			}
			swatches = append(swatches, swatch{
				Hex: d.color(slot).Hex(), Name: d.name(slot), Share: share, Place: place,
				Backdrop: slot == backdropSlot, Skin: d.plane(skinPlane)[slot] == isSkin, Covers: covers,
			})
		}
	}
	return map[string]any{
		"colors":    swatches,
		"colorless": hundredths(d.trait(colorlessTrait)),
		"colorful":  hundredths(d.trait(colorfulTrait)),
	}
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }
