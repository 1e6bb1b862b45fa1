package color

import (
	"github.com/huedex/huedex/colorspace"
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
	if r, known := photographed[name.String()]; known {
		return r
	}
	r := name.Region()
	r.Chroma.Low *= 0.75
	return r
}

// finerNameOf returns the survey's name for a basic name with a tone, such as light blue, if it has one.
func finerNameOf(b query.Basic) (colorspace.FinerName, bool) {
	if b.Tone == query.Vivid {
		return colorspace.FinerNamed("bright " + b.Name.String())
	}
	return colorspace.FinerNamed(b.String())
}
