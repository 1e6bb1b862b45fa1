// Command planesneon writes the arithmetic on planes, for arm64.
package main

import (
	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

func main() { Generate(multiply, mix, roots, halve, tent) }

// fill ends a function by setting dst, two vectors in each round.
func fill(next func() V) {
	dst := Base("dst")
	Each("dst", 8, func() { Put(dst, next(), next()) })
}

func multiply() {
	Text("multiply", "func(dst, a, b []float32)")
	a, b := Base("a"), Base("b")
	fill(func() V { return Mul(Next(a), Next(b)) })
}

func mix() {
	Text("mixPlanes", "func(dst, a, b []float32, p, q float32)")
	a, b, p, q := Base("a"), Base("b"), Float("p"), Float("q")
	fill(func() V { return Accumulate(Mul(q, Next(b)), p, Next(a)) })
}

func roots() {
	Text("roots", "func(dst, src []float32)")
	src := Base("src")
	fill(func() V { return Op("fsqrt.4s", Next(src)) })
}

func halve() {
	Text("halve", "func(dst, top, bottom []float32)")
	top, bottom := Base("top"), Base("bottom")
	columns := func() V { return Add(Next(top), Next(bottom)) }
	fill(func() V { return Mul(Op("faddp.4s", columns(), columns()), Const(0.25)) })
}

func tent() {
	Text("tent", "func(dst, x, y []float32, sides *[2][3]float32)")
	xs, ys, sides := Base("x"), Base("y"), NextWords(Param("sides"), 6)
	fill(func() V {
		x, y := Next(xs), Next(ys)
		side := func(s []V) V { return Accumulate(MulAdd(s[1], y, s[2]), s[0], x) }
		return Max(Min(Min(side(sides), side(sides[3:])), Const(1)), Const(0))
	})
}
