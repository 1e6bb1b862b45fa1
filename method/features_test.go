package method_test

import (
	"math"
	"testing"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

var meanColor = method.Features{
	Name: "mean", Summary: "The mean color", Dimensions: 3,
	Extract: func(p *picture.Picture, mean []float32) {
		total := float32(0)
		for i := range p.R {
			weight := float32(1)
			if p.A != nil {
				weight = float32(p.A[i]) / 255
			}
			total += weight
			for c, value := range []uint8{p.R[i], p.G[i], p.B[i]} {
				mean[c] += weight * float32(value) / 255
			}
		}
		for c := range mean {
			mean[c] /= max(total, 1e-9)
		}
	},
	Distance: func(a, b []float32) (sum float64) {
		for i := range a {
			sum += math.Abs(float64(a[i] - b[i]))
		}
		return sum
	},
}.Definition()

func TestFeaturesMakeAWholeMethod(t *testing.T) { methodtest.Run(t, meanColor) }

func TestDefinitionsThatClashAreRefused(t *testing.T) {
	spaced := meanColor
	spaced.Name = "my method"
	for _, definitions := range [][]method.Definition{{meanColor, meanColor}, {spaced}, {{Name: "bare"}}} {
		if method.CheckDefinitions(definitions) == nil {
			t.Errorf("%s was accepted", definitions[0].Name)
		}
	}
}
