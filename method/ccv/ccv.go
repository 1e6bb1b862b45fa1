// Package ccv is the Color Coherence Vector of Pass, Zabih and Miller (1996): for
// each of 64 colors, the share that lies in large regions and the share that is scattered.
package ccv

import (
	"image"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/chart"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/picture"
)

// Definition is the method ccv.
var Definition = method.Definition{
	Name:    "ccv",
	Summary: "how much of each of 64 fixed colors lies in large regions, and how much is scattered",
	Raw:     method.Distance,
	Options: []method.Option{quantize.MedianOption("off", "on")},
	New: func(options map[string]string) (method.Method, error) {
		return &ccv{median: options["median"] == "on", spec: "ccv:median=" + options["median"]}, nil
	},
}

type ccv struct {
	median bool
	spec   string
}

func (m *ccv) Column() method.Column {
	return method.Column{Spec: m.spec, Version: 1, AcceleratorVersion: boxtree.Version, Width: width}
}

func (m *ccv) Extract(p *picture.Picture, dst []byte) {
	segmentation := quantize.Cube.Segment(p, m.median)
	defer segmentation.Release()
	regions := findRegions(segmentation)
	defer regions.release()
	encode(dst, regions.coherencePairs(), regions.total)
}

type description struct {
	Colors []describedPair `json:"colors"`
}

type describedPair struct {
	quantize.Swatch
	Coherent   float64 `json:"coherent"`
	Incoherent float64 `json:"incoherent"`
}

// Describe lists the colors that are present, in the palette's order.
func (m *ccv) Describe(descriptor []byte) any {
	var d description
	shares := decode(descriptor)
	for label := range quantize.Cube.Size {
		if alpha, beta := shares[2*label], shares[2*label+1]; alpha+beta > 0 {
			pair := describedPair{quantize.Cube.Swatch(label), vector.Readable(alpha), vector.Readable(beta)}
			d.Colors = append(d.Colors, pair)
		}
	}
	return d
}

// Draw shows the quantized picture, with its incoherent pixels hatched.
func (m *ccv) Draw(p *picture.Picture) image.Image {
	segmentation := quantize.Cube.Segment(p, m.median)
	defer segmentation.Release()
	regions := findRegions(segmentation)
	defer regions.release()
	return chart.Chart{
		Title: m.spec, Segmentation: segmentation, Colors: chart.OfPalette(quantize.Cube),
		Scattered: func(run int) bool { return !regions.coherent(run) },
	}.Draw()
}
