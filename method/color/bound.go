package color

import (
	"cmp"
	"math"
	"slices"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/color/internal/kernel"
)

// A bound gives the least that a term can cost, as [scorer.Score] counts costs: for one picture
// from its measures, and for a block of pictures from the block's maxima.
//
// A cost is the term's weight times one less than the product of a factor for each curve. A factor
// is one over the root of the curve's score, and is looked up by a measure's bucket, its top eight bits.
type bound struct {
	*term
	// rowFactors are the least for a measure in each bucket.
	rowFactors factorTables
	// blockFactors are the least in a block whose maximum is in each bucket.
	blockFactors factorTables
	// lists are the block maxima that bound the mass and the peak, and bands those for the inside.
	lists [inside][]int
	bands []band
	// stored are the sections that have the term's measures, if any do.
	stored []int
	// place is the term's cells, and sections are all that measuring it reads.
	place    kernel.Place
	sections sectionSet
}

type factorTables [measureCount][256]float32

// band says how much a row of the grid can add to the inside measure, given its block maxima.
type band struct {
	lists []int
	adds  kernel.Ramp
}

const (
	bucketWidth = 1 << kernel.BucketShift
	// rejected is the factor for failing a filter, and unlimited a budget that allows anything else.
	rejected  = 1e9
	unlimited = 1e6
	// slack covers the rounding of float32.
	slack = 1e-5
	// rounding is more than rounded products can raise a measure above that under an envelope.
	rounding = 0.002
)

func newBound(t *term) *bound {
	b := &bound{term: t, stored: t.storedSections(), sections: t.sections()}
	if t.isTrait {
		b.lists[mass] = []int{t.trait}
		b.setFactors(mass, 1, 0)
		return b
	}
	// gain is the most that a swatch can count, for each unit of its match.
	gain := kernel.PaletteOne / float64(int(t.tally.Cut)+int(t.tally.Ramp.Limit))
	switch {
	case t.curves[mass].at == nil:
	case t.counting == generous:
		// This maximum counts as the term does, so only its rounding grows by the gain.
		b.lists[mass] = listsOf(t, generousMaximum)
		b.setFactors(mass, 1, gain*rounding)
	case t.weights == saliencePlane:
		b.lists[mass] = listsOf(t, salienceMaximum)
		b.setFactors(mass, gain, gain*rounding)
	default:
		b.lists[mass] = listsOf(t, shareMaximum)
		b.setFactors(mass, gain, gain*rounding)
	}
	if t.curves[peak].at != nil {
		b.lists[peak] = listsOf(t, peakMaximum)
		b.setFactors(peak, 1, rounding)
	}
	if t.curves[inside].at != nil {
		b.bands = t.bands(gain)
		b.setFactors(inside, 1, 0)
		// This curve only rises or only falls, so the measure may err toward its best.
		b.place = kernel.NewPlace(t.cells, t.curves[inside].best > 0)
	}
	return b
}

// setFactors fills in the factors of a measure that is at most gain times its block's maximum, plus a margin.
func (b *bound) setFactors(measure int, gain, margin float64) {
	c := b.curves[measure]
	for bucket := range b.rowFactors[measure] {
		score := c.at(min(max(c.best, bucketLow(bucket)), bucketHigh(bucket)))
		b.rowFactors[measure][bucket] = float32(min(1/math.Sqrt(score), rejected))
	}
	for bucket := range b.blockFactors[measure] {
		// Below a curve's best, less is no better.
		best := min(gain*bucketHigh(bucket)+margin, c.best)
		b.blockFactors[measure][bucket] = b.rowFactors[measure][int(best*kernel.PaletteOne+0.5)/bucketWidth]
	}
}

// bucketLow and bucketHigh are the least and the greatest measure in a bucket.
func bucketLow(bucket int) float64  { return fraction(int16(bucket * bucketWidth)) }
func bucketHigh(bucket int) float64 { return fraction(int16((bucket+1)*bucketWidth - 1)) }

