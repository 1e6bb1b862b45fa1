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

// fetchBlock asks for the i-th block of a Fetch.
func fetchBlock(fetch P, i V) {
	size := Read(fetch.Field("Size"))
	block := fetch.Field("Base").At(Add(Mul(Read(fetch.Field("Blocks").At(i)), size), fetch.Field("Offset"))).Copy()
	For(size, 64, func(at V) { PrefetchLine(block.At(at)) })
	PrefetchLine(block.At(size).At(-1))
}

// eachBlock runs body for each place in a list of blocks, and fetches meanwhile.
func eachBlock(blocks, fetch P, body func(i V)) {
	fetched := Copy(0)
	isLeft := func() Condition { return When(fetched, "<", fetch.Field("Blocks").Len()) }
	fetchNext := func() {
		fetchBlock(fetch, fetched)
		fetched.Add(1)
	}
	For(blocks.Len(), 1, func(i V) {
		isLeft().Do(fetchNext)
		body(i)
	})
	isLeft().Do(func() {
		Repeat(func() Condition {
			fetchNext()
			return isLeft()
		})
	})
}

func FetchAll(fetch P) {
	For(fetch.Field("Blocks").Len(), 1, func(i V) { fetchBlock(fetch, i) })
}

func Match(matches, blocks, colors, box P, seen V, fetch P) {
	// Each step is taken for several registers before the next, so that none waits for the one before.
	const together = 6
	match := func(n, slots int) {
		eachBlock(blocks, fetch, func(i V) {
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
	Widest(func(n int) {
		key := Splat(Shl(name, 4).As(U16))
		whole, unit := Copy(Pattern(U16, Const("PaletteNibbleWhole"))), Copy(Pattern(U16, Const("nibbleUnit")))
		eachBlock(blocks, fetch, func(i V) {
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
	Widest(func(n int) {
		ramp, presence := slope(tally.Field("Ramp")), slope(tally.Field("Presence"))
		cut, seen, whole := field(tally, "Cut"), field(tally, "Backdrop"), field(tally, "Whole")
		unit := Copy(Pattern(U16, Const("weightUnit")))
		eachBlock(blocks, fetch, func(i V) {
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
	cells := place.Field("Cells")
	over, under, gain := field(place, "Over"), field(place, "Under"), field(place, "Gain")
	nibble := Copy(Pattern(U8, 15))
	eachBlock(blocks, fetch, func(i V) {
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
		inside := Zero(U16)
		For(cells.Len(), 1, func(n V) {
			cell := cells.At(n).Copy()
			covers := cell.Field("Covers").At(start).Hoist()
			sum := over
			for run := range len(pairs) / 2 {
				both := Load(covers.At(run * 2 * lanes))
				low := DotPairs(pairs[2*run], And(both, nibble))
				high := DotPairs(pairs[2*run+1], And(Shr(both.As(U16), 4).As(U8), nibble))
				sum = Add(sum, Add(low, high))
			}
			inside.Add(Min(sum, field(cell, "Want")))
		})
		Store(insides.At(Mul(i, lanes)), Narrow(MulHigh(SubSat(inside, under), gain), U8))
	})
}
