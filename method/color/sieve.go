package color

import (
	"math"

	"github.com/huedex/huedex/method/color/internal/kernel"
)

// sieve gives the least that a term can cost in a block, from the block's summaries.
type sieve struct {
	// summaries are the numbers of those that bound the mass and the peak.
	summaries [inside]int
	// factors are the least for each value of those, and for each bucket of the most that can be inside.
	factors [measureCount][256]float32
	bands   []band
}

// band says how much a row of the grid can add to the inside measure, by its summary.
type band struct {
	summary int
	adds    [256]uint16
}

// rounding is more than the kernels' products can add to a measure.
const rounding = 0.002

func newSieve(b *bound) sieve {
	s, gain := sieve{summaries: [...]int{mass: b.trait, peak: b.trait}}, 1.0
	if !b.isTrait {
		probe, reading := probeOf(&b.matcher), shareReading
		if b.weights == saliencePlane {
			reading = salienceReading
		}
		// A match counts most, for its size, where it first counts in full.
		gain = kernel.PaletteOne / float64(int(b.tally.Cut)+int(b.tally.Ramp.Limit))
		s.summaries, s.bands = [...]int{mass: summaryOf(probe, reading), peak: summaryOf(probe, peakReading)}, b.bands(probe, gain)
	}
	for measure, scale := range [measureCount]float64{mass: gain, peak: 1, inside: 1} {
		for bucket := range s.factors[measure] {
			// Below a curve's best, less is no better.
			s.factors[measure][bucket] = b.factors[measure][q15(min(scale*top(bucket)+rounding, b.curves[measure].best))>>bucketShift]
		}
	}
	return s
}

// top is more than any measure in a bucket.
func top(bucket int) float64 { return float64((bucket+1)<<bucketShift)/kernel.PaletteOne + rounding }

func (t *term) bands(probe int, gain float64) (bands []band) {
	var wants [gridSide]float64
	scale := 0.0
	for _, c := range t.cells {
		wants[c.number()/gridSide] += fraction(c.Want)
		scale = max(scale, float64(c.Scale))
	}
	for row, want := range wants {
		if want > 0 {
			b := band{summary: summaryOf(probe, bandReadings+row)}
			for bucket := range b.adds {
				b.adds[bucket] = uint16(math.Ceil(scale * min(want, gridSide*gain*top(bucket))))
			}
			bands = append(bands, b)
		}
	}
	return bands
}

// sifter is a term's sieve on one segment.
type sifter struct {
	*bound
	masses, peaks []byte
	bands         [gridSide][]byte
}

func (b *bound) on(a *accelerator) sifter {
	s := sifter{bound: b, masses: a.summary(b.sieve.summaries[mass]), peaks: a.summary(b.sieve.summaries[peak])}
	for i := range b.sieve.bands {
		s.bands[i] = a.summary(b.sieve.bands[i].summary)
	}
	return s
}

// least is the least that the term costs in a block.
func (s *sifter) least(block int) float32 {
	var most uint16
	for i := range s.sieve.bands {
		most += s.sieve.bands[i].adds[s.bands[i][block]]
	}
	return s.costOf(s.masses[block], s.peaks[block], most)
}

func (b *bound) costOf(highestMass, highestPeak uint8, mostInside uint16) float32 {
	f := &b.sieve.factors
	return b.cost(f[mass][highestMass] * f[peak][highestPeak] * f[inside][min(mostInside>>bucketShift, math.MaxUint8)])
}

// addLeast adds least to the cost of every block. It needs room for a word each.
func (s *sifter) addLeast(costs []float32, insides []uint16) {
	b, masses, peaks := s.bound, s.masses[:len(costs)], s.peaks[:len(costs)]
	insides = insides[:len(costs)]
	clear(insides)
	for i := range b.sieve.bands {
		adds := &b.sieve.bands[i].adds
		for block, highest := range s.bands[i][:len(insides)] {
			insides[block] += adds[highest]
		}
	}
	for block := range costs {
		costs[block] += b.costOf(masses[block], peaks[block], insides[block])
	}
}