// bands returns one for each row of the grid in which the term wants its color.
func (t *term) bands(gain float64) (bands []band) {
	var wants [gridSide]float64
	var scale float64
	for _, c := range t.cells {
		wants[c.Number/gridSide] += fraction(c.Want)
		scale = float64(c.Scale)
	}
	// A band's maximum is the mean of its cells, and each cell's part may be rounded up by one.
	perMaximum := scale * gridSide * gain
	topLists := listsOf(t, bandMaxima)
	for row, want := range wants {
		if want == 0 {
			continue
		}
		most := math.Ceil(scale*want) + gridSide
		start := min(math.Ceil(perMaximum*(bucketHigh(0)+rounding))+gridSide, most)
		step := min(math.Ceil(perMaximum*bucketLow(1)), most)
		steps := math.Ceil(most / step)
		bands = append(bands, band{
			// An envelope's lists for the rows follow one another.
			lists: lists.Map(topLists, func(top int) int { return top + row }),
			adds:  kernel.Ramp{Start: uint16(start), Gain: uint16(step), Limit: uint16(steps), Most: uint16(most)},
		})
	}
	return bands
}

// budgetFor is the most that a picture may cost, and still reach a score.
func budgetFor(score float64) float32 {
	return float32(min((1+slack)/math.Sqrt(max(score, 0))-1, unlimited))
}

// bestScoreAt is the most that a picture can score at a cost.
func bestScoreAt(cost float32) float64 {
	root := (1 + slack) / (1 + float64(cost))
	return root * root
}

// buildBounds puts first the terms that are likely to rule out the most pictures.
func (s *scorer) buildBounds() {
	for i := range s.terms {
		t := &s.terms[i]
		if t.brand != nil && t.curves[peak].at == nil {
			// A scan counts more of a brand's color than there is, so it cannot tell that there is too much.
			continue
		}
		s.bounds = append(s.bounds, newBound(t))
	}
	slices.SortStableFunc(s.bounds, func(a, b *bound) int {
		return cmp.Compare(b.selectivity(), a.selectivity())
	})
}

// selectivity is what lacking the color costs, and more for a vivid one, which is lacking more often.
func (b *bound) selectivity() float64 {
	factor := 1.0
	for measure, c := range b.curves {
		if c.at != nil {
			factor *= float64(b.rowFactors[measure][0])
		}
	}
	return b.weight * (factor - 1) * (1 + float64(b.box.Dullest)/15)
}

// charge adds the term's cost to those within a budget. It asks for the buckets of the measures that have a curve.
func (b *bound) charge(costs []float32, budget float32, tables *factorTables, bucketsOf func(measure int) []uint8) {
	factors := make([]kernel.Factor, 0, measureCount)
	for measure := range b.curves {
		if b.curves[measure].at != nil {
			factors = append(factors, kernel.Factor{Table: &tables[measure], Buckets: bucketsOf(measure)})
		}
	}
	kernel.Charge(costs, factors, float32(b.weight), budget)
}

// chargeRows adds the least that the term costs in rows with these buckets.
func (b *bound) chargeRows(costs []float32, budget float32, buckets *[measureCount][batchRows]uint8) {
	b.charge(costs, budget, &b.rowFactors, func(measure int) []uint8 { return buckets[measure][:] })
}

// blockScratch has room for a number for each block.
type blockScratch struct {
	insides []uint16
	buckets []uint8
}

// chargeBlocks adds the least that the term costs in each block of a segment.
func (b *bound) chargeBlocks(costs []float32, budget float32, a *accelerator, scratch *blockScratch) {
	b.charge(costs, budget, &b.blockFactors, func(measure int) []uint8 {
		if measure == inside {
			return b.highestInsides(a, scratch)
		}
		return a.highest(b.lists[measure], measure == peak)
	})
}

// highestInsides returns the highest bucket that the inside measure can have in each block.
func (b *bound) highestInsides(a *accelerator, scratch *blockScratch) []uint8 {
	scratch.insides = lists.Resized(scratch.insides, a.blocks)
	scratch.buckets = lists.Resized(scratch.buckets, a.blocks)
	clear(scratch.insides)
	for i := range b.bands {
		kernel.AddRamp(scratch.insides, a.highest(b.bands[i].lists, false), &b.bands[i].adds)
	}
	kernel.Buckets(scratch.buckets, scratch.insides)
	return scratch.buckets
}
