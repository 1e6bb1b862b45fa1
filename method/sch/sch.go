// Package sch is the Spatial Chromatic Histogram of Cinque and colleagues (2001):
// for each color of a fixed palette, its share, barycenter and spread.
package sch

import (
	"image"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/chart"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/picture"
)

// The paper's SCH11 and SCH64.
var (
	Definition11 = define("sch11", "how much of each of the 11 basic colors there is, and where",
		sch{palette: quantize.Basic, packing: layout.Fine, planes: placedPlanes})
	Definition64 = define("sch64", "how much of each of 64 fixed colors there is, and where",
		sch{palette: quantize.Cube, packing: layout.Compact, planes: 1})
)

// sch has a descriptor of one packed entry for each color of the palette.
type sch struct {
	palette *quantize.Palette
	packing *layout.Packing
	// planes is how many the accelerator has for each color.
	planes int
	median bool
	spec   string
}

func define(name, summary string, base sch) method.Definition {
	return method.Definition{
		Name:    name,
		Summary: summary,
		Raw:     method.Similarity,
		Options: []method.Option{quantize.MedianOption("on", "off")},
		New: func(options map[string]string) (method.Method, error) {
			m := base
			m.median = options["median"] == "on"
			m.spec = name + ":median=" + options["median"]
			return &m, nil
		},
	}
}

func (m *sch) Column() method.Column {
	return method.Column{Spec: m.spec, Version: 1, AcceleratorVersion: 1, Width: m.palette.Size * m.packing.Size}
}

func (m *sch) Extract(p *picture.Picture, dst []byte) {
	segmentation := m.palette.Segment(p, m.median)
	defer segmentation.Release()
	var buffer [quantize.MaxColors]layout.Entry
	entries := buffer[:m.palette.Size]
	layout.Measure(entries, segmentation)
	m.packing.Put(dst, m.packing.Size, entries)
}

func (m *sch) entry(descriptor []byte, label int) layout.Entry {
	return m.packing.Get(descriptor[label*m.packing.Size:])
}

type description struct {
	Colors []describedEntry `json:"colors"`
}

type describedEntry struct {
	quantize.Swatch
	layout.Described
}

// Describe lists the colors that are present, in the palette's order.
func (m *sch) Describe(descriptor []byte) any {
	var d description
	for label := range m.palette.Size {
		if e := m.entry(descriptor, label); e.Share > 0 {
			d.Colors = append(d.Colors, describedEntry{m.palette.Swatch(label), e.Describe()})
		}
	}
	return d
}

// Draw shows the quantized picture, with each color's barycenter and spread.
func (m *sch) Draw(p *picture.Picture) image.Image {
	segmentation := m.palette.Segment(p, m.median)
	defer segmentation.Release()
	return chart.Chart{Title: m.spec, Segmentation: segmentation, Colors: chart.OfPalette(m.palette)}.Draw()
}
