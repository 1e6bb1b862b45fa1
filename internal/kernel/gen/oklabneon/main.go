// Command oklabneon writes the conversion from sRGB to OKLab, for arm64.
package main

import (
	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

// The passes round as those for amd64 do, so that a color has one value on both.
func main() { Generate(cones, cubeRoots, opponents) }

// polynomial evaluates coefficients, lowest power first, by Horner's rule.
func polynomial(x V, coefficients ...float32) V {
	if len(coefficients) == 1 {
		return Const(coefficients[0])
	}
	return MulAdd(polynomial(x, coefficients[1:]...), x, Const(coefficients[0]))
}

// mix returns x·weights[0] + y·weights[1] + base.
func mix(x, y V, weights [2]float32, base V) V {
	return Accumulate(MulAdd(Const(weights[1]), y, base), Const(weights[0]), x)
}

func cones() {
	Text("conesNEON", "func(l, m, s []float32, red, green, blue []uint8)")
	out, red, green, blue := []R{Base("l"), Base("m"), Base("s")}, Base("red"), Base("green"), Base("blue")
	Each("l", 8, func() {
		reds, greens, blues := NextSamples(red), NextSamples(green), NextSamples(blue)
		for half := range 2 {
			g := linear(greens[half])
			r, b := Sub(linear(reds[half]), g), Sub(linear(blues[half]), g)
			for c, row := range [][2]float32{{0.4122214708, 0.0514459929}, {0.2119034982, 0.1073969566}, {0.0883024619, 0.6299787005}} {
				Put(out[c], mix(r, b, row, g))
			}
		}
	})
}

// linear undoes the sRGB curve, whose power part is a minimax polynomial here.
func linear(level V) V {
	coefficients := []float32{0.000915463914, 0.0328496423, 0.518120199, 0.671961168, -0.314211834, 0.090497918}
	for power, scale := 0, float32(1); power < len(coefficients); power, scale = power+1, scale*255 {
		coefficients[power] /= scale
	}
	return Select(Op("fcmgt.4s", Const(11), level), Mul(level, Const(1/(255*12.92))), polynomial(level, coefficients...))
}

func cubeRoots() {
	Text("cubeRootsNEON", "func(values []float32)")
	values := Base("values")
	Each("values", 4, func() {
		x := Load(values, 0)
		y := Op("fcvtns.4s", MulAdd(Op("scvtf.4s", x), Const(-1.0/3), Const(1419915856)))
		root := Mul(Mul(x, y), y)
		Put(values, Mul(root, polynomial(Mul(root, y), 2.72117989, -3.26986877, 2.04285557, -0.494172996)))
	})
}

func opponents() {
	Text("opponentsNEON", "func(l, m, s []float32)")
	long, medium, short := Base("l"), Base("m"), Base("s")
	Each("l", 4, func() {
		m := Load(medium, 0)
		l, s := Sub(Load(long, 0), m), Sub(Load(short, 0), m)
		Put(long, Min(mix(l, s, [2]float32{0.2104542553, -0.0040720468}, m), Const(1)))
		Put(medium, mix(l, s, [2]float32{1.9779984951, 0.4505937099}, Const(0)))
		Put(short, mix(l, s, [2]float32{0.0259040371, -0.8086757660}, Const(0)))
	})
}
