// Command hsvneon writes the conversion to HSV and its binning, for arm64.
package main

import (
	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

func main() { Generate(convert, bin) }

func convert() {
	Text("hsvNEON", "func(h, s, v []float32, red, green, blue []uint8)")
	h, s, v, red, green, blue := Base("h"), Base("s"), Base("v"), Base("red"), Base("green"), Base("blue")
	Each("h", 8, func() {
		reds, greens, blues := NextSamples(red), NextSamples(green), NextSamples(blue)
		for half := range 2 {
			r, g, b := reds[half], greens[half], blues[half]
			high := Max(Max(r, g), b)
			chroma := Sub(high, Min(Min(r, g), b))
			from := func(plus, minus, start V) V { return Accumulate(Sub(plus, minus), start, chroma) }
			sixths := Select(Op("cmeq.4s", high, g), from(b, r, Const(2)), from(r, g, Const(4)))
			sixths = Select(Op("cmeq.4s", high, r), from(g, b, Op("and.16b", Op("fcmgt.4s", b, g), Const(6))), sixths)
			Put(h, Op("fdiv.4s", sixths, Max(Mul(chroma, Const(3)), Const(1))))
			Put(s, Op("fdiv.4s", chroma, Max(high, Const(1))))
			Put(v, Op("fdiv.4s", high, Const(255)))
		}
	})
}

func bin() {
	Text("hsvBinsNEON", "func(bins []uint16, h, s, v []float32, grid *float32)")
	bins, planes, grid := Base("bins"), []R{Base("h"), Base("s"), Base("v")}, NextWords(Param("grid"), 12)
	next := func() V {
		number := Zeros(1)[0]
		for c, plane := range planes {
			scale, nudge, last, stride := grid[4*c], grid[4*c+1], grid[4*c+2], grid[4*c+3]
			Into("mla.4s", number, Op("smin.4s", Op("fcvtzs.4s", MulAdd(Next(plane), scale, nudge)), last), stride)
		}
		return number
	}
	Each("bins", 8, func() { Put(bins, Op("uzp1.8h", next(), next())) })
}
