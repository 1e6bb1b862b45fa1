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

// lowerLosses takes as many of the two blocks at once as fit a register.
func lowerLosses(forward, backward, query, first, second P, neutral V) {
	losses := 2 * lanes
	size := Mul(forward.Len(), losses)
	Widest(func(n int) {
		for half := 0; half < 2; half += n {
			For(backward.Len(), 1, func(u V) {
				entry := loadEntries([]P{first, second}[half:half+n], u)
				least := Copy(Pattern(U8, 255))
				wanted := query.Copy()
				For(size, losses, func(k V) {
					loss := entryLoss(entry, wanted)
					least.Set(Min(least, loss))
					best := forward.At(0).At(k).At(half * lanes)
					Store(best, Min(loss, best))
					wanted.Advance(features * lanes)
				})
				for i, colors := range Split(entry[colorZ]) {
					limit := Or(Greater(colors.As(S8), Const("NoEntry")), neutral)
					Store(backward.At(u).At((half+i)*lanes), Min(Split(least)[i], limit))
				}
			})
		}
	})
}

func loadEntries(blocks []P, u V) (entry []V) {
	// This is about two blocks further.
	const entriesAhead = 22
	var starts []P
	for _, block := range blocks {
		start := block.At(Mul(u, features*lanes)).Copy()
		starts = append(starts, start)
		for line := range 4 {
			PrefetchLine(start.At(entriesAhead*features*lanes + 64*line))
		}
	}
	for range features {
		entry = append(entry, Gather(starts...))
		for i := range starts {
			starts[i] = starts[i].At(lanes)
		}
	}
	return entry
}

func entryLoss(entry []V, wanted P) V {
	gap := func(f int) V { return byteGap(entry[f], Broadcast(wanted.At(f*lanes))) }
	color := roughLength(roughLength(gap(colorX), gap(colorY)), gap(colorZ))
	layout := Average(roughLength(gap(placeX), gap(placeY)), spreadLoss(gap(spread)))
	shares := gap(share)
	shares = Add(Min(shares, Const("shareBend")), Min(shares, Const("shareLimit")))
	return AddSat(AddSat(layout, shares), color)
}

func lossesWithin(losses, weights P, limit V) {
	sums := Zeros(S16, 4)
	For(losses.Len(), 1, func(i V) {
		weight, row := Splat(weights.At(i)), losses.At(i).Copy()
		for part, sum := range sums {
			t := Widen(row.At(16*part), S16)
			sum.Add(MulQ15(MulQ15(Shl(t, 7), Sub(32767, Mul(t, 24))), weight))
		}
	})
	above := func(sums []V) V { return WordMask(Greater(sums[0], limit), Greater(sums[1], limit)) }
	Return(Xor(Or(Shl(above(sums[2:]), 32), above(sums)), -1))
}

func bestMatches(forward, query P, count V, entries P) {
	planes := []P{query}
	for f := range features - 1 {
		planes = append(planes, planes[f].At(forward.Len()).Copy())
	}
	count, end := Spill(count), Spill(entries.At(entries.Len()).Address())
	Widest(func(n int) {
		backward := Low(Zero(F32))
		Repeat(func() Condition {
			entry, best := make([]V, features), Zero(F32)
			for f := range entry {
				entry[f] = Splat(entries.At(0).At(f))
			}
			For(count, 8*n, func(k V) {
				match := entryMatch(entry, func(f int) P { return planes[f].At(k) })
				best.Set(Max(best, match))
				Store(forward.At(k), Max(match, forward.At(k)))
			})
			backward.Add(Fold(Merge(best, Max), Max))
			entries.Advance(1)
			return When(entries.Address(), "<", end)
		})
		Return(Extract(backward, 0))
	})
}

func entryMatch(entry []V, wanted func(feature int) P) V {
	nearness := func(axes ...int) V {
		sum := Zero(F32)
		for _, f := range axes {
			difference := Sub(entry[f], wanted(f))
			sum.AddProduct(difference, difference)
		}
		return Sub(1, Sqrt(sum))
	}
	ratio := func(f int) V { return Div(Min(entry[f], wanted(f)), Max(entry[f], wanted(f))) }
	spatial := Add(Add(nearness(placeX, placeY), ratio(share)), ratio(spread))
	return Mul(spatial, nearness(colorX, colorY, colorZ))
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
	count, planes := Copy(sums.Len()), Copy(roots.Len())
	For(count, lanes, func(i V) {
		totals, header, left := Zeros(S16, 2), roots.Copy(), Copy(planes)
		Repeat(func() Condition {
			plane := streamed(header.At(0), i)
			for half, total := range totals {
				total.Set(AddSat(total, shareOf(plane.At(16*half))))
			}
			header.Advance(1)
			left.Add(-1)
			return When(left, "!=", 0)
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
