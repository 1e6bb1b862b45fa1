package color

import (
	"cmp"
	"math"
	"slices"

	"github.com/huedex/huedex/method/color/internal/kernel"
)

// A bound gives the least that a term can cost, as [scorer.Score] counts costs: for one picture
// from its measures, and for a block of pictures from the block's maxima.
//
// A cost is the term's weight times one less than the product of three factors. A factor is one
// over the root of a curve's score, and is looked up by a measure's bucket, its top eight bits.
type bound struct {
	*term
	// rowFactors are the least for a measure in each bucket.
	rowFactors [measureCount][256]float32
	// blockFactors are the least for a measure in each bucket or a lower one.
	blockFactors [measureCount][256]float32
	// envelopes enclose the term's matchers.
	envelopes []int
	bands     []band
}

// band says how much a row of the grid can add to the inside measure, for each of its block maxima.
type band struct {
	row  int
	adds [256]uint16
}

const (
	bucketShift = 7
	// rejected is the factor for failing a filter, and unlimited a budget that allows anything else.
	rejected  = 1e9
	unlimited = 1e6
	// slack covers the rounding of float32.
	slack = 1e-5
	// rounding is more than the kernels' products can add to a measure.
	rounding = 0.002
)

func newBound(t *term) *bound {
	b := &bound{term: t}
	for measure, c := range t.curves {
		for bucket := range b.rowFactors[measure] {
			b.rowFactors[measure][bucket] = float32(min(1/math.Sqrt(c.bestIn(bucket)), rejected))
		}
	}
	// gain is the most that a swatch can count, for each unit of its match.
	gain := 1.0
	if !t.isTrait {
		gain = kernel.PaletteOne / float64(int(t.tally.Cut)+int(t.tally.Ramp.Limit))
		b.envelopes = envelopesOf(t)
		b.bands = t.bands(gain)
	}
	for measure, scale := range [measureCount]float64{mass: gain, peak: 1, inside: 1} {
		for bucket := range b.blockFactors[measure] {
			// Below a curve's best, less is no better.
			best := min(scale*bucketTop(bucket)+rounding, t.curves[measure].best)
			b.blockFactors[measure][bucket] = b.rowFactors[measure][q15(best)>>bucketShift]
		}
	}
	return b
}

// bestIn is the curve's best score for a measure in a bucket.
func (c curve) bestIn(bucket int) float64 {
	if c.at == nil {
		return 1
	}
	low := int16(bucket << bucketShift)
	high := low | (1<<bucketShift - 1)
	return c.at(min(max(c.best, fraction(low)), fraction(high)))
}

// bucketTop is more than any measure in a bucket.
func bucketTop(bucket int) float64 {
	return float64((bucket+1)<<bucketShift)/kernel.PaletteOne + rounding
}

func (t *term) bands(gain float64) (bands []band) {
	var wants [gridSide]float64
	scale := 0.0
	for _, c := range t.cells {
		wants[c.number()/gridSide] += fraction(c.Want)
		scale = max(scale, float64(c.Scale))
	}
	for row, want := range wants {
		if want == 0 {
			continue
		}
		b := band{row: row}
		for bucket := range b.adds {
			b.adds[bucket] = uint16(math.Ceil(scale * min(want, gridSide*gain*bucketTop(bucket))))
		}
		bands = append(bands, b)
	}
	return bands
}

func (b *bound) cost(factor float32) float32 { return float32(b.weight) * (factor - 1) }

// blockCost is the least that the term costs in a block with these maxima.
func (b *bound) blockCost(highestMass, highestPeak uint8, mostInside uint16) float32 {
	f := &b.blockFactors
	insideBucket := min(mostInside>>bucketShift, math.MaxUint8)
	return b.cost(f[mass][highestMass] * f[peak][highestPeak] * f[inside][insideBucket])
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
			unbounded := *t
			unbounded.curves = [measureCount]curve{}
			t = &unbounded
		}
		s.bounds = append(s.bounds, newBound(t))
	}
	slices.SortStableFunc(s.bounds, func(a, b *bound) int {
		return cmp.Compare(b.selectivity(), a.selectivity())
	})
}

// selectivity is what lacking the color costs, and more for a vivid one, which is lacking more often.
func (b *bound) selectivity() float32 {
	f := &b.rowFactors
	return b.cost(f[mass][0]*f[peak][0]*f[inside][0]) * (1 + float32(b.box.Dullest)/15)
}

// segmentBound is a bound with the block maxima of one segment.
type segmentBound struct {
	*bound
	masses, peaks []byte
	bandMaxima    [gridSide][]byte
}

func (b *bound) on(a *accelerator) segmentBound {
	if b.isTrait {
		return segmentBound{bound: b, masses: a.maxima(b.trait), peaks: a.maxima(b.trait)}
	}
	massKind := shareMaximum
	if b.weights == saliencePlane {
		massKind = salienceMaximum
	}
	s := segmentBound{bound: b}
	s.masses = a.maximaUnder(b.envelopes, massKind)
	s.peaks = a.maximaUnder(b.envelopes, peakMaximum)
	for i := range b.bands {
		s.bandMaxima[i] = a.maximaUnder(b.envelopes, bandMaxima+b.bands[i].row)
	}
	return s
}

// leastCost is the least that the term costs in a block.
func (s *segmentBound) leastCost(block int) float32 {
	var mostInside uint16
	for i := range s.bands {
		mostInside += s.bands[i].adds[s.bandMaxima[i][block]]
	}
	return s.blockCost(s.masses[block], s.peaks[block], mostInside)
}

// addLeastCosts adds leastCost to the cost of every block. It works in insides, which has room for as many.
func (s *segmentBound) addLeastCosts(costs []float32, insides []uint16) {
	insides = insides[:len(costs)]
	clear(insides)
	for i := range s.bands {
		adds := &s.bands[i].adds
		for block, highest := range s.bandMaxima[i][:len(insides)] {
			insides[block] += adds[highest]
		}
	}
	b := s.bound
	masses, peaks := s.masses[:len(costs)], s.peaks[:len(costs)]
	for block := range costs {
		costs[block] += b.blockCost(masses[block], peaks[block], insides[block])
	}
}
