package icc

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// MaxProfileSize is the size of the largest profile that is used. Those of printers reach 4 MB.
const MaxProfileSize = 16 << 20

const intent = icc.RelativeColorimetricRenderingIntent

// fromICC returns nil for a profile that is damaged or for other channels.
func fromICC(data []byte, inks bool) conversion {
	defer func() { _ = recover() }()
	if !countsFit(data) {
		return nil
	}
	profile, err := icc.DecodeProfile(bytes.NewReader(data))
	if err != nil || inks != (profile.Header.DataColorSpace == icc.ColorSpaceCMYK) {
		return nil
	}
	channels := 3
	if inks {
		channels = 4
	} else if profile.Header.DataColorSpace == icc.ColorSpaceGray {
		channels = 1
	}
	const compensateBlack, clamp, mapGamut, optimize = true, true, false, true
	pipeline, err := profile.CreateTransformerToSRGB(intent, compensateBlack, channels, clamp, mapGamut, optimize)
	if err != nil {
		return nil
	}
	reference := evaluate(pipeline)
	if !keepsContrast(reference, inks) {
		return nil
	}
	if channels == 1 {
		return grayTable(reference)
	}
	tags := &profile.TagTable
	if inks || tags.Has(icc.AToB0TagSignature) || tags.Has(icc.AToB1TagSignature) {
		return reference
	}
	return matrixTable(profile)
}

// countsFit checks the counts from which package icc allocates without looking.
func countsFit(data []byte) bool {
	const tableStart, entrySize = 132, 12
	size := int64(len(data))
	number := func(at int64) int64 { return int64(binary.BigEndian.Uint32(data[at:])) }
	if size < tableStart || tableStart+entrySize*number(tableStart-4) > size {
		return false
	}
	for i := range number(tableStart - 4) {
		if entry := tableStart + entrySize*i; number(entry+4)+number(entry+8) > size {
			return false
		}
	}
	// Curves also nest inside other tags. Their type is followed by four reserved bytes.
	for at := int64(tableStart); at+12 <= size; at++ {
		if string(data[at:at+4]) == "curv" && number(at+8) > size && (at%4 == 0 || number(at+4) == 0) {
			return false
		}
	}
	return true
}

// evaluate sends each pixel through the whole pipeline, as lookup-table profiles need.
func evaluate(pipeline *icc.Pipeline) conversion {
	level := func(v float64) uint8 { return uint8(math.Round(255 * min(max(v, 0), 1))) }
	return func(p Planes) {
		// The planes stay as they were if a damaged table panics halfway.
		r, g, b := slices.Clone(p.R), slices.Clone(p.G), slices.Clone(p.B)
		in, out := make([]float64, 4), make([]float64, 4)
		for i := range r {
			in[0], in[1], in[2] = float64(r[i])/255, float64(g[i])/255, float64(b[i])/255
			if p.Black == nil {
				out[0], out[1], out[2] = pipeline.Transform(in[0], in[1], in[2])
			} else {
				in[3] = float64(p.Black[i]) / 255
				pipeline.TransformGeneral(out, in)
			}
			r[i], g[i], b[i] = level(out[0]), level(out[1]), level(out[2])
		}
		copy(p.R, r)
		copy(p.G, g)
		copy(p.B, b)
	}
}

// keepsContrast reports whether a conversion can give both a light and a dark color,
// which a profile that parses but holds nonsense cannot. It tries a grid of inputs,
// since in XYB full and empty channels are not white and black.
func keepsContrast(convert conversion, inks bool) bool {
	var p Planes
	const step = 51
	for r := 0; r <= 255; r += step {
		for g := 0; g <= 255; g += step {
			for b := 0; b <= 255; b += step {
				p.R, p.G, p.B = append(p.R, uint8(r)), append(p.G, uint8(g)), append(p.B, uint8(b))
			}
		}
	}
	if inks {
		p.Black = slices.Clone(p.R)
	}
	convert(p)
	var light, dark bool
	for i := range p.R {
		light = light || min(p.R[i], p.G[i], p.B[i]) > 128
		dark = dark || max(p.R[i], p.G[i], p.B[i]) < 128
	}
	return light && dark
}

func grayTable(reference conversion) conversion {
	var ramp Planes
	for level := range 256 {
		ramp.R = append(ramp.R, uint8(level))
	}
	ramp.G, ramp.B = slices.Clone(ramp.R), slices.Clone(ramp.R)
	reference(ramp)
	return func(p Planes) {
		if !bytes.Equal(p.R, p.G) || !bytes.Equal(p.G, p.B) {
			return // An editor left the profile on a picture in color.
		}
		for i, level := range p.R {
			p.R[i], p.G[i], p.B[i] = ramp.G[level], ramp.G[level], ramp.G[level]
		}
	}
}

// matrixTable is the fast path for a profile of three curves and a matrix.
func matrixTable(profile *icc.Profile) conversion {
	pipeline, err := profile.CreateTransformerToPCS(intent, 3, true)
	if err != nil {
		return nil
	}
	xyz := func(v vector) vector {
		x, y, z := pipeline.Transform(v[0], v[1], v[2])
		return vector{x, y, z}
	}
	toSRGB := fromXYZ()
	black := xyz(vector{})
	return tabulate(func(channel int, value float64) vector {
		var stored vector
		stored[channel] = value
		light := xyz(stored)
		for i := range light {
			light[i] = (light[i] - black[i]) / (1 - black[1]) // black point compensation
		}
		return toSRGB.apply(light)
	})
}
