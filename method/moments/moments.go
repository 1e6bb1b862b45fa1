// Package moments describes a picture by the mean, deviation and skew of its
// hue, saturation and value (Stricker and Orengo, "Similarity of Color Images", 1995).
package moments

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/moment"
	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/picture"
)

// Definition is the method "moments".
var Definition = method.Definition{
	Name:    "moments",
	Summary: "mean, deviation and skew of hue, saturation and value (Stricker and Orengo)",
	Raw:     method.Distance,
	Options: []method.Option{{
		Name: "weights",
		Summary: "one of the paper's matrices, or nine numbers such as 1/2/1/2/4/2/2/4/2: " +
			"H, S and V for the mean, the deviation and the skew",
		Choices: []string{"w1", "w2", "w3"},
		Open:    true,
	}},
	New: build,
}

const (
	values = 9
	// halfScore is the difference in every value at which a picture scores one half.
	halfScore = 0.09
	// Weights other than zero lie between 1/mostWeight and mostWeight.
	mostWeight = 1e6
)

type moments struct{ moment.Space }

func build(options map[string]string) (method.Method, error) {
	weights, total := parseWeights(options["weights"])
	if total == 0 {
		return nil, fmt.Errorf("weights cannot be %q; use w1, w2, w3, or nine numbers such as 1/2/1/2/4/2/2/4/2, "+
			"each 0 or from 0.000001 to 1000000, and not all 0", options["weights"])
	}
	return moments{moment.Space{
		Name: "moments", Version: 1, Weights: weights, Scale: vector.Scale(halfScore * total),
		Feedback: vector.Feedback{Repel: 0.7, Reweight: 1},
	}}, nil
}

// parseWeights returns a total of 0 for weights that are not valid.
func parseWeights(text string) (weights []float64, total float64) {
	papers := map[string]string{"w1": "1/2/1/1/2/1/1/2/1", "w2": "1/2/3/1/2/3/1/2/3", "w3": "1/2/1/2/4/2/2/4/2"}
	for field := range strings.SplitSeq(cmp.Or(papers[text], text), "/") {
		weight, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		valid := weight == 0 || weight >= 1/mostWeight && weight <= mostWeight
		if err != nil || !valid {
			return nil, 0
		}
		weights = append(weights, weight)
		total += weight
	}
	if len(weights) != values {
		return nil, 0
	}
	return weights, total
}

func (moments) Extract(p *picture.Picture, dst []byte) {
	hsv := p.HSV()
	m := moment.Of(p, [3][]float32{hsv.H, hsv.S, hsv.V})
	moment.Encode(dst,
		m.Mean[0], m.Mean[1], m.Mean[2],
		math.Sqrt(m.Covariance[0][0]), math.Sqrt(m.Covariance[1][1]), math.Sqrt(m.Covariance[2][2]),
		m.Skew[0], m.Skew[1], m.Skew[2])
}

type channel struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	Skew      float64 `json:"skew"`
}

type description struct {
	Hue        channel `json:"hue"`
	Saturation channel `json:"saturation"`
	Value      channel `json:"value"`
}

func (moments) Describe(descriptor []byte) any {
	v := moment.Decode(descriptor)
	return description{channel{v[0], v[3], v[6]}, channel{v[1], v[4], v[7]}, channel{v[2], v[5], v[8]}}
}
