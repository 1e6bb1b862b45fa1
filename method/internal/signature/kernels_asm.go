//go:build ignore

package main

import . "simdgen"

func main() {
	Generate(lowerLosses, lossesWithin, bestMatches, addOverlaps, addPlacedOverlaps, firstAtLeast)
}

var (
	lanes, features        = Const("Lanes"), Const("EntryFeatures")
	colorX, colorY, colorZ = Const("ColorX"), Const("ColorY"), Const("ColorZ")
	placeX, placeY         = Const("PlaceX"), Const("PlaceY")
	share, spread          = Const("EntryShare"), Const("EntrySpread")
)

func byteGap(a V, b any) V { return Abs(SubSat(a.As(S8), b)) }
func roughLength(a, b V) V { return Average(AddSat(a, b), Max(a, b)) }
func spreadLoss(gap V) V   { return Add(gap, Min(gap, Const("spreadBend"))) }

func lowerLosses(forward, backward, query, block P, neutral V) {
	size := Mul(forward.Len(), lanes)
	For(backward.Len(), 1, func(u V) {
		entry := make([]V, features)
		for f := range entry {
			entry[f] = Load(block.At(f * lanes))
		}
		least, wanted := Or(Greater(entry[colorZ].As(S8), Const("NoEntry")), neutral).As(U8), query.Copy()
		For(size, lanes, func(k V) {
			gap := func(f int) V { return byteGap(entry[f], wanted.At(f*lanes)) }
			color := roughLength(roughLength(gap(colorX), gap(colorY)), gap(colorZ))
			layout := Average(roughLength(gap(placeX), gap(placeY)), spreadLoss(gap(spread)))
			shares := gap(share)
			shares = Add(Min(shares, Const("shareBend")), Min(shares, Const("shareLimit")))
			loss := AddSat(AddSat(layout, shares), color)
			least.Set(Min(least, loss))
			Store(forward.At(0).At(k), Min(loss, forward.At(0).At(k)))
			wanted.Advance(features * lanes)
		})
		Store(backward.At(u), least)
		for line := range 4 {
			PrefetchLine(block.At(8*features*lanes + 64*line))
		}
		block.Advance(features * lanes)
	})
}

func lossesWithin(losses, weights P, limit V) {
	sums := Zeros(S16, 2)
	For(losses.Len(), 1, func(i V) {
		weight, row := Splat(weights.At(i)), losses.At(i)
		for half, sum := range sums {
			t := Widen(row.At(16*half), S16)
			sum.Add(MulQ15(MulQ15(Shl(t, 7), Sub(32767, Mul(t, 24))), weight))
		}
	})
	Return(Xor(WordMask(Greater(sums[0], limit), Greater(sums[1], limit)), -1))
}

func bestMatches(forward, query, entries P) {
	backward := Low(Zero(F32))
	For(entries.Len(), 1, func(i V) {
		entry, values := make([]V, features), entries.At(i)
		for f := range entry {
			entry[f] = Splat(values.At(f))
		}
		best := Zero(F32)
		For(query.Len(), 1, func(g V) {
			group, out := query.At(g), forward.At(g)
			nearness := func(axes ...int) V {
				sum := Zero(F32)
				for _, f := range axes {
					difference := Sub(entry[f], group.At(f))
					sum.AddProduct(difference, difference)
				}
				return Sub(1, Sqrt(sum))
			}
			ratio := func(f int) V { return Div(Min(entry[f], group.At(f)), Max(entry[f], group.At(f))) }
			spatial := Add(Add(nearness(placeX, placeY), ratio(share)), ratio(spread))
			match := Mul(spatial, nearness(colorX, colorY, colorZ))
			best.Set(Max(best, match))
			Store(out, Max(match, out))
		})
		backward.Add(Fold(best, Max))
	})
	Return(Extract(backward, 0))
}

// streamed returns a plane's bytes from i on, and asks for those that are needed soon.
func streamed(plane P, i V) P {
	PrefetchLine(plane.At(i).At(1024))
	return plane.At(i)
}

func shareOf(roots P) V {
	root := Widen(roots, U16)
	return Shr(Mul(root, root), 1).As(S16)
}

func addTo(sums P, values V) { Store(sums, AddSat(values, sums)) }

func addOverlaps(sums, roots P, share, weight V) {
	For(sums.Len(), lanes, func(i V) {
		totals, header := Zeros(S16, 2), roots.Copy()
		For(roots.Len(), 1, func(V) {
			plane := streamed(header.At(0), i)
			for half, total := range totals {
				total.Set(AddSat(total, shareOf(plane.At(16*half))))
			}
			header.Advance(1)
		})
		for half, total := range totals {
			addTo(sums.At(i).At(16*half), MulQ15(Min(total, share), weight))
		}
	})
}

func addPlacedOverlaps(sums, p P, share, weight, x, y, spread V) {
	roots, xs, ys, spreads := p.Field("Roots"), p.Field("X"), p.Field("Y"), p.Field("Spread")
	For(sums.Len(), lanes, func(i V) {
		gap := func(plane P, wanted V) V { return byteGap(Load(streamed(plane, i)), wanted) }
		loss := AddSat(roughLength(gap(xs, x), gap(ys, y)), spreadLoss(gap(spreads, spread)))
		loss = SubSat(loss, Const("layoutRounding"))
		block := streamed(roots, i)
		for half, losses := range []V{Low(loss), High(loss)} {
			factor := Sub(32767, Mul(Widen(losses, S16), Const("layoutStep")))
			overlap := Min(shareOf(block.At(16*half)), share)
			addTo(sums.At(i).At(16*half), MulQ15(MulQ15(overlap, weight), factor))
		}
	})
}

func firstAtLeast(sums P, least V) {
	For(sums.Len(), lanes, func(i V) {
		below := Mask(Greater(least, Max(Load(sums.At(i)), sums.At(i).At(16))))
		When(below.As(U32), "!=", -1).Aside(func() { Return(i) })
	})
	Return(sums.Len())
}
