package colorspace

import (
	"math"
	"sync"
)

// ToOKLab converts planes of sRGB to planes of OKLab, all of one length.
// Lightness stays within [0, 1], and a gray gets a = b = 0 exactly.
func ToOKLab(l, a, b []float32, red, green, blue []uint8) {
	const run = 1024 // pixels that stay in the first cache from pass to pass
	whole := len(l) &^ 7
	for i := 0; i < whole; i += run {
		end := min(i+run, whole)
		okLab(l[i:end], a[i:end], b[i:end], red[i:end], green[i:end], blue[i:end])
	}
	if whole == len(l) {
		return
	}
	// The last pixels take the same path, so that one color gives one value.
	var in [3][8]uint8
	var out [3][8]float32
	for c, plane := range [][]uint8{red, green, blue} {
		copy(in[c][:], plane[whole:len(l)])
	}
	okLab(out[0][:], out[1][:], out[2][:], in[0][:], in[1][:], in[2][:])
	for c, plane := range [][]float32{l, a, b} {
		copy(plane[whole:len(l)], out[c][:])
	}
}

var linearLevels = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for level := range table {
		v := float64(level) / 255
		table[level] = float32(v / 12.92)
		if v > 0.04045 {
			table[level] = float32(math.Pow((v+0.055)/1.055, 2.4))
		}
	}
	return &table
})

// okLabPlain applies Ottosson's two matrices to differences from the middle
// channel, which is what keeps grays exact.
func okLabPlain(l, a, b []float32, red, green, blue []uint8) {
	linear := linearLevels()
	for i := range l {
		g := linear[green[i]]
		dr, db := linear[red[i]]-g, linear[blue[i]]-g
		medium := cubeRoot(g + 0.2119034982*dr + 0.1073969566*db)
		long := cubeRoot(g+0.4122214708*dr+0.0514459929*db) - medium
		short := cubeRoot(g+0.0883024619*dr+0.6299787005*db) - medium
		l[i] = min(1, medium+0.2104542553*long-0.0040720468*short)
		a[i] = 1.9779984951*long + 0.4505937099*short
		b[i] = 0.0259040371*long - 0.8086757660*short
	}
}

// cubeRoot is within 1e-5 of math.Cbrt on [0, 1], without its divisions. With a
// guess y at x^(-1/3) and u = x·y³, the root is x·y²·u^(-2/3).
func cubeRoot(x float32) float32 {
	y := math.Float32frombits(1419915856 - math.Float32bits(x)/3)
	root := x * y * y
	u := root * y
	return root * (2.72117989 + u*(-3.26986877+u*(2.04285557-u*0.494172996)))
}

// toHSVPlain converts planes of sRGB to planes of hue in [0, 2), saturation and value,
// all of one length. Each result is the float32 nearest to the exact ratio.
func toHSVPlain(h, s, v []float32, red, green, blue []uint8) {
	for i := range h {
		r, g, b := int32(red[i]), int32(green[i]), int32(blue[i])
		high := max(r, g, b)
		chroma := high - min(r, g, b)
		sixths := r - g + 4*chroma
		if high == g {
			sixths = b - r + 2*chroma
		}
		if high == r {
			sixths = g - b + (g-b)>>31&(6*chroma)
		}
		h[i] = float32(sixths) / float32(max(3*chroma, 1))
		s[i] = float32(chroma) / float32(max(high, 1))
		v[i] = float32(high) / 255
	}
}
