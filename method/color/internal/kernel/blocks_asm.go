//go:build ignore

package main

import . "simdgen"

func main() { Generate(Match, Name, Raise, Sum, Cover) }

var (
	lanes      = Const("Lanes")
	slots      = Const("PaletteSlots")
	blockBytes = Const("BlockBytes")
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

// fetch asks for one block's part of what is wanted.
func fetch(wanted P) {
	base, offsets := wanted.Field("Base"), wanted.Field("Offsets")
	next := Read(wanted.Field("Next"))
	end, all := Add(next, wanted.Field("PerBlock")), offsets.Len()
	When(end, ">", all).Set(end, all)
	When(next, "<", end).Do(func() {
		Repeat(func() Condition {
			piece := base.At(Read(offsets.At(next))).Hoist()
			for _, at := range []int{0, 64, 128, blockBytes - 1} {
				PrefetchLine(piece.At(at))
			}
			next.Add(1)
			return When(next, "<", end)
		})
		Store(wanted.Field("Next"), next)
	})
}

func Match(matches, blocks, colors, box P, seen V, wanted P) {
	// Each step is taken for several registers before the next, so that none waits for the one before.
	const together = 5
	Widest(func(n int) {
		For(blocks.Len(), 1, func(i V) {
			fetch(wanted)
			from, to := blockOf(colors, blocks, i, Const("ColorBytes")), matches.At(i).Copy()
			match := func(first, count int) {
				all := boxMatches(from.At(first), box, count, n*lanes)
				for k, m := range all {
					Store(to.At(first+k*n*lanes), m)
				}
			}
			for first := 0; first < backdrop; first += together * n * lanes {
				match(first, together)
			}
			When(seen, "==", slots).Do(func() { match(backdrop, 1) })
		})
	})
}

// boxMatches returns ColorBox.Match for count registers of swatches, each of which holds step.
func boxMatches(colors, box P, count, step int) []V {
	lightness, chroma, hue := colors, colors.At(blockBytes), colors.At(2*blockBytes)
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
	center, width, hueChroma := field(box, "Hue"), field(box, "HueWidth"), field(box, "HueChroma")
	turn := slope(box.Field("Turn"))
	for k := range u {
		around := Abs(Sub(LoadBytes(hue.At(k*step)).As(S8), center)).As(U16)
		distance := Mul(SubSat(around, width), Min(LoadBytes(chroma.At(k*step)), hueChroma))
		u[k] = square(SubSat(u[k], square(turn(distance))))
	}
	base, tail, core := field(box, "Base"), field(box, "Tail"), field(box, "Core")
	for k, u2 := range u {
		u[k] = Add(Add(MulQ15(u2, tail), base), MulQ15(square(square(square(u2))), core))
	}
	return u
}

func Name(matches, blocks, first, second P, name V, wanted P) {
	Widest(func(n int) {
		key := Splat(Shl(name, 4).As(U16))
		whole, unit := Copy(Pattern(U16, Const("PaletteNibbleWhole"))), Copy(Pattern(U16, Const("nibbleUnit")))
		For(blocks.Len(), 1, func(i V) {
			fetch(wanted)
			match := matches.At(i).Copy()
			firsts, seconds := blockOf(first, blocks, i, blockBytes), blockOf(second, blocks, i, blockBytes)
			for at := 0; at < blockBytes; at += n * lanes {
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
			for at := 0; at < blockBytes; at += n * lanes {
				Store(match.At(at), Max(Load(match.At(at)), other.At(at)))
			}
		})
	})
}

func Sum(masses, peaks, counted, matches, blocks, weights, tally P) {
	Widest(func(n int) {
		ramp, presence := slope(tally.Field("Ramp")), slope(tally.Field("Presence"))
		cut, seen, whole := field(tally, "Cut"), field(tally, "Backdrop"), field(tally, "Whole")
		unit := Copy(Pattern(U16, Const("weightUnit")))
		For(blocks.Len(), 1, func(i V) {
			match, weight := matches.At(i).As(U16).Copy(), blockOf(weights, blocks, i, blockBytes)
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

func Cover(insides, matches, blocks, covers, cell P) {
	shift := Read(cell.Field("Shift"))
	Widest(func(n int) {
		mask, unit := Splat(Shl(Copy(15), shift).As(U16)), Splat(Shr(Copy(Const("coverUnit")), shift).As(U16))
		want, scale := field(cell, "Want"), field(cell, "Scale")
		For(blocks.Len(), 1, func(i V) {
			match, cover := matches.At(i).Copy(), blockOf(covers, blocks, i, blockBytes)
			matching := func(at int, nibbles V) V { return MulQ15(Mul(And(nibbles, mask), unit), match.At(at)) }
			sum := matching(0, LoadBytes(cover))
			for at := n * lanes; at < backdrop; at += n * lanes {
				sum = Add(sum, matching(at, LoadBytes(cover.At(at))))
			}
			sum = Add(Merge(sum, Add), matching(backdrop, Widen(cover.At(backdrop), U16)))
			inside := insides.At(Mul(i, lanes))
			Store(inside, Add(MulQ15(Min(sum, want), scale), inside))
		})
	})
}
