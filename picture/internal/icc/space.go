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
	if s.hdr != 0 {
		return fromHDR(s.hdr, toSRGB)
	}
	convert := tabulate(func(channel int, value float64) (light vector) {
		light[channel] = s.light(value)
		return toSRGB.apply(light)
	})
	if convert == nil {
		return keep
	}
	return convert
}

// light undoes the transfer function.
func (s Space) light(v float64) float64 {
	if s.Gamma != 0 {
		return math.Pow(v, s.Gamma)
	}
	return decodeSRGB(v)
}

// toXYZ maps linear RGB to XYZ, adapted to D50 by Bradford's method as in ICC profiles.
func (c Chromaticities) toXYZ() matrix {
	xyz := func(p [2]float64) vector { return vector{p[0], p[1], 1 - p[0] - p[1]} }
	white := xyz(c[0])
	primaries := matrix{xyz(c[1]), xyz(c[2]), xyz(c[3])}
	bradford := matrix{{0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}}
	from, to := bradford.apply(white), bradford.apply(vector{0.9642, 1, 0.8249})
	gains := diagonal(vector{to[0] / from[0], to[1] / from[1], to[2] / from[2]})
	adapt := bradford.inverse().times(gains).times(bradford)
	return adapt.times(primaries).times(diagonal(primaries.inverse().apply(white)))
}

// fromXYZ maps XYZ under D50 to linear sRGB.
func fromXYZ() matrix { return srgb.toXYZ().inverse() }

type vector [3]float64

// matrix is stored by columns: the images of the three axes.
type matrix [3]vector

func (m matrix) apply(v vector) (out vector) {
	for i := range out {
		out[i] = m[0][i]*v[0] + m[1][i]*v[1] + m[2][i]*v[2]
	}
	return out
}

func (m matrix) times(n matrix) matrix { return matrix{m.apply(n[0]), m.apply(n[1]), m.apply(n[2])} }

func (m matrix) inverse() (inverse matrix) {
	for i := range 3 {
		a, b := m[(i+1)%3], m[(i+2)%3]
		for j := range 3 {
			inverse[j][i] = a[(j+1)%3]*b[(j+2)%3] - a[(j+2)%3]*b[(j+1)%3]
		}
	}
	scale := 1 / inverse.apply(m[0])[0]
	return inverse.times(diagonal(vector{scale, scale, scale}))
}

func diagonal(v vector) matrix { return matrix{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}} }
