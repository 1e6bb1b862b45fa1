package layout

import "math"

// The scan kernels see a barycenter and a spread as signed bytes, from which
// they work out a loss that stays under LossScale × (2 − place − spread), apart from rounding.
const (
	// LossScale is as large as lets the colors of dsch, on the same scale, fit in a byte.
	LossScale = 710.0 / 3
	// Overshoot is the most by which the kernels overstate a Euclidean length.
	Overshoot = 1.1181

	placeScale = LossScale / math.Sqrt2 / Overshoot
	// On this scale of the logarithm, the kernels' bent line is two chords under 1 − spread.
	spreadScale = 100
	// widest is the spread beyond which the kernels see no difference.
	widest = 0.55
)

// Features returns the entry's barycenter and spread for the kernels.
func (e *Entry) Features() (x, y, spread byte) {
	spread = Feature(127 + spreadScale*math.Log(e.Spread/widest))
	return Feature(127 - placeScale*e.X), Feature(127 - placeScale*e.Y), spread
}

// Feature rounds to a signed byte. Clamping shrinks differences, so a bound stays a bound.
func Feature(v float64) byte { return byte(int8(math.Round(min(max(v, -127), 127)))) }
