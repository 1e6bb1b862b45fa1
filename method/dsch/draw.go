package dsch

import (
	"image"

	"github.com/huedex/huedex/method/internal/chart"
	"github.com/huedex/huedex/picture"
)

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
