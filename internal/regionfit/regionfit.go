// Package regionfit searches for the region of color space that minimizes a loss. Only the
// programs that fit the color names use it.
package regionfit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/optimize"

	"github.com/huedex/huedex/colorspace"
)

// tail lets a search order the pictures that have nothing inside the region.
const tail = 0.03

// Around returns a small region at a color, to start from.
func Around(c colorspace.Polar) colorspace.Region {
	return colorspace.Region{
		Lightness: colorspace.Interval{Low: c.Lightness - 0.02, High: c.Lightness + 0.02},
		Chroma:    colorspace.Interval{Low: c.Chroma - 0.01, High: c.Chroma + 0.01},
		Hue:       c.Hue,
		HueWidth:  4,
		Softness:  colorspace.Softness{Lightness: 0.07, Duller: 0.03, Vivider: 0.03, Hue: 12},
		Tail:      tail,
	}
}

// Minimize returns the region near start with the least loss, by the Nelder-Mead method.
func Minimize(start colorspace.Region, loss func(*colorspace.Region) float64) (colorspace.Region, error) {
	const (
		evaluations = 700
		// restraint keeps a value near its start where the loss says little about it.
		restraint = 2e-4
	)
	problem := optimize.Problem{Func: func(steps []float64) float64 {
		region := moved(start, steps)
		total := loss(&region)
		for _, step := range steps {
			total += restraint * step * step
		}
		return total
	}}
	settings := &optimize.Settings{FuncEvaluations: evaluations}
	result, err := optimize.Minimize(problem, make([]float64, 10), settings, &optimize.NelderMead{SimplexSize: 0.7})
	if err != nil {
		return start, err
	}
	return moved(start, result.X), nil
}

// moved changes each of a region's ten values by a number of steps of a fitting size.
func moved(r colorspace.Region, steps []float64) colorspace.Region {
	interval := func(i colorspace.Interval, shift, growth float64) colorspace.Interval {
		middle := (i.Low+i.High)/2 + shift
		half := (i.High - i.Low) / 2 * math.Exp(growth)
		return colorspace.Interval{Low: min(max(middle-half, 0), 1), High: min(max(middle+half, 0), 1)}
	}
	r.Lightness = interval(r.Lightness, 0.04*steps[0], steps[1])
	r.Chroma = interval(r.Chroma, 0.02*steps[2], steps[3])
	r.Hue = math.Mod(r.Hue+8*steps[4]+360, 360)
	r.HueWidth = min(180, r.HueWidth*math.Exp(steps[5]))
	r.Softness.Lightness *= math.Exp(steps[6] / 2)
	r.Softness.Duller *= math.Exp(steps[7] / 2)
	r.Softness.Vivider *= math.Exp(steps[8] / 2)
	r.Softness.Hue *= math.Exp(steps[9] / 2)
	return r
}

// Fields writes a region's fields as Go. The qualifier goes before the names of types.
func Fields(r colorspace.Region, qualifier string) string {
	return fmt.Sprintf("Lightness: %[1]sInterval{Low: %.3[2]f, High: %.3[3]f},\n"+
		"Chroma: %[1]sInterval{Low: %.3[4]f, High: %.3[5]f},\nHue: %.1[6]f, HueWidth: %.1[7]f, Tail: %[8]g,\n"+
		"Softness: %[1]sSoftness{Lightness: %.3[9]f, Duller: %.4[10]f, Vivider: %.4[11]f, Hue: %.1[12]f}",
		qualifier, r.Lightness.Low, r.Lightness.High, r.Chroma.Low, r.Chroma.High, r.Hue, r.HueWidth, r.Tail,
		r.Softness.Lightness, r.Softness.Duller, r.Softness.Vivider, r.Softness.Hue)
}
