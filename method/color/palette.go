package color

import (
	"cmp"
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/cluster"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/method/color/internal/palette"
)

// Swatch is one color of a palette.
type Swatch struct {
	Color colorspace.RGB
	// Name is what a person might call it, such as "teal" or "dark green". A query understands it.
	Name string
	// Basic is the one of the 11 basic names that it falls under.
	Basic colorspace.Name
	// Share is from 0 to 1. A palette's shares add up to 1, unless it leaves out a color that is unlike all of its own.
	Share float64
}

func newSwatch(c colorspace.RGB, basic colorspace.Name, share float64) Swatch {
	return Swatch{c, nameOf(c, basic), basic, share}
}

// Colors is what can be said of one picture's colors.
type Colors struct {
	// Palette has the largest share first.
	Palette []Swatch
	// Main is what a shop would call the thing in the picture. It is nil only if all is transparent.
	Main *Swatch
	// Backdrop is what surrounds the subject, if anything does. Its share is of the whole picture.
	Backdrop *Swatch
	// Frame is a border that lies around the backdrop, such as a scanner's edge around paper.
	// A border with no other backdrop inside it is the backdrop.
	Frame *Swatch
}

// ColorsOf returns a picture's [Palette], its main color and its backdrop.
func ColorsOf(descriptor []byte, n int, background method.Background) Colors {
	d := view(descriptor)
	colors := Colors{Palette: Palette(descriptor, n, background)}
	if name, found := d.mainName(); found {
		slot := d.mainSlot(name)
		colors.Main = new(newSwatch(d.color(slot), name, d.share(slot, method.IgnoreBackground)))
	}
	frame, frameShare := d.entry(frameOffset)
	if frameShare > 0 {
		colors.Frame = new(newSwatch(frame, frame.OKLab().Name(), frameShare))
	}
	if share := d.share(backdropSlot, method.KeepBackground); share > 0 {
		colors.Backdrop = new(d.swatch(backdropSlot, rounded(share*(1-frameShare))))
	}
	return colors
}

// MainName returns the basic name of a picture's main color. A picture that is entirely transparent has none.
func MainName(descriptor []byte) (colorspace.Name, bool) { return view(descriptor).mainName() }

// mainName is the basic name with the most salience.
func (d *descriptor) mainName() (name colorspace.Name, found bool) {
	var totals [16]int
	for slot, salience := range d.plane(saliencePlane)[:backdropSlot] {
		for _, both := range [...]uint8{d.plane(firstNamePlane)[slot], d.plane(secondNamePlane)[slot]} {
			totals[both>>4] += int(salience) * int(wholeNibble-both&15)
		}
	}
	most := slices.Max(totals[:colorspace.NameCount])
	return colorspace.Name(slices.Index(totals[:], most)), most > 0
}

// mainSlot returns the slot that gives a name the most salience.
func (d *descriptor) mainSlot(name colorspace.Name) int {
	var given [backdropSlot]int
	for slot := range given {
		first, second := d.plane(firstNamePlane)[slot], d.plane(secondNamePlane)[slot]
		fit := kernel.NameMatch(kernel.PaletteOne, first, second, uint8(name))
		given[slot] = int(d.plane(saliencePlane)[slot]) * int(fit)
	}
	return slices.Index(given[:], slices.Max(given[:]))
}

// Palette returns at most n of a picture's colors, largest first. With n ≤ 0 they are the distinct
// ones that search uses. A picture that is entirely transparent has no colors.
func Palette(descriptor []byte, n int, background method.Background) []Swatch {
	d := view(descriptor)
	swatches := d.subjectSwatches(n)
	behind := d.share(backdropSlot, background)
	for i := range swatches {
		swatches[i].Share *= 1 - behind
	}
	if behind > 0 {
		swatches = withBackdrop(swatches, d.swatch(backdropSlot, behind))
	}
	return shorten(swatches, n)
}

