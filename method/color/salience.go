package color

import (
	"math"

	"github.com/huedex/huedex/colorspace"
)

// attention weights the samples along one axis by how near they are to the
// middle of the occupied ones. In a scene the edges count only a little less. A
// subject on its own is named after its middle: a shirt, not the hair above it
// or the jeans below.
func attention(occupied [sampleSide]bool, isolated bool) (weights [sampleSide]float64) {
	first, last := sampleSide, 0
	for i, used := range occupied {
		if used {
			first, last = min(first, i), i
		}
	}
	for i := first; i <= last; i++ {
		// The offset runs from -1 to 1.
		offset := float64(2*i-first-last) / float64(last-first+1)
		weights[i] = 1 - 0.3*offset*offset
		if isolated {
			weights[i] = math.Exp(-2.5 * offset * offset)
		}
	}
	return weights
}

// favorMainColor shifts salience to the color that a person would call the
// subject by. A hue counts for more than the grays of soles, trim and shadows,
// and the name that leads counts for more than its share.
func favorMainColor(patches []patch) {
	discountSkin(patches)
	discountShading(patches)
	var byName [colorspace.NameCount]float64
	total := 0.0
	for i := range patches {
		p := &patches[i]
		p.salience *= 1 + min(max((p.lab.Chroma()-0.025)/0.06, 0), 1)
		byName[p.name()] += p.salience
		total += p.salience
	}
	for i := range patches {
		patches[i].salience *= 0.25 + byName[patches[i].name()]/total
	}
}

// discountShading gives a gray's salience to a black or white of nearby lightness,
// the more the larger that is. Shadows on white and gloss on black are gray, while
// a gray thing makes little black or white.
func discountShading(patches []patch) {
	const reach = 0.3
	for i := range patches {
		shade := &patches[i]
		for j := range patches {
			source := &patches[j]
			if name := source.name(); shade.name() == colorspace.Gray && (name == colorspace.Black || name == colorspace.White) && source.salience > 0 {
				nearness := min(1, 2*max(0, 1-math.Abs(shade.lab.L-source.lab.L)/reach))
				moved := nearness * shade.salience * source.salience / (shade.salience + source.salience)
				shade.salience, source.salience = shade.salience-moved, source.salience+moved
			}
		}
	}
}

// discountSkin takes most of the salience from skin tones that lie around
// something else, as a model's face and arms do. A tan bag is in the middle, and keeps its own.
func discountSkin(patches []patch) {
	var skin, rest patch
	isSkin := make([]bool, len(patches))
	for i, p := range patches {
		c, sum := p.lab, &rest
		if hue := hueOf(c); hue > 30 && hue < 80 && c.Chroma() > 0.025 && c.Chroma() < 0.115 && c.L > 0.45 && c.L < 0.93 {
			isSkin[i], sum = true, &skin
		}
		sum.weight, sum.salience = sum.weight+p.weight, sum.salience+p.salience
	}
	if skin.salience > rest.salience || skin.salience*rest.weight > 1.1*rest.salience*skin.weight {
		return
	}
	for i := range patches {
		if isSkin[i] {
			patches[i].salience *= 0.15
		}
	}
}

// prominence is the salience that a picture has to give. A thin or tiny subject
// has less: it shows little color, and the backdrop has bled into that.
func (e *extractor) prominence(staged bool) float64 {
	if !staged {
		return 1
	}
	var counts [backdrop + 1]float64
	for i := range e.samples {
		counts[e.samples[i].role]++
	}
	solidity := min(1, 1.2*counts[subject]/(counts[subject]+counts[fringe]))
	return 0.5 + 0.5*solidity*min(1, math.Sqrt(counts[subject]/float64(len(e.samples))/0.2))
}
