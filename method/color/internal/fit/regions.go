package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/regionfit"
	"github.com/huedex/huedex/method/color/internal/palette"
	"github.com/huedex/huedex/method/color/internal/shopname"
)

// photographedNames has each label with enough photos, and then the finer names that it stands for.
var photographedNames = []string{
	"navy blue, navy, navy blue", "maroon, maroon", "burgundy, burgundy", "gold, gold", "beige, beige", "cream, cream",
	"olive, olive", "charcoal, charcoal", "peach, peach", "off white, off white", "lavender, lavender", "khaki, khaki",
	"teal, teal", "magenta, magenta", "mustard, mustard", "turquoise blue, turquoise", "tan, tan", "rust, rust",
}

// swatch is a color with its weight.
type swatch struct {
	colorspace.Polar
	weight float64
}

// photo is what a subject is named by.
type photo struct {
	label      string
	swatches   []shopname.Swatch
	prominence float64
	// weight makes up for the cap on the photos of the basic labels, which are far more common than the finer ones.
	weight float64
}

func photosOf(examples []example, w *weights) (photos []photo) {
	for _, e := range examples {
		// The plainly enlarged view of each photo is enough.
		if e.heldOut || e.view != 1 {
			continue
		}
		p := photo{label: e.label, prominence: e.palette.Prominence, weight: 1}
		if isBasic(e.label) {
			p.weight = 2 * commonness(e.label)
		}
		w.Forward(e.palette.Subject)
		for patch, salience := range saliences(e.palette.Subject) {
			s := shopname.Swatch{Polar: e.palette.Patches[patch].Lab.Polar(), Salience: salience}
			for _, top := range palette.TopNames(new(e.palette.Subject[patch].Names())) {
				s.Names[top.Name] = float64(top.Fifteenths) / 15
			}
			p.swatches = append(p.swatches, s)
		}
		photos = append(photos, p)
	}
	return photos
}

// fitRegions moves the survey's regions so that they find the photos of their labels, and fits their models.
func fitRegions(examples []example, w *weights) ([]byte, error) {
	photos := photosOf(examples, w)
	var text bytes.Buffer
	text.WriteString(`import (
"github.com/huedex/huedex/colorspace"
"github.com/huedex/huedex/method/color/internal/shopname"
)

// photographed has the finer names that shop photos are labeled with.
var photographed = map[string]*shopname.Model{
`)
	for _, entry := range photographedNames {
		words := strings.Split(entry, ", ")
		name, _ := colorspace.FinerNamed(words[1])
		core := coreOf(name.Region())
		region, err := regionfit.Minimize(name.Region(), func(r *colorspace.Region) float64 {
			return searchLoss(r, photos, words[0]) + surveyLoss(r, core)
		})
		if err != nil {
			return nil, err
		}
		logistic, err := fitLogistic(&region, photos, words[0])
		if err != nil {
			return nil, err
		}
		for _, word := range words[1:] {
			fmt.Fprintf(
				&text, "%q: {Region: region{\n%s,\n}, Weights: shopname.Features{", word,
				regionfit.Fields(region, "colorspace."),
			)
			for i, weight := range logistic {
				if i%10 == 0 {
					text.WriteString("\n")
				}
				fmt.Fprintf(&text, "%.3f, ", weight)
			}
			text.WriteString("\n}},\n")
		}
	}
	text.WriteString("}\n")
	return text.Bytes(), nil
}

// searchLoss is the cross-entropy of drawing a photo with the label, if photos are drawn by the square of their mass.
func searchLoss(r *colorspace.Region, photos []photo, label string) float64 {
	// stray is the chance for a photo that does not match at all.
	const stray = 0.004
	var all, wanted, count float64
	for _, p := range photos {
		mass := shopname.Mass(r, p.swatches)
		chance := stray + mass*mass
		all += p.weight * chance
		if p.label == label {
			wanted += math.Log(chance)
			count++
		}
	}
	return math.Log(all) - wanted/count
}

// fitLogistic returns the weights of a ridge logistic regression for a label, with the
// intercept moved so that a quarter of the label's photos have a sum below 0.
func fitLogistic(r *colorspace.Region, photos []photo, label string) (weights shopname.Features, err error) {
	features := make([]shopname.Features, len(photos))
	for i, p := range photos {
		features[i] = shopname.FeaturesOf(r, p.swatches, p.prominence)
	}
	var gradient shopname.Features
	loss := func(x []float64) (total float64) {
		gradient = shopname.Features{}
		for i, p := range photos {
			sum := features[i].Sum((*shopname.Features)(x))
			total += p.weight * math.Log1p(math.Exp(sum))
			slope := p.weight / (1 + math.Exp(-sum))
			if p.label == label {
				total -= p.weight * sum
				slope -= p.weight
			}
			floats.AddScaled(gradient[:], slope, features[i][:])
		}
		// The intercept and the weight of the mass's logarithm are free.
		floats.AddScaled(gradient[2:], 2, x[2:])
		return total + floats.Dot(x[2:], x[2:])
	}
	// L-BFGS asks for the value and then the gradient at each point.
	problem := optimize.Problem{Func: loss, Grad: func(dst, _ []float64) { copy(dst, gradient[:]) }}
	settings := &optimize.Settings{GradientThreshold: 0.01}
	lbfgs := &optimize.LBFGS{Linesearcher: &optimize.MoreThuente{}}
	result, err := optimize.Minimize(problem, weights[:], settings, lbfgs)
	if err != nil {
		return weights, err
	}
	weights = shopname.Features(result.X)
	var sums []float64
	for i, p := range photos {
		if p.label == label {
			sums = append(sums, features[i].Sum(&weights))
		}
	}
	slices.Sort(sums)
	weights[0] -= sums[len(sums)/4]
	return weights, nil
}

// coreOf returns the colors that match a region fairly well, with their matches.
func coreOf(r colorspace.Region) (core []swatch) {
	const levels = 18
	for i := range levels * levels * levels {
		level := func(n int) uint8 { return uint8(n % levels * 255 / (levels - 1)) }
		c := colorspace.RGB{R: level(i), G: level(i / levels), B: level(i / levels / levels)}.OKLab().Polar()
		if match := r.Match(c); match > 0.3 {
			core = append(core, swatch{c, match})
		}
	}
	return core
}

// surveyLoss keeps the colors that people give the name inside a region.
func surveyLoss(r *colorspace.Region, core []swatch) (loss float64) {
	for _, c := range core {
		miss := max(0, c.weight-r.Match(c.Polar))
		loss += 6 * miss * miss / float64(len(core))
	}
	return loss
}
