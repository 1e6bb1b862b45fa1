// Package dsch is the Dynamic Spatial Chromatic Histogram of Schettini and
// colleagues (CGIV 2002): a picture's own few colors, each with its share,
// barycenter and spread.
package dsch

import (
	"fmt"
	"image"
	"strconv"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/chart"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/picture"
)

// Definition is the method dsch.
var Definition = method.Definition{
	Name:    "dsch",
	Summary: "a picture's own few colors, with how much of each there is and where",
	Raw:     method.Similarity,
	Options: []method.Option{
		{
			Name: "k", Summary: "the most colors that a picture is clustered into, from 1 to 64",
			Choices: []string{"11"}, Open: true,
		},
		quantize.MedianOption("on", "off"),
	},
	New: func(options map[string]string) (method.Method, error) {
		k, err := strconv.Atoi(options["k"])
		if err != nil || k < 1 || k > quantize.MaxColors {
			return nil, fmt.Errorf("k cannot be %q; use a whole number from 1 to %d", options["k"], quantize.MaxColors)
		}
		spec := fmt.Sprintf("dsch:k=%d,median=%s", k, options["median"])
		return &dsch{k: k, median: options["median"] == "on", spec: spec}, nil
	},
}

type dsch struct {
	k      int
	median bool
	spec   string
}

func (m *dsch) Column() method.Column {
	return method.Column{Spec: m.spec, Version: 1, AcceleratorVersion: 1, Width: m.k * entrySize}
}

// Draw shows the clustered picture, with each color's barycenter and spread.
func (m *dsch) Draw(p *picture.Picture) image.Image {
	entries, segmentation := m.segment(p, nil)
	defer segmentation.Release()
	colors := make([]chart.Color, len(entries))
	for label, e := range entries {
		colors[label] = chart.Color{RGB: e.color.rgb(), Name: e.color.rgb().Hex()}
	}
	return chart.Chart{Title: m.spec, Segmentation: segmentation, Colors: colors}.Draw()
}
