package sch

import (
	"image"

	"github.com/huedex/huedex/method/internal/chart"
	"github.com/huedex/huedex/picture"
)

// Draw shows the quantized picture, with each color's barycenter and spread.
func (m *sch) Draw(p *picture.Picture) image.Image {
	segmentation := m.palette.Segment(p, m.median)
	defer segmentation.Release()
	return chart.Chart{Title: m.spec, Segmentation: segmentation, Colors: chart.OfPalette(m.palette)}.Draw()
}
