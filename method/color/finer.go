package color

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/shopname"
	"github.com/huedex/huedex/query"
)

//go:generate go run ./internal/fit -data $HUEDEX_TESTDATA/fit-products

// finerMatcher matches a finer name.
func finerMatcher(name colorspace.FinerName) matcher {
	return matcher{box: boxOf(finerRegion(name)), compact: true}
}

// finerRegion holds the colors that a thing of that name has in a picture. The survey showed
// people flat colors on a screen, and light and shade make a photographed one duller.
func finerRegion(name colorspace.FinerName) region {
	if model, known := photographed[name.String()]; known {
		return model.Region
	}
	r := name.Region()
	r.Chroma.Low *= 0.75
	return r
}

// In studio light a black thing is dark gray on the screen, so that name takes the model of its synonym.
var darkGray = query.Basic{Name: colorspace.Gray, Tone: query.Dark}

const darkGrayInShops = "charcoal"

// shopNameOf returns the model of a color that is a finer name which shops use, and otherwise nil.
func shopNameOf(c query.Color) *shopname.Model {
	if c == darkGray {
		return photographed[darkGrayInShops]
	}
	if finer, isFiner := c.(query.Finer); isFiner {
		return photographed[finer.Name.String()]
	}
	return nil
}

// isShopPhoto reports whether the picture is a photo of a subject on a light, neutral backdrop.
func (d *descriptor) isShopPhoto() bool {
	backdrop := d.polar(backdropSlot)
	return d[leadingOffset] > 0 && backdrop.lightness > 0.75 && backdrop.chroma < 0.035
}

// shopFit is the most that a picture scores for a name. It is below 1 only for a shop's photo.
func (d *descriptor) shopFit(model *shopname.Model) float64 {
	if !d.isShopPhoto() {
		return 1
	}
	var room [backdropSlot]shopname.Swatch
	swatches := room[:0]
	total := 0.0
	for _, salience := range d.plane(saliencePlane)[:backdropSlot] {
		total += float64(salience)
	}
	for slot, salience := range d.plane(saliencePlane)[:backdropSlot] {
		if salience == 0 {
			continue
		}
		swatch := shopname.Swatch{Polar: d.color(slot).OKLab().Polar(), Salience: float64(salience) / total}
		for _, both := range [...]uint8{d.plane(firstNamePlane)[slot], d.plane(secondNamePlane)[slot]} {
			swatch.Names[both>>4%colorspace.NameCount] = float64(wholeNibble-both&15) / wholeNibble
		}
		swatches = append(swatches, swatch)
	}
	// Above 0, an example beside the text still orders the pictures.
	const lowest = 0.002
	return lowest + (1-lowest)*model.Fit(swatches, total/wholeShare)
}

// finerNameOf returns the survey's name for a basic name with a tone, such as light blue, if it has one.
func finerNameOf(b query.Basic) (colorspace.FinerName, bool) {
	if b == darkGray {
		return colorspace.FinerNamed(darkGrayInShops)
	}
	if b.Tone == query.Vivid {
		return colorspace.FinerNamed("bright " + b.Name.String())
	}
	return colorspace.FinerNamed(b.String())
}
