// Package shopname says how likely a shop is to call a photographed thing by a finer name. A color
// alone does not settle that: gold is small and shiny, and charcoal is what is not quite black.
// The model is a logistic regression for each name.
package shopname

import (
	"math"

	"github.com/huedex/huedex/colorspace"
)

// Swatch is one of a subject's colors.
type Swatch struct {
	colorspace.Polar
	// Salience is its part of the subject's.
	Salience float64
	// Names are its memberships in the basic names.
	Names [colorspace.NameCount]float64
}

// Features are what the model knows of a subject. The first is always 1.
type Features [8 + colorspace.NameCount]float64

// Model is what is known of one name in photos.
type Model struct {
	Region colorspace.Region
	// Weights multiply the features. A quarter of the things of that name have a sum below 0.
	Weights Features
}

// Mass is the salience that lies in a region.
func Mass(region *colorspace.Region, swatches []Swatch) (mass float64) {
	for i := range swatches {
		mass += swatches[i].Salience * region.Match(swatches[i].Polar)
	}
	return mass
}

// FeaturesOf scales what is known of a subject to about unit spread.
func FeaturesOf(region *colorspace.Region, swatches []Swatch, prominence float64) Features {
	var lightness, chroma, plainness float64
	var names [colorspace.NameCount]float64
	for i := range swatches {
		s := &swatches[i]
		lightness += 4 * s.Salience * (s.Lightness - 0.55)
		chroma += 10 * s.Salience * s.Chroma
		plainness += 2 * s.Salience * s.Salience
		for name, membership := range &s.Names {
			names[name] += s.Salience * membership
		}
	}
	mass := Mass(region, swatches)
	features := Features{
		1, math.Log(mass+0.004)/2 + 1, 2 * math.Sqrt(mass), 4 * (prominence - 0.9),
		lightness, lightness * lightness, chroma, plainness,
	}
	for name, salience := range names {
		features[len(features)-len(names)+name] = 2 * math.Sqrt(salience)
	}
	return features
}

// Sum is the sum of the features, each times its weight.
func (f *Features) Sum(weights *Features) (sum float64) {
	for i, feature := range f {
		sum += weights[i] * feature
	}
	return sum
}

// Fit says how well the name fits a subject, from 0 to 1.
func (m *Model) Fit(swatches []Swatch, prominence float64) float64 {
	features := FeaturesOf(&m.Region, swatches, prominence)
	return 1 / (1 + math.Exp(-features.Sum(&m.Weights)))
}
