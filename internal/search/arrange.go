package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/color"
)

// The orders of a page of hits.
const (
	ByScore     = "score"
	ByHue       = "hue"
	ByLightness = "lightness"
)

// arrange sorts a page of hits as the query asks. A picture without a palette comes last.
func (p *Plan) arrange(hits []Hit) error {
	var placeOf func([]color.Swatch) float64
	switch p.query.Sort {
	case "", ByScore:
		return nil
	case ByHue:
		placeOf = placeInRainbow
	case ByLightness:
		placeOf = meanLightness
	default:
		return store.Invalidf("hits are sorted by %s, %s or %s, not %q", ByScore, ByHue, ByLightness, p.query.Sort)
	}
	column, err := p.Column(p.colorMethod())
	if err != nil {
		return err
	}
	places := make(map[store.ID]float64, len(hits))
	for _, hit := range hits {
		descriptor, err := p.Descriptor(hit.Record, column)
		if err != nil {
			return err
		}
		places[hit.Record.ID] = math.Inf(1)
		if descriptor != nil {
			places[hit.Record.ID] = placeOf(color.Palette(descriptor, color.MaxColors, p.query.Background))
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(places[a.Record.ID], places[b.Record.ID]) })
	return nil
}

func meanLightness(palette []color.Swatch) (mean float64) {
	for _, swatch := range palette {
		mean += swatch.Share * swatch.Color.OKLab().L
	}
	return mean
}

// placeInRainbow runs from red through green to pink by a palette's strongest hue, and then
// through the colorless pictures from light to dark.
func placeInRainbow(palette []color.Swatch) float64 {
	const (
		// Colors within sameHue degrees count toward one hue.
		sameHue = 40
		// A picture is colorless below this chroma, taken over all of it.
		leastChroma = 0.012
		// firstHue is where pink turns to red, in OKLCH.
		firstHue = 10
	)
	colors := lists.Map(palette, func(swatch color.Swatch) colorspace.OKLab { return swatch.Color.OKLab() })
	hues := lists.Map(colors, func(c colorspace.OKLab) float64 { return c.Polar().Hue })
	var strongest colorspace.OKLab
	for _, center := range hues {
		var sum colorspace.OKLab
		for i, c := range colors {
			turn := math.Abs(hues[i] - center)
			weight := palette[i].Share * max(0, 1-min(turn, 360-turn)/sameHue)
			sum.A += weight * c.A
			sum.B += weight * c.B
		}
		if sum.Chroma() > strongest.Chroma() {
			strongest = sum
		}
	}
	if strongest.Chroma() < leastChroma {
		return 361 - meanLightness(palette)
	}
	return math.Mod(strongest.Polar().Hue-firstHue+360, 360)
}
