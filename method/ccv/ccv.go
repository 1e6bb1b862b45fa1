// Package ccv is the Color Coherence Vector of Pass, Zabih and Miller (1996): for
// each of 64 colors, the share that lies in large regions and the share that is scattered.
package ccv

import (
	"encoding/binary"
	"math"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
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

// A descriptor is each color's coherence pair (α, β), as little-endian 65535ths that sum to 1.
const (
	axes  = 2 * quantize.MaxColors
	width = 2 * axes
	whole = math.MaxUint16
)

type ccv struct {
	median bool
	spec   string
}

func (m *ccv) Column() method.Column {
	return method.Column{Spec: m.spec, Version: 1, AcceleratorVersion: acceleratorVersion, Width: width}
}

func (m *ccv) Extract(p *picture.Picture, dst []byte) {
	segmentation := quantize.Cube.Segment(p, m.median)
	defer segmentation.Release()
	regions := findRegions(segmentation)
	defer regions.release()
	// Rounding the running total makes the stored shares sum to 1 as well.
	var total, stored int64
	for axis, weight := range regions.coherencePairs() {
		total += weight
		next := (total*whole + regions.total/2) / regions.total
		binary.LittleEndian.PutUint16(dst[2*axis:], uint16(next-stored))
		stored = next
	}
}

func stored(descriptor []byte, axis int) uint16 {
	return binary.LittleEndian.Uint16(descriptor[2*axis:])
}

func decode(descriptor []byte) []float64 {
	shares := make([]float64, axes)
	for axis := range shares {
		shares[axis] = float64(stored(descriptor, axis)) / whole
	}
	return shares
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
			d.Colors = append(d.Colors, describedPair{quantize.Cube.Swatch(label), layout.Round(alpha), layout.Round(beta)})
		}
	}
	return d
}
