package color

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/query"
)

// counting is how a swatch's match becomes a part of the mass.
type counting struct{ cut, gain float64 }

var (
	// graded counts a swatch by its match.
	graded = counting{0, 1}
	// generous counts a near match in full and a far one not at all, so that the mass is a share.
	generous = counting{0.08, 2}
	// strict counts a swatch or does not, as a filter must.
	strict = counting{0.5, kernel.PaletteOne}
	// wary also counts a swatch that a fair minority would call by the name.
	wary = counting{0.35, kernel.PaletteOne}
)

// newTerm returns a term that measures a color, and does not yet score it. Only
// a swatch with the share present can make the peak 1.
func newTerm(m matcher, c counting, present float64, background method.Background) term {
	t := term{matcher: m, background: background, weights: sharePlane, counting: c, weight: 1}
	t.tally = kernel.Tally{
		Cut:      q15(c.cut),
		Ramp:     kernel.NewSlope(kernel.PaletteOne / c.gain),
		Presence: kernel.NewSlope(max(1, float64(int(present*wholeShare)))),
	}
	if background != method.IgnoreBackground {
		t.tally.Backdrop, t.tally.Whole = -1, -1
	}
	return t
}

// want sets the cells that inside adds up, and returns that measure when they are covered as wanted.
func (t *term) want(covers grid) (full float64) {
	scale := 0.999 / max(1, covers.sum())
	for i, cover := range covers {
		if cover > 1e-6 {
			t.cells = append(t.cells, kernel.Cell{Number: int16(i), Want: q15(min(cover, 1)), Scale: q15(scale)})
		}
	}
	return max(covers.sum()*scale*0.995, 1e-6)
}

// Shares at which filters act.
const (
	// trace is the most of a color that "no" lets pass.
	trace = 0.01
	// leeway allows for the rounding of shares.
	leeway = 0.005
)

// wordTerms returns a term for each part of a query, in order, and then those that named palettes add.
func wordTerms(q *query.Query, asked method.Background) []term {
	terms := make([]term, len(q.Parts))
	wanted := 0.0
	// Of the wanted colors, all but the accents must share the picture.
	var colors, sharing int
	for _, part := range q.Parts {
		if limits(part) {
			continue
		}
		wanted += importance(part)
		if isMood(part.Color) {
			continue
		}
		colors++
		if part.Amount != query.Touch {
			sharing++
		}
	}
	var extra []term
	for i, part := range q.Parts {
		t := &terms[i]
		background := backgroundOf(part, asked)
		trait, isTrait := traitOf(part, colors > 0)
		quality, isQuality := qualityTerm(part)
		palette, isPalette := part.Color.(query.Palette)
		switch {
		case isQuality:
			*t = quality
		case isPalette && part == query.Part{Color: part.Color}:
			*t = paletteTerm(palette, background)
			extra = append(extra, varietyTerms(palette, background, importance(part)/wanted)...)
		case isTrait:
			*t = traitTerm(trait, part.Amount)
		case part.Amount >= query.AtLeast:
			*t = filterTerm(part, background)
		case part.Amount == query.About || part.Amount == query.Touch:
			*t = shareTerm(part, q, background)
		default:
			*t = plentyTerm(part, max(sharing, 1), background)
		}
		t.text = part.String()
		if !limits(part) {
			t.weight = importance(part) / wanted
		}
	}
	return append(terms, extra...)
}

// isMood reports a mood, a palette or a quality, which does not compete with the colors for a share.
func isMood(c query.Color) bool {
	_, isOne := query.Typical(query.Alternatives(c)[0])
	return !isOne
}

// importance is a part's weight among the others. It grows with a stated share, but slowly,
// since an accent is asked for too.
func importance(part query.Part) float64 {
	if part.Amount == query.About {
		return 0.6 + part.Share
	}
	return 1
}

// backgroundOf returns how much of the backdrop a part sees.
func backgroundOf(part query.Part, asked method.Background) method.Background {
	switch {
	case part.Place.Outside, part.Color == query.BlackAndWhite,
		part.Color == query.DarkColors, part.Color == query.LightColors:
		// These are about more than the subject: a dark shoe on white is no dark picture.
		return method.KeepBackground
	case asked == method.KeepInterior && (part.Place != query.Place{} || part.Amount == query.Touch):
		// These measure the whole picture, and a descriptor does not say where in it the enclosed areas are.
		return method.IgnoreBackground
	}
	return asked
}

// limits reports whether a part only says what must not be there.
func limits(part query.Part) bool { return part.Amount == query.None || part.Amount == query.AtMost }

// traitOf returns the trait that answers a mood of the whole picture. Beside a
// color, "black and white" means grays around that color, which is no trait.
func traitOf(part query.Part, besideColor bool) (trait int, ok bool) {
	whole := part.Place == query.Place{} && (part.Amount == query.Any || part.Amount == query.None)
	if part.Color == query.Colorful {
		return colorfulTrait, whole
	}
	return colorlessTrait, whole && part.Color == query.BlackAndWhite && (!besideColor || part.Amount == query.None)
}

func traitTerm(trait int, amount query.Amount) term {
	t := term{isTrait: true, trait: trait, weight: 1}
	t.curves[mass] = upTo(1, 1)
	if amount == query.None {
		t.curves[mass] = fewer(0.1, 0.45, 0.2).only(0, 0.45)
	}
	return t
}

