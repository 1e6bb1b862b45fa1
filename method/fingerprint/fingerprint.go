// Package fingerprint is the method that tells a picture's resized and
// recompressed copies from pictures that only look like it. A copy scores at
// least one half.
package fingerprint

import (
	"math"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/vector"
)

// Definition is the method fingerprint, which has no options.
var Definition = method.Definition{
	Name:    "fingerprint",
	Summary: "coarse layout of light and color; finds resized and recompressed copies",
	New:     func(map[string]string) (method.Method, error) { return fingerprint{}, nil },
}

type fingerprint struct{}

func (fingerprint) Column() method.Column {
	return method.Column{Spec: "fingerprint", Version: 1, AcceleratorVersion: acceleratorVersion, Width: width}
}

func (fingerprint) Describe(descriptor []byte) any {
	p := (*Print)(descriptor)
	coordinates := make([]float64, Axes)
	for axis := range coordinates {
		coordinates[axis] = math.Round(1000*float64(p.Coordinate(axis))) / 1000
	}
	return struct {
		Width   uint8     `json:"width"`
		Height  uint8     `json:"height"`
		Means   []float64 `json:"meanYCbCr"`
		Pattern []float64 `json:"pattern"`
	}{p[shapeAt], p[shapeAt+1], coordinates[patternAxes:], coordinates[:patternAxes]}
}

func (fingerprint) Prepare(q method.Query) (method.Scorer, error) {
	if err := q.CheckExamples(width); err != nil {
		return nil, err
	}
	prints := func(descriptors [][]byte) []Print {
		return lists.Map(descriptors, func(descriptor []byte) Print { return Print(descriptor) })
	}
	return scorer{prints(q.Likes), prints(q.Unlikes)}, nil
}

const scale vector.Scale = 1

// scorer finds copies of any liked picture, since a mean of prints is a copy of none.
type scorer struct{ likes, unlikes []Print }

// Score measures from the nearest liked picture, and farther if an unliked one is nearer.
func (s scorer) Score(descriptor []byte) method.Score {
	p := (*Print)(descriptor)
	liked, unliked := math.Sqrt(float64(nearest(s.likes, p))), math.Sqrt(float64(nearest(s.unlikes, p)))
	return scale.Score(liked * max(1, (liked+1)/(unliked+1)))
}

// nearest returns the least squared distance from p to the examples.
func nearest(examples []Print, p *Print) float32 {
	least := float32(math.MaxFloat32)
	for i := range examples {
		least = min(least, squaredDistance(&examples[i], p, math.MaxFloat32))
	}
	return least
}
