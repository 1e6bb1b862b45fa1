// Package subjectnet is the model that says which of a subject's colors a shop would call it by.
// It is a small network over the set of the subject's color patches, after Zaheer and others'
// Deep Sets: each patch is read by itself, and then again beside the mean of all.
package subjectnet

import "github.com/huedex/huedex/colorspace"

// The box around a subject is divided into zones: bands from top to bottom, each in rings
// from the middle outward to the left and right.
const (
	Bands = 6
	Rings = 3
	Zones = Bands * Rings
)

// The layers' sizes.
const (
	colorInputs, layoutInputs = 9, 10

	Inputs = colorInputs + layoutInputs + colorspace.NameCount + Zones
	Hidden = 24
	// Outputs are a correction to the logarithm of each basic name's membership, and then Attention.
	Outputs = colorspace.NameCount + 1
	// Attention is the output that is added to the logarithm of the patch's share.
	Attention = colorspace.NameCount
)

// Weights has a row for each unit of each layer. The bias comes last.
type Weights struct {
	First  [Hidden][Inputs + 1]float32
	Second [Hidden][Hidden + 1]float32
	// Context is what the mean of the first layer adds to the second.
	Context [Hidden][Hidden]float32
	Last    [Outputs][Hidden + 1]float32
}

// Patch is one color of a subject on its way through the network.
type Patch struct {
	Share         float32
	Input         [Inputs]float32
	First, Second [Hidden]float32
	Output        [Outputs]float32
}

// Forward fills in the patches' layers, and returns the mean of the first.
func (w *Weights) Forward(patches []Patch) (mean [Hidden]float32) {
	for i := range patches {
		p := &patches[i]
		for unit := range p.First {
			p.First[unit] = max(0, dot(p.Input[:], w.First[unit][:])+w.First[unit][Inputs])
			mean[unit] += p.Share * p.First[unit]
		}
	}
	var context [Hidden]float32
	for unit := range context {
		context[unit] = dot(mean[:], w.Context[unit][:]) + w.Second[unit][Hidden]
	}
	for i := range patches {
		p := &patches[i]
		for unit := range p.Second {
			p.Second[unit] = max(0, dot(p.First[:], w.Second[unit][:])+context[unit])
		}
		for unit := range p.Output {
			p.Output[unit] = dot(p.Second[:], w.Last[unit][:]) + w.Last[unit][Hidden]
		}
	}
	return mean
}

// dot keeps four sums, so that the additions need not wait for each other.
func dot(x, weights []float32) float32 {
	var a, b, c, d float32
	weights = weights[:len(x)]
	i := 0
	for ; i+4 <= len(x); i += 4 {
		x, w := x[i:i+4:i+4], weights[i:i+4:i+4]
		a += x[0] * w[0]
		b += x[1] * w[1]
		c += x[2] * w[2]
		d += x[3] * w[3]
	}
	for ; i < len(x); i++ {
		a += x[i] * weights[i]
	}
	return (a + b) + (c + d)
}
