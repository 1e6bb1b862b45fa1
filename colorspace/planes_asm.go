//go:build ignore

package main

import . "simdgen"

func main() { Generate(okLab, ToHSV) }

// okLab makes three passes, because in one loop each pixel's long chain of
// dependent instructions leaves the processor waiting.
func okLab(l, a, b, red, green, blue P) {
	planes, n := []P{l, a, b}, Copy(l.Len())
	cones := [][2]float32{{0.4122214708, 0.0514459929}, {0.2119034982, 0.1073969566}, {0.0883024619, 0.6299787005}}
	ForWidest(n, 8, func(i V) {
		g := linear(green.At(i))
		dr, db := Sub(linear(red.At(i)), g), Sub(linear(blue.At(i)), g)
		for c, plane := range planes {
			Store(plane.At(i), mix(dr, db, cones[c], g))
		}
	})
	for _, plane := range planes {
		ForWidest(n, 8, func(i V) { Store(plane.At(i), cubeRoot(Load(plane.At(i)))) })
	}
	ForWidest(n, 8, func(i V) {
		medium := Load(a.At(i))
		long, short := Sub(Load(l.At(i)), medium), Sub(Load(b.At(i)), medium)
		Store(l.At(i), Min(mix(long, short, [2]float32{0.2104542553, -0.0040720468}, medium), 1))
		Store(a.At(i), mix(long, short, [2]float32{1.9779984951, 0.4505937099}, 0))
		Store(b.At(i), mix(long, short, [2]float32{0.0259040371, -0.8086757660}, 0))
	})
}

func mix(x, y V, weights [2]float32, base any) V {
	return MulAdd(x, weights[0], MulAdd(y, weights[1], base))
}

// polynomial evaluates coefficients, lowest power first, by Horner's rule.
func polynomial(x V, coefficients ...float32) V {
	if len(coefficients) == 1 {
		return Pattern(F32, coefficients[0])
	}
	return MulAdd(x, polynomial(x, coefficients[1:]...), coefficients[0])
}

// linear undoes the sRGB curve, whose power part is a minimax polynomial here.
func linear(samples P) V {
	coefficients := []float32{0.000915463914, 0.0328496423, 0.518120199, 0.671961168, -0.314211834, 0.090497918}
	scale := float32(1)
	for power := range coefficients {
		coefficients[power] /= scale
		scale *= 255
	}
	whole := Widen(samples, S32)
	level := Float(whole)
	// This is Select, which has no AVX-512 form.
	straight, isDark := Mul(level, 1/(255*12.92)), Shr(Sub(whole, 11), 31)
	curved := polynomial(level, coefficients...)
	return Xor(curved, And(Xor(curved, straight), isDark))
}

func cubeRoot(x V) V {
	y := Round(MulAdd(Float(x), -1.0/3, 1419915856)).As(F32)
	root := Mul(Mul(x, y), y)
	return Mul(root, polynomial(Mul(root, y), 2.72117989, -3.26986877, 2.04285557, -0.494172996))
}

func ToHSV(h, s, v, red, green, blue P) {
	Each(h, 8, func(i V) {
		r, g, b := Floats(red.At(i)), Floats(green.At(i)), Floats(blue.At(i))
		high := Max(Max(r, g), b)
		chroma := Sub(high, Min(Min(r, g), b))
		from := func(plus, minus V, start any) V { return MulAdd(chroma, start, Sub(plus, minus)) }
		// Floats that are not negative compare as their bits do.
		sixths := Select(Equal(high.As(S32), g), from(b, r, 2), from(r, g, 4))
		wrap := And(Greater(b.As(S32), g).As(F32), 6)
		sixths = Select(Equal(high.As(S32), r), from(g, b, wrap), sixths)
		Store(h.At(i), Div(sixths, Max(Mul(chroma, 3), 1)))
		Store(s.At(i), Div(chroma, Max(high, 1)))
		Store(v.At(i), Div(high, 255))
	})
}
