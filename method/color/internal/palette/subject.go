package palette

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/subjectnet"
)

// favorCenter sets the salience of a scene's patches. Its edges count only a little less than its middle.
func favorCenter(patches []Patch) {
	attention := [Cells]float64{0.74, 0.85, 0.74, 0.85, 1, 0.85, 0.74, 0.85, 0.74}
	for i := range patches {
		for cell, cover := range patches[i].Covers {
			patches[i].Salience += cover * attention[cell]
		}
	}
}

// readSubject sets the salience of the patches of a subject that stands alone, and finds its skin.
// In a lit photo it names them as shops do: on white, denim is blue, and gloss is black.
func (t *tally) readSubject(result *Palette, isDrawing, isLit bool) {
	total := 0.0
	for _, patch := range result.Patches {
		total += patch.Weight
	}
	t.outline.Area = total
	patches := make([]*Patch, 0, MaxPatches)
	colors := make([]subjectnet.Color, 0, MaxPatches)
	for i := range result.Patches {
		patch, sums := &result.Patches[i], &t.patches[i]
		if sums.weight == 0 {
			continue
		}
		c := subjectnet.Color{
			Lab: patch.Lab, Core: sums.coreColor(patch.RGB).OKLab(),
			Names: patch.Names, Share: patch.Weight / total,
			Fringe:     float64(sums.fringe) / sums.area(),
			LikeGround: float64(sums.likeGround) / float64(sums.weight),
		}
		for zone, weight := range sums.zones {
			c.Zones[zone] = float64(weight) / float64(sums.weight)
		}
		patches = append(patches, patch)
		colors = append(colors, c)
	}
	if isDrawing {
		weighInks(patches, colors)
	} else {
		result.Subject = askNetwork(patches, colors, t.outline, isLit)
	}
	markSkin(patches, colors, isDrawing)
}

// weighInks favors the middle of a drawing. The network knows only photos.
func weighInks(patches []*Patch, colors []subjectnet.Color) {
	for i, patch := range patches {
		for zone, part := range colors[i].Zones {
			patch.Salience += patch.Weight * part * (7 + float64(coreWeights[zone]))
		}
		// The color that leads counts for more than its share.
		patch.Salience *= patch.Salience
	}
}

func askNetwork(
	patches []*Patch, colors []subjectnet.Color, outline subjectnet.Outline, rename bool,
) []subjectnet.Patch {
	subject := make([]subjectnet.Patch, len(patches))
	for i := range subject {
		subject[i] = subjectnet.NewPatch(&colors[i], outline)
	}
	subjectnet.Fitted.Forward(subject)
	for i, patch := range patches {
		patch.Salience = subject[i].Salience()
		if rename {
			patch.Names = subject[i].Names()
		}
	}
	return subject
}

// IsSkinTone takes in the skin of all peoples under a studio's light.
func IsSkinTone(c colorspace.Polar) bool {
	return c.Hue > 25 && c.Hue < 80 && c.Chroma > 0.025 && c.Chroma < 0.135 && c.Lightness > 0.3 && c.Lightness < 0.93
}

// markSkin marks the skin tones that lie around something else, as a model's face and arms do.
// A tan bag has the network's attention, and the face of a portrait is in the middle, so both keep their colors.
// With discount, skin also loses most of its salience.
func markSkin(patches []*Patch, colors []subjectnet.Color, discount bool) {
	var salience, skinSalience, middle, skinInMiddle float64
	for i, patch := range patches {
		inMiddle := 0.0
		for band := 1; band < subjectnet.Bands-2; band++ {
			inMiddle += colors[i].Share * colors[i].Zones[band*subjectnet.Rings]
		}
		salience += patch.Salience
		middle += inMiddle
		if IsSkinTone(patch.Lab.Polar()) {
			skinSalience += patch.Salience
			skinInMiddle += inMiddle
		}
	}
	if skinSalience > 0.4*salience || skinInMiddle > 0.6*middle {
		return
	}
	for _, patch := range patches {
		patch.Skin = IsSkinTone(patch.Lab.Polar())
		if patch.Skin && discount {
			patch.Salience *= 0.15
		}
	}
}