// subjectSwatches returns the shortest of the stored palettes that has n colors, with the ones to keep first.
func (d *descriptor) subjectSwatches(n int) []Swatch {
	isPhoto := d[leadingOffset] > 0
	slotsSuffice := n > palette.LeadingColors && n <= palette.MaxPatches && d.plane(sharePlane)[n-1] > 0
	if _, listed := d.entry(listOffset); n <= 0 || listed == 0 || isPhoto && slotsSuffice {
		return d.swatches(method.IgnoreBackground)
	}
	swatches := make([]Swatch, 0, min(n, MaxColors)+1)
	for i := range MaxColors {
		c, share := d.entry(listOffset + i*entrySize)
		if isPhoto && n <= palette.LeadingColors {
			if i == palette.LeadingColors {
				break
			}
			share = float64(d[leadingOffset+i]) / wholeShare
		}
		if share > 0 {
			swatches = append(swatches, newSwatch(c, d.basicNameOf(c), share))
		}
	}
	if n <= palette.LeadingColors {
		return byShare(swatches)
	}
	return swatches
}

// basicNameOf names a color as its slot does, if it has one.
func (d *descriptor) basicNameOf(c colorspace.RGB) colorspace.Name {
	for slot, share := range d.plane(sharePlane)[:backdropSlot] {
		if share > 0 && d.color(slot) == c {
			return d.basicName(slot)
		}
	}
	return c.OKLab().Name()
}

// swatches lists the colors in the order of the slots.
func (d *descriptor) swatches(background method.Background) []Swatch {
	swatches := make([]Swatch, 0, slots)
	for slot := range slots {
		if share := d.share(slot, background); share > 0 {
			swatches = append(swatches, d.swatch(slot, share))
		}
	}
	return swatches
}

// withBackdrop puts the backdrop before the first smaller color, and joins it with one that is as good as the same.
func withBackdrop(swatches []Swatch, backdrop Swatch) []Swatch {
	if same, distance := mostSimilar(swatches, backdrop); distance < cluster.Distinct {
		if swatches[same].Share > backdrop.Share {
			swatches[same].Share += backdrop.Share
			return swatches
		}
		backdrop.Share += swatches[same].Share
		swatches = slices.Delete(swatches, same, same+1)
	}
	smaller := slices.IndexFunc(swatches, func(s Swatch) bool { return s.Share < backdrop.Share })
	if smaller < 0 {
		return append(swatches, backdrop)
	}
	return slices.Insert(swatches, smaller, backdrop)
}

// shorten keeps the first n swatches, or all with n ≤ 0, and sorts them. One that is
// left out gives its share to the most similar one, if that could be taken for it.
func shorten(swatches []Swatch, n int) []Swatch {
	const similar, similarUnderOneName = 0.2, 0.35
	if n <= 0 || n > len(swatches) {
		n = len(swatches)
	}
	kept := append([]Swatch{}, swatches[:n]...)
	for _, left := range swatches[n:] {
		heir, distance := mostSimilar(kept, left)
		if distance < similar || distance < similarUnderOneName && kept[heir].Basic == left.Basic {
			kept[heir].Share += left.Share
		}
	}
	for i := range kept {
		kept[i].Share = rounded(kept[i].Share)
	}
	return byShare(kept)
}

// mostSimilar returns the index of the swatch that is nearest to another, and its distance.
func mostSimilar(swatches []Swatch, to Swatch) (index int, distance float64) {
	point := cluster.PointOf(to.Color)
	distance = math.Inf(1)
	for i, s := range swatches {
		if d := math.Sqrt(float64(point.SquaredDistance(cluster.PointOf(s.Color)))); d < distance {
			index = i
			distance = d
		}
	}
	return index, distance
}

func rounded(share float64) float64 { return math.Round(share*1e6) / 1e6 }

func byShare(swatches []Swatch) []Swatch {
	slices.SortStableFunc(swatches, func(a, b Swatch) int { return cmp.Compare(b.Share, a.Share) })
	return swatches
}
