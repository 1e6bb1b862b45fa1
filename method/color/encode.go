package color

import (
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/palette"
	"github.com/huedex/huedex/picture"
)

func (colorMethod) Extract(p *picture.Picture, dst []byte) {
	view(dst).encode(palette.Extract(p, palette.Options{}))
}

// encode overwrites the descriptor with a palette.
func (d *descriptor) encode(p palette.Palette) {
	*d = descriptor{}
	var weights, saliences [palette.MaxPatches]float64
	var covers [slots]grid
	subject := 0.0
	for slot := range p.Patches {
		patch := &p.Patches[slot]
		d.setPatch(slot, patch)
		weights[slot] = patch.Weight
		saliences[slot] = patch.Salience
		covers[slot] = patch.Covers
		subject += covers[slot].sum() / cellCount
	}
	apportion(d.plane(sharePlane)[:], weights[:], wholeShare)
	apportion(d.plane(saliencePlane)[:], saliences[:], int(p.Prominence*wholeShare+0.5))
	if p.Backdrop.Weight > 0 {
		d.setPatch(backdropSlot, &p.Backdrop)
		covers[backdropSlot] = p.Backdrop.Covers
		share := min(max(math.Round(wholeShare*p.Backdrop.Weight/(subject+p.Backdrop.Weight)), 1), wholeShare-1)
		// The interior's share is no greater, so that a color's mass lies between
		// those with and without the backdrop, which bound the scan.
		interior := min(share, math.Round(wholeShare*p.Enclosed/max(subject+p.Enclosed, 1e-9)))
		d.plane(sharePlane)[backdropSlot] = uint8(share)
		d.plane(saliencePlane)[backdropSlot] = uint8(interior)
	}
	d.setCovers(&covers)
	d.setTraits()
	d.setList(p.Colors)
	apportion(d[leadingOffset:], p.Leading, wholeShare)
	d.setEntry(frameOffset, p.Frame.RGB, uint8(math.Ceil(wholeShare*p.Frame.Weight)))
}

// paint gives a slot a color, under the names that the color has by itself.
func (d *descriptor) paint(slot int, c colorspace.RGB) { d.setPatch(slot, new(palette.NewPatch(c))) }

func (d *descriptor) setPatch(slot int, p *palette.Patch) {
	at := rgbPlanes*slots + slot
	d[at], d[at+slots], d[at+2*slots] = p.RGB.R, p.RGB.G, p.RGB.B
	d.plane(lightnessPlane)[slot], d.plane(chromaPlane)[slot], d.plane(huePlane)[slot] = polarBytes(p.Lab)
	for i, top := range palette.TopNames(&p.Names) {
		d.plane(firstNamePlane + i)[slot] = uint8(top.Name)<<4 | uint8(wholeNibble-top.Fifteenths)
	}
	if p.Skin {
		d.plane(skinPlane)[slot] = isSkin
	}
}

func (d *descriptor) setCovers(covers *[slots]grid) {
	for cell := range cellCount {
		var inCell [slots]float64
		covered := 0.0
		for slot := range inCell {
			inCell[slot] = covers[slot][cell]
			covered += inCell[slot]
		}
		var nibbles [slots]uint8
		roundShares(nibbles[:], inCell[:], max(1, int(wholeNibble*covered+0.5)))
		plane, shift := coverNibble(cell)
		for slot, nibble := range nibbles {
			d.plane(plane)[slot] |= nibble << shift
		}
	}
}

func (d *descriptor) setList(colors []palette.Color) {
	var weights [MaxColors]float64
	var shares [MaxColors]uint8
	for i, c := range colors {
		// A leading color stays in the list even if finer ones have taken all its pixels.
		weights[i] = max(c.Weight, 1e-9)
	}
	apportion(shares[:], weights[:], wholeShare)
	for i, c := range colors {
		d.setEntry(listOffset+i*entrySize, c.RGB, shares[i])
	}
}

func (d *descriptor) setEntry(offset int, c colorspace.RGB, share uint8) {
	copy(d[offset:], []uint8{c.R, c.G, c.B, share})
}

// roundShares divides whole in proportion to the weights, by largest remainders.
func roundShares(dst []uint8, weights []float64, whole int) {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	if total == 0 {
		return
	}
	var remainders [MaxColors]float64
	left := whole
	for i, weight := range weights {
		exact := weight / total * float64(whole)
		dst[i] = uint8(exact)
		remainders[i] = exact - float64(dst[i])
		left -= int(dst[i])
	}
	for range left {
		largest := 0
		for i, remainder := range remainders {
			if remainder > remainders[largest] {
				largest = i
			}
		}
		dst[largest]++
		remainders[largest] = -1
	}
}

// apportion is roundShares, but lets no weight vanish: the largest gives up what that takes.
func apportion(dst []uint8, weights []float64, whole int) {
	roundShares(dst, weights, whole)
	for i, weight := range weights {
		if weight > 0 && dst[i] == 0 {
			dst[slices.Index(dst, slices.Max(dst))]--
			dst[i]++
		}
	}
}
