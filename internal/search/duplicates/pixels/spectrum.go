package pixels

import (
	"image"
	"math"
)

// Detail is compared by cosine transforms of the same squares of two pictures.
// Frequencies are shares of the highest one that the smaller picture can hold.
const (
	// waveSide is the side of a square, in pixels of the smaller picture.
	waveSide = 16
	// bandWidth frequencies make a band, so that four bands reach to 1.
	bandWidth = waveSide / 4
	// bands reach to 1.5, which only the larger picture can hold.
	bands = 6
	waves = bands * bandWidth
)

// A band sums the squares and products of some coefficients of the two pictures.
type band struct{ large, small, product float64 }

// A spectrum has a band for each pair of frequencies, down and across.
type spectrum [bands][bands]band

// newSpectrum measures the busiest parts of two channels. The resizing says where
// the small one lies on the large.
func newSpectrum(large, small channel, r resizing) (s spectrum) {
	whole := scale{step: 1}
	for _, place := range busiestPlaces(small, waveSide, 5) {
		inLarge := transform(large, r.across, r.down, place.Min)
		inSmall := transform(small, whole, whole, place.Min)
		// The larger picture holds no frequency beyond its own highest.
		for v := range min(waves, int(waveSide*r.down.step+0.5)) {
			for u := range min(waves, int(waveSide*r.across.step+0.5)) {
				b := &s[v/bandWidth][u/bandWidth]
				l, m := float64(inLarge.row(v)[u]), float64(inSmall.row(v)[u])
				b.large += l * l
				b.small += m * m
				b.product += l * m
			}
		}
	}
	return s
}

// transform returns the coefficients of one square, under a Hann window.
func transform(c channel, across, down scale, corner image.Point) (coefficients plane[float32]) {
	resample(&coefficients, c.plane, across.waves(corner.X, c.width), down.waves(corner.Y, c.height))
	return coefficients
}

// waves returns a tap for each frequency, over the square that starts at new sample from.
func (s scale) waves(from, length int) []tap {
	start, span := s.origin+float64(from)*s.step, waveSide*s.step
	first := min(max(0, int(start)), length-1)
	count := max(1, min(length, int(math.Ceil(start+span)))-first)
	taps := make([]tap, waves)
	for k := range taps {
		taps[k] = tap{first, make([]float32, count)}
	}
	for i := range count {
		angle := math.Pi * min(max((float64(first+i)+0.5-start)/span, 0), 1)
		sin, cos := math.Sincos(angle)
		window := sin * sin / s.step
		// cos((k+1)·a) = 2·cos(a)·cos(k·a) − cos((k−1)·a)
		wave, previous := 1.0, cos
		for k := range taps {
			taps[k].weights[i] = float32(window * wave)
			wave, previous = 2*cos*wave-previous, wave
		}
	}
	return taps
}

// ring sums the bands whose higher frequency is in one band. Unexplained is the
// part of the larger picture's power that no filter of the smaller one gives.
// Beyond its highest frequency, the smaller one's coefficients are the mirror
// images of its own, which is just what enlarging leaves there.
func (s *spectrum) ring(number int) (sum band, unexplained float64) {
	for v := range bands {
		for u, b := range s[v] {
			if max(u, v) != number {
				continue
			}
			sum.large += b.large
			sum.small += b.small
			sum.product += b.product
			unexplained += b.large - b.product*b.product/(b.small+1e-6)
		}
	}
	return sum, unexplained
}
