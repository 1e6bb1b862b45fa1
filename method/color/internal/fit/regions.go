package main

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/regionfit"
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

// photo is the colors that a subject is named by.
type photo struct {
	label    string
	swatches []swatch
}

// fitRegions moves the survey's regions so that they find the photos of their labels.
func fitRegions(examples []example, w *weights) ([]byte, error) {
	var photos []photo
	for _, e := range examples {
		// One view of each photo is enough.
		if e.heldOut || e.view != 1 {
			continue
		}
		w.Forward(e.palette.Subject)
		p := photo{label: e.label}
		for patch, salience := range saliences(e.palette.Subject) {
			if salience > 0.03 {
				p.swatches = append(p.swatches, swatch{e.palette.Patches[patch].Lab.Polar(), salience})
			}
		}
		photos = append(photos, p)
	}
	var text bytes.Buffer
	text.WriteString("import \"github.com/huedex/huedex/colorspace\"\n\n")
	text.WriteString("// photographed has the regions of the finer names that shop photos are labeled with.\n")
	text.WriteString("var photographed = map[string]region{\n")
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
		for _, word := range words[1:] {
			fmt.Fprintf(&text, "%q: {\n%s,\n},\n", word, regionfit.Fields(region, "colorspace."))
		}
	}
	text.WriteString("}\n")
	return text.Bytes(), nil
}

// searchLoss is the cross-entropy of drawing a photo with the label, if photos are drawn by how well they match.
func searchLoss(r *colorspace.Region, photos []photo, label string) float64 {
	// stray is the chance for a photo that does not match at all.
	const stray = 0.004
	var all, wanted, count float64
	for _, p := range photos {
		mass := stray
		for _, s := range p.swatches {
			mass += s.weight * r.Match(s.Polar)
		}
		all += commonness(p.label) * mass
		if p.label == label {
			wanted += math.Log(mass)
			count++
		}
	}
	return math.Log(all) - wanted/count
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