// peakCurve is how the best swatch's match scores. Only a point has a very color;
// for a region it is enough that some swatch is well inside. The curve is steeper
// beside a share, whose generous mass does not tell good matches from fair ones.
func peakCurve(part query.Part) curve {
	point, tolerance, loss := 0.1, 3.0, 0.85
	if part.Amount == query.About || part.Amount == query.Touch {
		point, tolerance = 0.2, 1.5
	}
	if part.Place != (query.Place{}) {
		loss = 0.2 // in the wrong place, a color is hardly better than missing
	}
	if _, exact := query.Point(part.Color); exact {
		return closeness(point, loss)
	}
	return belonging(tolerance, loss)
}

// plentyTerm prefers more of a color, in the picture or in a place.
func plentyTerm(part query.Part, sharing int, background method.Background) term {
	t := colorTerm(part.Color, true, graded, 0.008, background)
	t.curves[peak] = peakCurve(part)
	if part.Place == (query.Place{}) {
		t.curves[mass] = more(sharing)
		if part.Amount == query.Mostly {
			t.curves[mass] = mostly()
		} else if !isMood(part.Color) && background == method.IgnoreBackground {
			t.weights = saliencePlane
			if sharing == 1 {
				t.shopName = shopNameOf(part.Color)
			}
		}
		return t
	}
	full := t.want(gridOf(part.Place))
	t.curves[inside] = upTo(full, 0.6)
	if part.Amount == query.Mostly {
		t.curves[inside] = upTo(full, 1.5)
	}
	// A picture that is red all over is not what "red in the center" means. The
	// shares are those of the whole picture here, or a lone red subject would be that.
	if area := part.Place.Area(); area < 0.9 {
		t.ofWholePicture()
		t.curves[mass] = fewer(area+0.1, 1, min(0.35, 0.55*(1-area)))
	}
	return t
}

// ofWholePicture makes the mass a share of the whole picture, even where the backdrop's color does not count.
func (t *term) ofWholePicture() { t.tally.Whole = -1 }

// How far the root of a share may miss before the score halves.
const (
	shortfall = 0.17
	surplus   = 0.22
)

// shareTerm wants a stated share, or a touch.
func shareTerm(part query.Part, q *query.Query, background method.Background) term {
	var t term
	share := part.Share
	if part.Amount == query.Touch {
		share = query.TouchShare
		t = colorTerm(part.Color, true, generous, 0.004, background)
		t.ofWholePicture()
		t.curves[mass] = about(share, 0.17, 0.17)
	} else {
		t = colorTerm(part.Color, true, generous, min(share/5, 0.04), background)
		t.curves[mass] = about(t.expectedMass(part, q), shortfall, surplus)
	}
	t.curves[peak] = peakCurve(part)
	if part.Place != (query.Place{}) {
		t.curves[inside] = upTo(t.want(gridOf(part.Place))*min(1, 0.8*share/part.Place.Area()), 0.8)
	}
	return t
}

// expectedMass is the term's mass in a picture that has just the stated shares.
// A color that is near another of the query counts some of that one too.
func (t *term) expectedMass(own query.Part, q *query.Query) float64 {
	others := -own.Share
	for _, part := range q.Parts {
		c, isColor := query.Typical(part.Color)
		switch {
		case part.Amount != query.About:
		case part.Color == own.Color:
			others += part.Share
		case isColor:
			others += part.Share * t.counts(c)
		}
	}
	if isMood(own.Color) {
		return min(1, max(own.Share, others))
	}
	return min(1, own.Share+others)
}

// counts is the term's mass in a picture of one color.
func (t *term) counts(c colorspace.RGB) float64 {
	var flat descriptor
	flat.paint(0, c)
	flat.plane(sharePlane)[0] = wholeShare
	return t.massOf(&flat)
}

func (t *term) massOf(d *descriptor) float64 { return fraction(t.measure(d, new([slots]int16))[mass]) }

// filterTerm rejects pictures by their share of a color. With a place, the share is of that place.
func filterTerm(part query.Part, background method.Background) term {
	var t term
	if brand, isBrand := part.Color.(query.Within); isBrand {
		t = brandTerm(brand, background)
	} else if part.Amount == query.None {
		t = colorTerm(part.Color, false, wary, 1, background)
	} else {
		t = colorTerm(part.Color, false, strict, 1, background)
	}
	t.skipsSkin = t.brand == nil
	measure := mass
	full := 1.0
	if part.Place != (query.Place{}) {
		measure = inside
		full = t.want(gridOf(part.Place))
	}
	switch part.Amount {
	case query.AtLeast:
		share := max(part.Share-leeway, part.Share/2)
		if t.brand != nil {
			// Any of a brand's color will do, and the very color ranks first.
			share = max(share, 1e-4)
			t.curves[peak] = closeness(0.2, 0.2)
		}
		t.curves[measure] = fewer(full, 0, 0.3).only(full*share, 1)
		t.curves[measure].best = 1
	case query.AtMost:
		t.curves[measure] = fewer(0, 1, 0).only(0, full*(part.Share+leeway))
	default:
		allowed := full * trace
		if t.brand != nil {
			allowed = 1e-5
		}
		t.curves[measure] = fewer(0, allowed, 0.1).only(0, allowed)
	}
	return t
}
