package color

import "math"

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

// discountSkin takes most of the salience from skin tones that lie around
// something else, as a model's face and arms do. A tan bag is in the middle, and keeps its own.
func discountSkin(patches []patch) {
	var skin, rest patch
	isSkin := make([]bool, len(patches))
	for i, p := range patches {
		c, sum := p.color.OKLab(), &rest
		if hue := hueOf(c); hue > 30 && hue < 75 && c.Chroma() > 0.025 && c.Chroma() < 0.115 && c.L > 0.45 && c.L < 0.9 {
			isSkin[i], sum = true, &skin
		}
		sum.weight, sum.salience = sum.weight+p.weight, sum.salience+p.salience
	}
	if skin.salience > rest.salience || skin.salience*rest.weight > 1.1*rest.salience*skin.weight {
		return
	}
	for i := range patches {
		if isSkin[i] {
			patches[i].salience *= 0.25
		}
	}
}
