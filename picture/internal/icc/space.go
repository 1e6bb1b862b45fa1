package icc

import (
	"cmp"
	"math"
)

// Chromaticities are the CIE x and y of white, red, green and blue.
type Chromaticities [4][2]float64

// Space is an RGB color space. The zero value of each field is that of sRGB.
type Space struct {
	Chromaticities Chromaticities
	// Gamma is the exponent from stored values to light.
	Gamma float64
	// hdr is the H.273 code of a transfer function that takes the place of Gamma.
	hdr int
}

const transferPQ, transferHLG = 16, 18

var (
	d65  = [2]float64{0.3127, 0.3290}
	srgb = Chromaticities{d65, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}
)

// AdobeRGB returns Adobe RGB (1998).
func AdobeRGB() Space {
	return Space{Chromaticities: Chromaticities{d65, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}, Gamma: 563.0 / 256}
}

// CICP returns the space with the given codes of ITU-T H.273. Unknown codes count
// as sRGB, and so do the curves of video cameras, which are made for such a display.
func CICP(primaries, transfer int) (s Space) {
	switch primaries {
	case 5: // BT.601, 625 lines
		s.Chromaticities = Chromaticities{d65, {0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}}
	case 6, 7: // BT.601, 525 lines
		s.Chromaticities = Chromaticities{d65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}
	case 9: // BT.2020
		s.Chromaticities = Chromaticities{d65, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}
	case 11: // DCI P3
		s.Chromaticities = Chromaticities{{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}
	case 12: // Display P3
		s.Chromaticities = Chromaticities{d65, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}
	}
	switch transfer {
	case 4:
		s.Gamma = 2.2
	case 5:
		s.Gamma = 2.8
	case 8:
		s.Gamma = 1
	case 17:
		s.Gamma = 2.6
	case transferPQ, transferHLG:
		s.hdr = transfer
	}
	return s
}

func (s Space) conversion() conversion {
	toSRGB := fromXYZ().times(cmp.Or(s.Chromaticities, srgb).toXYZ())
	convert := tabulate(func(channel int, value float64) (light vector) {
		light[channel] = s.light(value)
		return toSRGB.apply(light)
	})
	if convert == nil {
		return keep
	}
	return convert
}

// light undoes the transfer function; 1 is the white of paper.
func (s Space) light(v float64) float64 {
	const paperWhite = 203 // cd/m², by ITU-R BT.2408
	switch {
	case s.hdr == transferPQ:
		return compressHighlights(nitsPQ(v) / paperWhite)
	case s.hdr == transferHLG:
		return compressHighlights(nitsHLG(v) / paperWhite)
	case s.Gamma != 0:
		return math.Pow(v, s.Gamma)
	}
	return decodeSRGB(v)
}

// nitsPQ is the EOTF of SMPTE ST 2084.
func nitsPQ(v float64) float64 {
	const m1, m2, c1, c2, c3 = 2610.0 / 16384, 2523.0 / 32, 3424.0 / 4096, 2413.0 / 128, 2392.0 / 128
	p := math.Pow(v, 1/m2)
	return 10000 * math.Pow(max(p-c1, 0)/(c2-c3*p), 1/m1)
}

// nitsHLG is the EOTF of BT.2100 at 1,000 cd/m², with the system gamma on each channel.
func nitsHLG(v float64) float64 {
	const a, b, c = 0.17883277, 0.28466892, 0.55991073
	scene := v * v / 3
	if v > 0.5 {
		scene = (math.Exp((v-c)/a) + b) / 12
	}
	return 1000 * math.Pow(scene, 1.2)
}

// compressHighlights bends light above a knee so that it never passes 1.
func compressHighlights(light float64) float64 {
	const knee = 0.75
	if light <= knee {
		return light
	}
	return knee + (1-knee)*math.Tanh((light-knee)/(1-knee))
}

// toXYZ maps linear RGB to XYZ, adapted to D50 by Bradford's method as in ICC profiles.
func (c Chromaticities) toXYZ() matrix {
	xyz := func(p [2]float64) vector { return vector{p[0], p[1], 1 - p[0] - p[1]} }
	white, primaries := xyz(c[0]), matrix{xyz(c[1]), xyz(c[2]), xyz(c[3])}
	bradford := matrix{{0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}}
	from, to := bradford.apply(white), bradford.apply(vector{0.9642, 1, 0.8249})
	adapt := bradford.inverse().times(diagonal(vector{to[0] / from[0], to[1] / from[1], to[2] / from[2]})).times(bradford)
	return adapt.times(primaries).times(diagonal(primaries.inverse().apply(white)))
}

// fromXYZ maps XYZ under D50 to linear sRGB.
func fromXYZ() matrix { return srgb.toXYZ().inverse() }
