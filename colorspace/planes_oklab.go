package colorspace

import (
	"math"
	"sync"
)

//go:generate go run -C ../internal/kernel/gen ./oklab -out $PWD/planes_oklab_amd64.s -stubs $PWD/planes_oklab_stubs_amd64.go -pkg colorspace
//go:generate go run -C ../internal/kernel/gen ./oklabneon -out $PWD/planes_oklab_arm64.s -stubs $PWD/planes_oklab_stubs_arm64.go

// ToOKLab converts planes of sRGB to planes of OKLab, all of one length.
// Lightness stays within [0, 1], and a gray gets a = b = 0 exactly.
func ToOKLab(l, a, b []float32, red, green, blue []uint8) {
	n := len(l)
	okLab(l, a[:n], b[:n], red[:n], green[:n], blue[:n])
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
