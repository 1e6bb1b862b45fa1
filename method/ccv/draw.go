package ccv

import (
	"image"

	"github.com/huedex/huedex/method/internal/chart"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/picture"
)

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
