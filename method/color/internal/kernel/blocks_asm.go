//go:build ignore

package main

import . "simdgen"

func main() { Generate(FetchAll, Match, Name, Raise, Sum, Cover) }

var (
	lanes      = Const("Lanes")
	slots      = Const("PaletteSlots")
	planeBytes = Const("PlaneBytes")
	backdrop   = (slots - 1) * lanes
)

// blockOf returns the i-th of some blocks in a plane whose blocks have a size.
func blockOf(plane, blocks P, i V, size int) P {
	return plane.At(Mul(Sub(Read(blocks.At(i)), Read(blocks)), size)).Copy()
}

// Lanes hold 0 to 32767, and SubSat stops at 0.
func field(p P, name string) V { return Splat(p.Field(name).As(U16)) }

// slope returns a Slope's at.
func slope(s P) func(distance V) V {
	limit, gain := field(s, "Limit"), field(s, "Gain")
	return func(distance V) V { return Mul(Min(distance, limit), gain) }
}

func square(v V) V { return MulQ15(v, v) }

// fetcher returns a function that asks for the next pieces of a Fetch, as many as a constant says.
func fetcher(fetch P, count int) func() {
	base, pieces := fetch.Field("Base"), fetch.Field("Pieces")
	return func() {
		for i := range count {
			piece := base.At(Read(pieces.At(i))).Hoist()
			for _, at := range []int{0, 64, 128, Const("PieceBytes") - 1} {
				PrefetchLine(piece.At(at))
			}
		}
		pieces.Advance(count)
	}
}

func FetchAll(fetch P) {
	next := fetcher(fetch, 1)
	For(fetch.Field("Pieces").Len(), 1, func(V) { next() })
}

func Match(matches, blocks, colors, box P, seen V, fetch P) {
	fetchSome := fetcher(fetch, Const("MatchPieces"))
	// Each step is taken for several registers before the next, so that none waits for the one before.
	const together = 6
	match := func(n, slots int) {
		For(blocks.Len(), 1, func(i V) {
			fetchSome()
			from, to := blockOf(colors, blocks, i, Const("ColorBytes")), matches.At(i).Copy()
			registers := (slots + n - 1) / n
			step := n * lanes
			for first := 0; first < registers; first += together {
				for k, m := range boxMatches(from.At(first*step), box, min(together, registers-first), step) {
					Store(to.At((first+k)*step), m)
				}
			}
		})
	}
	Widest(func(n int) {
		When(seen, "==", slots).Do(func() { match(n, slots) })
		When(seen, "!=", slots).Do(func() { match(n, slots-1) })
	})
}

// boxMatches returns ColorBox.Match for count registers of swatches, each of which holds step.
func boxMatches(colors, box P, count, step int) []V {
	lightness, chroma, hue := colors, colors.At(planeBytes), colors.At(2*planeBytes)
	u := make([]V, count)
	darkest, lightest, light := field(box, "Darkest"), field(box, "Lightest"), slope(box.Field("Light"))
	for k := range u {
		l := LoadBytes(lightness.At(k * step))
		u[k] = SubSat(Const("PaletteOne"), square(light(Or(SubSat(darkest, l), SubSat(l, lightest)))))
	}
	dullest, duller := field(box, "Dullest"), slope(box.Field("Duller"))
	vividest, vivider := field(box, "Vividest"), slope(box.Field("Vivider"))
	for k := range u {
		c := LoadBytes(chroma.At(k * step))
		u[k] = SubSat(u[k], square(Add(duller(SubSat(dullest, c)), vivider(SubSat(c, vividest)))))
	}
	// A gray has no hue to compare.
	When(box.Field("HueWidth"), "<", 128).Do(func() {
		center, width, hueChroma := field(box, "Hue"), field(box, "HueWidth"), field(box, "HueChroma")
		turn := slope(box.Field("Turn"))
		for k := range u {
			around := Abs(Sub(LoadBytes(hue.At(k*step)).As(S8), center)).As(U16)
			distance := Mul(SubSat(around, width), Min(LoadBytes(chroma.At(k*step)), hueChroma))
			u[k].Set(SubSat(u[k], square(turn(distance))))
		}
	})
	base, tail, core := field(box, "Base"), field(box, "Tail"), field(box, "Core")
	for k := range u {
		u2 := square(u[k])
		u[k] = Add(Add(MulQ15(u2, tail), base), MulQ15(square(square(square(u2))), core))
	}
	return u
}

