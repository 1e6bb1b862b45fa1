package color

import (
	"math"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
)

// toned is a color of a picture with its share.
type toned struct {
	colorspace.OKLab
	share float64
}

func (d *descriptor) setTraits() {
	var whole, subject [slots]toned
	for slot := range slots {
		if d.plane(sharePlane)[slot] > 0 {
			c := d.color(slot).OKLab()
			whole[slot] = toned{c, d.share(slot, method.KeepBackground)}
			subject[slot] = toned{c, d.share(slot, method.IgnoreBackground)}
		}
	}
	// A small colored subject spoils a white picture, and so does a colored backdrop.
	d[traitsOffset+colorlessTrait] = uint8(255*min(colorlessness(whole[:]), colorlessness(subject[:])) + 0.5)
	d[traitsOffset+colorfulTrait] = uint8(255*colorfulness(subject[:]) + 0.5)
}

// colorlessness is 1 for a photo in grays, and a little less for one with a
// single faint tint, such as sepia. A flat gray has half: it is neither black nor white.
func colorlessness(colors []toned) float64 {
	var mean colorspace.OKLab
	for _, c := range colors {
		mean = colorspace.OKLab{L: mean.L + c.share*c.L, A: mean.A + c.share*c.A, B: mean.B + c.share*c.B}
	}
	tint := mean.Chroma()
	hueA, hueB := mean.A/(tint+1e-9), mean.B/(tint+1e-9)
	var stray, contrast float64
	for _, c := range colors {
		// A tint may fade toward black and white, but not turn, or grow much stronger.
		along := min(max(c.A*hueA+c.B*hueB, 0), 1.5*tint)
		a, b := c.A-along*hueA, c.B-along*hueB
		stray += c.share * (a*a + b*b)
		contrast += c.share * (c.L - mean.L) * (c.L - mean.L)
	}
	// Prints age toward brown. Any other tint is as likely to be a sea or a meadow.
	penalty := 9.0
	if hue := mean.Polar().Hue; hue > 35 && hue < 105 {
		penalty = 2
	}
	stray = max(0, math.Sqrt(stray)-0.001) / 0.008
	contrasty := min(1, 0.5+math.Sqrt(contrast)/0.16)
	untinted := (1 - min(1, penalty*tint)) / (1 + math.Pow(tint/0.075, 8))
	return contrasty * untinted / (1 + stray*stray*stray)
}

// colorfulness grows with how much of a picture is vivid, and with how many hues share that.
func colorfulness(colors []toned) float64 {
	var strengths, hues [slots]float64
	total := 0.0
	for i, c := range colors {
		strengths[i] = c.share * min(max((c.Chroma()-0.04)/0.11, 0), 1)
		hues[i] = c.Polar().Hue
		total += strengths[i]
	}
	if total == 0 {
		return 0
	}
	// The entropy of hues that overlap, after Leinster and Cobbold, gives their effective number.
	entropy := 0.0
	for i, strength := range strengths {
		alike := 0.0
		for j, other := range strengths {
			turn := math.Abs(hues[i] - hues[j])
			alike += other * max(0, 1-min(turn, 360-turn)/70)
		}
		if strength > 0 {
			entropy -= strength / total * math.Log(alike/total)
		}
	}
	return math.Pow(total, 0.4) * (1 - 0.9*math.Exp(-0.8*(math.Exp(entropy)-1)))
}
