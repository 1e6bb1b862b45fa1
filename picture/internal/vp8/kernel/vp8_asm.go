//go:build ignore

package main

import . "simdgen"

func main() { Generate(vp8Transform, vp8Block, vp8Subblocks) }

func vp8Transform(residuals, coefficients P) {
	For(coefficients.Len(), 1, func(i V) {
		in, out := coefficients.At(i), residuals.At(i)
		var rows [4]V
		for y := range rows {
			rows[y] = Load(in.At(y))
			Store(in.At(y), Pattern(S16, 0))
		}
		rows = transpose(butterfly(rows))
		rows[0] = Add(rows[0], 4)
		for y, row := range transpose(butterfly(rows)) {
			Store(out.At(y), Shr(row, 3))
		}
	})
}

func butterfly(r [4]V) [4]V {
	// The factors are less 1<<16, to fit a lane.
	const cos, sin = 85627 - 1<<16, 35468 - 1<<16
	times := func(v V, factor int) V { return Add(v, MulHigh(v, factor)) }
	a, c := Add(r[0], r[2]), Sub(r[0], r[2])
	b, d := Add(times(r[1], cos), times(r[3], sin)), Sub(times(r[1], sin), times(r[3], cos))
	return [4]V{Add(a, b), Add(c, d), Sub(c, d), Sub(a, b)}
}

// transpose turns each of the four blocks in a strip.
func transpose(r [4]V) [4]V {
	zip := func(lane Lane, a, b V) (V, V) { return ZipLow(a.As(lane), b).As(S16), ZipHigh(a.As(lane), b).As(S16) }
	leftTop, rightTop := zip(U16, r[0], r[1])
	leftBottom, rightBottom := zip(U16, r[2], r[3])
	left01, left23 := zip(U32, leftTop, leftBottom)
	right01, right23 := zip(U32, rightTop, rightBottom)
	r[0], r[1] = zip(U64, left01, right01)
	r[2], r[3] = zip(U64, left23, right23)
	return r
}

func vp8Block(plane P, at, stride V, p, residuals P, column V) {
	row, residual := plane.At(Sub(at, stride)).Copy(), residuals.At(0).At(0).At(column).Copy()
	offset, aboveMask, leftMask := Splat(p.Field("Offset")), Splat(p.Field("Above")), Splat(p.Field("Left"))
	block := func(size int, above V, store func(samples V)) {
		base := Add(And(above, aboveMask), offset)
		For(size, 1, func(V) {
			row.Advance(stride)
			predicted := Min(Max(Add(base, And(leftMask, Splat(row.At(-1)))), 0), 255)
			store(Add(predicted, residual))
			residual.Advance(16)
		})
		Return()
	}
	When(residuals.Len(), "==", 4).Do(func() { block(16, Widen(row, S16), func(v V) { Store(row, Narrow(v, U8)) }) })
	block(8, ZipLow(LoadHalf(row, 8), 0).As(S16), func(v V) { StoreLane(row, Pack(v, v, U8).As(U64), 0) })
}

func vp8Subblocks(plane P, at, stride V, modes, residuals P) {
	above, table := plane.At(Sub(at, stride)).Copy(), Global("vp8Picks")
	rows := []P{above.At(stride), above.At(Mul(stride, 2)), above.At(Mul(stride, 3)), above.At(Mul(stride, 4))}
	residual := residuals.At(0).At(0)
	// residualPair loads two rows of a block's residuals.
	residualPair := func(y int) V {
		pair := LoadHalf(residual.At(16*y), 8)
		LoadLane(pair.As(U64), 1, residual.At(16*y+16))
		return pair
	}
	For(4, 1, func(V) {
		// Only the last column of the block before counts.
		block := Low(Zero(U8))
		for y, row := range rows {
			LoadLane(block, 4*y+3, row.At(-1))
		}
		For(4, 1, func(V) {
			picks := LoadHalf(table.At(And(Read(modes), 15)), 16)
			predicted := predictSubblock(block, LoadHalf(above.At(-1), 16), picks)
			top, bottom := Add(residualPair(0), ZipLow(predicted, 0)), Add(residualPair(2), ZipHigh(predicted, 0))
			block.Set(Pack(top, bottom, U8))
			for y, row := range rows {
				StoreLane(row, block.As(U32), y)
			}
			modes.Advance(1)
			above.Advance(4)
			residual.Advance(4)
		})
		above.Set(rows[3].At(-16))
		residual.Advance(3 * 16)
	})
}

// predictSubblock computes every kind of prediction and then picks, since no processor could foresee the modes.
func predictSubblock(before, above, picks V) V {
	const none = 0x80
	edge := Or(Pick(before, 15, 15, 11, 7, 3), Pick(above, none, none, none, none, none, 0, 1, 2, 3, 4, 5, 6, 7, 8, 8))
	next, third, places := Down(edge, 1), Down(edge, 2), And(picks, 15)
	// Average rounds up, which that of the outer pair must not.
	outer := Sub(Average(edge, third), And(Xor(edge, third), 1))
	three, two := Shuffle(Average(outer, next), places), Shuffle(Average(edge, next), places)
	mean := Shuffle(MulQ15(SumBytes(Pick(edge, 1, 2, 3, 4, 6, 7, 8, 9)).As(S16), 1<<15/8), 0)
	left := Shuffle(edge, Pattern(U32, 0x04040404, 0x03030303, 0x02020202, 0x01010101))
	up, corner := Shuffle(edge, Pattern(U8, 6, 7, 8, 9)), Shuffle(edge, 5)
	trueMotion := SubSat(AddSat(left, SubSat(up, corner)), SubSat(corner, up))

	from := func(kind string) V { return Greater(picks.As(S8), Const(kind)-1) }
	whole := Select(from("vp8TrueMotion"), trueMotion, mean)
	return Select(from("vp8Mean"), whole, Select(from("vp8Two"), two, three))
}
