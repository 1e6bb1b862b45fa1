// Package look is the default method for search by example. It measures a
// picture's colors, textures and shapes, and projects them on 128 fitted axes, a
// byte each, along which pictures differ much and views of one subject little.
package look

import (
	_ "embed"
	"math"
	"sync"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/look/internal/features"
	"github.com/huedex/huedex/method/look/internal/projection"
	"github.com/huedex/huedex/picture"
)

// Definition is the method look, which has no options.
var Definition = method.Definition{
	Name:    "look",
	Summary: "color, texture and shape on fitted axes; the default for search by example",
	New:     func(map[string]string) (method.Method, error) { return look{}, nil },
}

// fitted is what the program in the folder fit writes.
//
//go:embed projection.bin
var fitted []byte

// A descriptor is a vector of length 1. Each byte is origin + unit × a coordinate.
const (
	axes   = projection.Axes
	origin = 128
	unit   = 127
)

type look struct{}

func (look) Column() method.Column {
	return method.Column{Spec: "look", Version: 1, AcceleratorVersion: boxtree.Version<<8 | 1, Width: axes}
}

var buffers = sync.Pool{New: func() any { return new([]float32) }}

func (look) Extract(p *picture.Picture, dst []byte) {
	buffer := buffers.Get().(*[]float32)
	defer buffers.Put(buffer)
	*buffer = features.Append((*buffer)[:0], p)
	var point [axes]float64
	for i, value := range projection.Projection(fitted).Apply(*buffer) {
		point[i] = float64(value)
	}
	encode(dst, point[:])
}

func (look) Describe(descriptor []byte) any {
	point := decode(descriptor)
	for i, value := range point {
		point[i] = math.Round(1000*value) / 1000
	}
	return struct {
		Axes []float64 `json:"axes"`
	}{point}
}

func (look) Accelerate(rows []byte) []byte {
	read := func(row int, vector []uint16) {
		for i, value := range rows[row*axes:][:axes] {
			vector[i] = uint16(value)
		}
	}
	return boxtree.Build(boxtree.Vectors{
		Count: len(rows) / axes, Axes: axes, Keep: axes, Wide: true, SphereCenter: origin, Read: read,
	})
}

func decode(descriptor []byte) []float64 {
	point := make([]float64, len(descriptor))
	for i, value := range descriptor {
		point[i] = (float64(value) - origin) / unit
	}
	return point
}

// encode writes the descriptor that points the way a vector does.
func encode(dst []byte, vector []float64) {
	length := max(math.Sqrt(dot(vector, vector)), math.SmallestNonzeroFloat64)
	for i, value := range vector {
		dst[i] = uint8(origin + math.Round(unit*value/length))
	}
}

func dot(a, b []float64) (sum float64) {
	for i, value := range a {
		// The conversion keeps a processor from fusing the operations, and so rounding its own way.
		sum += float64(value * b[i])
	}
	return sum
}