func Name(matches, blocks, first, second P, name V, fetch P) {
	fetchSome := fetcher(fetch, Const("NamePieces"))
	Widest(func(n int) {
		key := Splat(Shl(name, 4).As(U16))
		whole, unit := Copy(Pattern(U16, Const("PaletteNibbleWhole"))), Copy(Pattern(U16, Const("nibbleUnit")))
		For(blocks.Len(), 1, func(i V) {
			fetchSome()
			match := matches.At(i).Copy()
			firsts, seconds := blockOf(first, blocks, i, planeBytes), blockOf(second, blocks, i, planeBytes)
			for at := 0; at < planeBytes; at += n * lanes {
				membership := func(names P) V { return SubSat(whole, Xor(LoadBytes(names.At(at)), key)) }
				share := Mul(Add(membership(firsts), membership(seconds)), unit)
				Store(match.At(at), MulQ15(share, match.At(at)))
			}
		})
	})
}

func Raise(matches, others P) {
	Widest(func(n int) {
		For(matches.Len(), 1, func(i V) {
			match, other := matches.At(i).Copy(), others.At(i).Copy()
			for at := 0; at < planeBytes; at += n * lanes {
				Store(match.At(at), Max(Load(match.At(at)), other.At(at)))
			}
		})
	})
}

func Sum(masses, peaks, counted, matches, blocks, weights, tally, fetch P) {
	fetchSome := fetcher(fetch, Const("SumPieces"))
	Widest(func(n int) {
		ramp, presence := slope(tally.Field("Ramp")), slope(tally.Field("Presence"))
		cut, seen, whole := field(tally, "Cut"), field(tally, "Backdrop"), field(tally, "Whole")
		unit := Copy(Pattern(U16, Const("weightUnit")))
		For(blocks.Len(), 1, func(i V) {
			fetchSome()
			match, weight := matches.At(i).As(U16).Copy(), blockOf(weights, blocks, i, planeBytes)
			counts := counted.At(i).Copy()
			sum, best := Zero(U16), Zero(U16)
			add := func(at int, m, w V) {
				count := ramp(SubSat(m, cut))
				Store(counts.At(at), count)
				sum = Add(sum, MulQ15(count, Mul(w, unit)))
				best = Max(best, Min(m, presence(w)))
			}
			for at := 0; at < backdrop; at += n * lanes {
				add(at, Load(match.At(at)), LoadBytes(weight.At(at)))
			}
			sum, best = Merge(sum, Add), Merge(best, Max)
			w := And(Widen(weight.At(backdrop), U16), whole)
			sum = SubSat(sum, MulQ15(sum, Mul(w, unit)))
			add(backdrop, And(Gather(match.At(backdrop)), seen), w)
			row := Mul(i, lanes)
			Store(masses.At(row), Narrow(Shr(sum, Const("BucketShift")), U8))
			Store(peaks.At(row), Narrow(Shr(best, Const("BucketShift")), U8))
		})
	})
}

func Cover(insides, matches, blocks, place, fetch P) {
	fetchSome := fetcher(fetch, Const("CoverPieces"))
	cells, bias := place.Field("Cells"), field(place, "Bias")
	nibble, zero := Copy(Pattern(U8, 15)), Zero(S16)
	For(blocks.Len(), 1, func(i V) {
		fetchSome()
		// Each pair has the top bits of two slots' matches, side by side as their covers are.
		var pairs []V
		match := matches.At(i).As(U16).Copy()
		for slot := 0; slot < slots; slot += 2 {
			pair := Shr(Load(match.At(slot*lanes)), Const("BucketShift"))
			if slot+1 < slots {
				pair = Or(pair, Shl(Shr(Load(match.At((slot+1)*lanes)), Const("BucketShift")), 8))
			}
			pairs = append(pairs, pair.As(U8))
		}
		start := Mul(Sub(Read(blocks.At(i)), Read(blocks)), Const("BandBytes"))
		inside := Zero(S16)
		For(cells.Len(), 1, func(n V) {
			cell := cells.At(n).Copy()
			covers := place.Field("Covers").At(Read(cell.Field("Number"))).At(start).Hoist()
			sum := bias
			for run := range len(pairs) / 2 {
				both := Load(covers.At(run * 2 * lanes))
				low := DotPairs(pairs[2*run], And(both, nibble))
				high := DotPairs(pairs[2*run+1], And(Shr(both.As(U16), 4).As(U8), nibble))
				sum = Add(sum, Add(low, high))
			}
			sum = Shr(Mul(Max(sum.As(S16), zero).As(U16), Const("twiceCoverGain")), 1)
			inside.Set(AddSat(inside, MulQ15(Min(sum, field(cell, "Want")), field(cell, "Scale"))))
		})
		Store(insides.At(Mul(i, lanes)), Narrow(Shr(inside, Const("BucketShift")), U8))
	})
}
