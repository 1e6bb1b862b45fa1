//go:build ignore

package main

import . "simdgen"

func main() { Generate(PaletteMatch, PaletteName, PaletteRaise, paletteSum, paletteCover) }

var lanes, slots = Const("PaletteLanes"), Const("PaletteSlots")

// Lanes hold 0 to 32767, and SubSat stops at 0.
func field(p P, name string) V { return Splat(p.Field(name).As(U16)) }

// slope returns a Slope's at. Its fields may be kept on the stack, to leave registers for others.
func slope(s P, keep func(V) V) func(distance V) V {
	limit, gain := keep(field(s, "Limit")), keep(field(s, "Gain"))
	return func(distance V) V { return Mul(Min(distance, limit), gain) }
}

func inRegister(v V) V { return v }

func square(v V) V { return MulQ15(v, v) }

// swatches loads one byte of 16 swatches, and asks for those that are needed soon.
func swatches(plane P, prefetch bool) V {
	if prefetch {
		PrefetchLine(plane.At(2048))
	}
	return Widen(plane, U16)
}

func PaletteMatch(match, lightness, chroma, hue, box P) {
	light, turn := slope(box.Field("Light"), Spill), slope(box.Field("Turn"), Spill)
	duller, vivider := slope(box.Field("Duller"), inRegister), slope(box.Field("Vivider"), inRegister)
	darkest, lightest := field(box, "Darkest"), field(box, "Lightest")
	dullest, vividest := field(box, "Dullest"), field(box, "Vividest")
	center, width, hueChroma := field(box, "Hue"), field(box, "HueWidth"), field(box, "HueChroma")
	Each(match, lanes, func(i V) {
		l := swatches(lightness.At(i), true)
		u := SubSat(Const("PaletteOne"), square(light(Max(SubSat(darkest, l), SubSat(l, lightest)))))
		c := swatches(chroma.At(i), true)
		u = SubSat(u, square(Add(duller(SubSat(dullest, c)), vivider(SubSat(c, vividest)))))
		around := Abs(Sub(swatches(hue.At(i), true).As(S8), center)).As(U16)
		Store(match.At(i), SubSat(u, square(turn(Mul(SubSat(around, width), Min(c, hueChroma))))))
	})
	// The powers wait for one another. In a loop of their own, more rounds overlap.
	base, tail, core := field(box, "Base"), field(box, "Tail"), field(box, "Core")
	Each(match, lanes, func(i V) {
		u2 := square(Load(match.At(i)))
		Store(match.At(i), Add(Add(MulQ15(u2, tail), base), MulQ15(square(square(square(u2))), core)))
	})
}

func PaletteName(match, first, second P, name V) {
	key := And(Shl(name.As(U16), 4), 0xf0)
	membership := func(names P) V { return SubSat(Const("PaletteNibbleWhole"), Xor(swatches(names, true), key)) }
	Each(match, lanes, func(i V) {
		share := Mul(Add(membership(first.At(i)), membership(second.At(i))), Const("nibbleUnit"))
		Store(match.At(i), MulQ15(share, match.At(i)))
	})
}

func PaletteRaise(match, other P) {
	Each(match, lanes, func(i V) { Store(match.At(i), Max(Load(match.At(i)).As(U16), Load(other.At(i)).As(U16))) })
}

func paletteSum(mass, peak, match, weights, tally P) {
	ramp, presence := slope(tally.Field("Ramp"), inRegister), slope(tally.Field("Presence"), inRegister)
	cut, backdrop, whole := field(tally, "Cut"), field(tally, "Backdrop"), field(tally, "Whole")
	unit := Copy(Pattern(U16, Const("weightUnit")))
	For(mass.Len(), lanes, func(row V) {
		sum, best := Zero(U16), Zero(U16)
		for slot := range slots {
			m, weight := Load(match.At(slot*lanes)).As(U16), swatches(weights.At(slot*lanes), slot%4 == 0)
			if slot == slots-1 {
				m, weight = And(m, backdrop), And(weight, whole)
				sum = SubSat(sum, MulQ15(sum, Mul(weight, unit)))
			}
			counted := ramp(SubSat(m, cut))
			Store(match.At(slot*lanes), counted)
			sum = Add(sum, MulQ15(counted, Mul(weight, unit)))
			best = Max(best, Min(m, presence(weight)))
		}
		Store(mass.At(row), sum)
		Store(peak.At(row), best)
		match.Advance(slots * lanes)
		weights.Advance(slots * lanes)
	})
}

func paletteCover(inside, match, covers, cell P) {
	shift := Read(cell.Field("Shift"))
	mask, unit := Splat(Shl(Copy(15), shift).As(U16)), Splat(Shr(Copy(Const("coverUnit")), shift).As(U16))
	want, scale := field(cell, "Want"), field(cell, "Scale")
	For(inside.Len(), lanes, func(row V) {
		sum := Zero(U16)
		for slot := range slots {
			cover := Mul(And(swatches(covers.At(slot*lanes), slot%4 == 0), mask), unit)
			sum.Add(MulQ15(cover, match.At(slot*lanes)))
		}
		Store(inside.At(row), Add(MulQ15(Min(sum, want), scale), inside.At(row)))
		match.Advance(slots * lanes)
		covers.Advance(slots * lanes)
	})
}
