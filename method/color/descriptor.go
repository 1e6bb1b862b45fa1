package color

import (
	"math"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
)

// A descriptor is a series of planes, each with one byte for every slot, and
// then the traits. Slots 0 to 9 hold the picture's colors, largest first, and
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
	// The color in sRGB, which only people need.
	rgbPlanes  = coverPlanes + (cellCount+1)/2
	planeCount = rgbPlanes + 3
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
	gridSide     = 3
	cellCount    = gridSide * gridSide
	chromaScale  = 750
	traitsOffset = planeCount * slots
	width        = traitsOffset + traitCount

	// MaxColors is the most colors that a picture's palette has, besides its backdrop.
	MaxColors = backdropSlot
)

type descriptor [width]byte

func view(bytes []byte) *descriptor { return (*descriptor)(bytes) }

func (d *descriptor) plane(plane int) *[slots]uint8 { return (*[slots]uint8)(d[plane*slots:]) }

func (d *descriptor) trait(trait int) float64 { return float64(d[traitsOffset+trait]) / 255 }

func (d *descriptor) color(slot int) colorspace.RGB {
	return colorspace.RGB{R: d.plane(rgbPlanes)[slot], G: d.plane(rgbPlanes + 1)[slot], B: d.plane(rgbPlanes + 2)[slot]}
}

func (d *descriptor) setColor(slot int, p *patch) {
	d.plane(rgbPlanes)[slot], d.plane(rgbPlanes + 1)[slot], d.plane(rgbPlanes + 2)[slot] = p.color.R, p.color.G, p.color.B
	d.plane(lightnessPlane)[slot], d.plane(chromaPlane)[slot], d.plane(huePlane)[slot] = polarBytes(p.lab)
	d.plane(firstNamePlane)[slot], d.plane(secondNamePlane)[slot] = p.names[0], p.names[1]
}

// swatch names a slot's color by the basic name that a filter sees.
func (d *descriptor) swatch(slot int, share float64) Swatch {
	return newSwatch(d.color(slot), colorspace.Name(d.plane(firstNamePlane)[slot]>>4), share)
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
	return uint8(255*c.L + 0.5), uint8(chromaScale*c.Chroma() + 0.5), hueByte(hueOf(c))
}

// hueOf is in degrees, from 0 to 360.
func hueOf(c colorspace.OKLab) float64 { return 180 + math.Atan2(-c.B, -c.A)*180/math.Pi }

func hueByte(degrees float64) uint8 { return uint8(int(degrees*256/360 + 0.5)) }

// nameBytes splits a color between its two best names. The first always has more than half.
func nameBytes(c colorspace.OKLab) (first, second uint8) {
	memberships := c.Memberships()
	var best [2]int
	var fits [2]float64
	for name, membership := range memberships {
		switch {
		case membership > fits[0]:
			best, fits = [2]int{name, best[0]}, [2]float64{membership, fits[0]}
		case membership > fits[1]:
			best[1], fits[1] = name, membership
		}
	}
	lesser := min(int(wholeNibble*fits[1]/(fits[0]+fits[1])+0.4), wholeNibble/2)
	return uint8(best[0]<<4 | lesser), uint8(best[1]<<4 | (wholeNibble - lesser))
}

// Describe lists the colors with their places, and the traits.
func (colorMethod) Describe(bytes []byte) any {
	type swatch struct {
		Hex      string  `json:"hex"`
		Name     string  `json:"name"`
		Share    float64 `json:"share"`
		Place    string  `json:"place"`
		Backdrop bool    `json:"backdrop,omitempty"`
		Covers   grid    `json:"covers"`
	}
	d, swatches := view(bytes), []swatch{}
	for slot := range slots {
		if share := float64(d.plane(sharePlane)[slot]) / wholeShare; share > 0 {
			covers := d.covers(slot)
			place := covers.inWords()
			for cell, cover := range covers {
				covers[cell] = hundredths(cover)
			}
			swatches = append(swatches, swatch{d.color(slot).Hex(), d.name(slot), share, place, slot == backdropSlot, covers})
		}
	}
	return map[string]any{"colors": swatches, "colorless": hundredths(d.trait(colorlessTrait)), "colorful": hundredths(d.trait(colorfulTrait))}
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }
