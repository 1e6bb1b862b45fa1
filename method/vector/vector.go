// Package vector searches vectors that users bring, such as a neural network's embeddings, by
// their cosine.
//
// A descriptor is a vector of length 1 with 8 bits for each value:
//
//	offset, step  float32, little-endian
//	codes         a byte for each dimension, whose value is offset + step×code
package vector

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// MaxDimensions is the most values that a vector can have.
const MaxDimensions = 4096

// headerBytes is the size of a descriptor's offset and step.
const headerBytes = 8

// Definition is the method vector.
var Definition = method.Definition{
	Name:    "vector",
	Summary: "Your own vectors, such as a neural network's, by cosine",
	Raw:     method.Similarity,
	Options: []method.Option{
		{Name: "name", Summary: "The name that they were stored under", Choices: []string{"default"}, Open: true},
	},
	New: func(options map[string]string) (method.Method, error) {
		return vectors{name: options["name"]}, CheckName(options["name"])
	},
}

// CheckName says why vectors cannot be stored under a name.
func CheckName(name string) error {
	if name == "" || len(name) > 64 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return fmt.Errorf("the name of vectors must be up to 64 letters, digits, dots, - or _, unlike %q", name)
	}
	return nil
}

// Spec returns the spec of the vectors under a name, which is also that of their column.
func Spec(name string) string { return "vector:name=" + strings.ToLower(name) }

// Width returns the size of a descriptor.
func Width(dimensions int) int { return headerBytes + dimensions }

// Dimensions is the inverse of [Width].
func Dimensions(width int) int { return width - headerBytes }

// vectors has no dimensions until it is given the width of its stored column.
type vectors struct {
	name  string
	width int
}

func (v vectors) Column() method.Column {
	return method.Column{Spec: Spec(v.name), Version: 1, AcceleratorVersion: 1, Width: v.width, Supplied: true}
}

func (v vectors) WithWidth(width int) method.Method { return vectors{v.name, width} }

// Extract has nothing to take from a picture. It writes the zero vector, whose cosines are 0.
func (vectors) Extract(_ *picture.Picture, dst []byte) { clear(dst) }

func (vectors) Describe(descriptor []byte) any { return Decode(descriptor) }

// Encode returns the descriptor of a vector.
func Encode(values []float32) ([]byte, error) {
	if err := check(values); err != nil {
		return nil, err
	}
	descriptor := make([]byte, Width(len(values)))
	offset := float64(slices.Min(values))
	step := (float64(slices.Max(values)) - offset) / math.MaxUint8
	squares := 0.0
	for i, value := range values {
		code := 0.0
		if step > 0 {
			code = math.Round((float64(value) - offset) / step)
		}
		descriptor[headerBytes+i] = byte(code)
		rounded := offset + float64(step*code)
		squares += float64(rounded * rounded)
	}
	length := math.Sqrt(squares)
	binary.LittleEndian.PutUint32(descriptor, math.Float32bits(float32(offset/length)))
	binary.LittleEndian.PutUint32(descriptor[4:], math.Float32bits(float32(step/length)))
	return descriptor, nil
}

func check(values []float32) error {
	if len(values) == 0 || len(values) > MaxDimensions {
		return fmt.Errorf("a vector must have from 1 to %d values, not %d", MaxDimensions, len(values))
	}
	for i, value := range values {
		if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
			return fmt.Errorf("value %d of the vector is %v", i+1, value)
		}
	}
	if !slices.ContainsFunc(values, func(value float32) bool { return value != 0 }) {
		return errors.New("the vector is all zeros, and so has no direction")
	}
	return nil
}

func readFloat(data []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data)) }

// Decode returns the vector of a descriptor, which has length 1.
func Decode(descriptor []byte) []float32 {
	values := make([]float32, Dimensions(len(descriptor)))
	decodeInto(values, descriptor)
	return values
}

func decodeInto(values []float32, descriptor []byte) {
	offset, step := readFloat(descriptor), readFloat(descriptor[4:])
	for i, code := range descriptor[headerBytes:] {
		values[i] = offset + float32(step*float32(code))
	}
}
