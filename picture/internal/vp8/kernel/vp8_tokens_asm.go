//go:build ignore

package main

import . "simdgen"

// This kernel uses no vectors. It follows its plain version, but keeps the window in registers.
func main() { Generate(readBlocks) }

// bools is a VP8Bools, whose window is in value and span.
type bools struct {
	stream      P
	value, span V
}

func (d bools) fill() {
	When(d.value.As(U32), "==", 0).Aside(func() {
		data, read := d.stream.Field("data"), Read(d.stream.Field("read"))
		Store(d.stream.Field("read"), Add(read, 4))
		last := Sub(data.Len(), 4)
		When(read, ">", last).Set(read, last)
		word := Add(Shl(ReadBigEndian(data.At(read).As(U32)), 1), 1)
		d.value.Set(Or(Shl(word, Sub(TrailingZeros(d.value), 32)), And(Sub(d.value, 1), d.value)))
	})
}

// split normalizes the window, and splits it by the odds at a P, or evenly for nil.
func (d bools) split(odds any) (split, high V) {
	shift := Add(LeadingZeros(d.span), 8)
	if p, ok := odds.(P); ok {
		share := Read(p)
		split = Shr(Add(Shl(Mul(share, d.span), shift), Sub(256, share)), 8)
	} else {
		split = Shr(Add(Shl(d.span, shift), 1), 1)
	}
	d.span.Set(Shl(d.span, shift))
	d.value.Set(Shl(d.value, shift))
	return split, Shl(split, 56)
}

// decide goes on if the next bool is set. Otherwise it runs ifClear, and jumps to a label.
func (d bools) decide(odds P, ifClear func(), then Label) {
	split, high := d.split(odds)
	When(d.value, "<", high).Aside(func() {
		d.span.Set(split)
		ifClear()
		Goto(then)
	})
	d.value.Set(Sub(d.value, high))
	d.span.Set(Sub(d.span, split))
}

// choose sets a variable if the next bool is set, without a branch.
func (d bools) choose(odds any, variable, ifSet V) {
	split, high := d.split(odds)
	d.span.Set(Sub(d.span, split))
	rest := Sub(d.value, high)
	When(d.value, ">=", high).Set(d.value, rest).Set(variable, ifSet).Not().Set(d.span, split)
}

// push makes the next bool the lowest bit of a variable.
func (d bools) push(odds P, n V) {
	doubled := Add(n, n)
	d.choose(odds, doubled, Add(doubled, 1))
	n.Set(doubled)
}

func nothing() {}

func readBlocks(stream, b P) {
	d := bools{stream.Spill(), Read(stream.Field("value")), Read(stream.Field("span"))}
	coded, y := Spill(Copy(0)), Spill(Copy(0))
	first := b.Field("Odds").At(b.Field("First")).Spill()
	Repeat(func() Condition {
		// had is whether the block before had tokens.
		had := Read(b.Field("Left").At(y))
		strip := b.Field("Strips").At(y).At(0).At(b.Field("Column")).Spill()
		x := Copy(0)
		Repeat(func() Condition {
			next := NewLabel()
			odds := first.At(And(Add(had, b.Field("Above").At(x)), 3)).Copy()
			d.fill()
			d.decide(odds, func() { had.Set(0) }, next)
			d.readCoefficients(b, first.Copy(), odds, strip.At(Mul(x, 4)).Spill())
			had.Set(1)
			coded.Set(had)
			Place(next)
			Store(b.Field("Above").At(x), had)
			x.Add(1)
			return When(x, "<", b.Field("Above").Len())
		})
		Store(b.Field("Left").At(y), had)
		y.Add(1)
		return When(y, "<", b.Field("Left").Len())
	})
	Store(d.stream.Field("value"), d.value)
	Store(d.stream.Field("span"), d.span)
	Return(coded)
}

// readCoefficients reads a block. The odds of each context lie at contexts, for the position i.
func (d bools) readCoefficients(b, contexts, odds, block P) {
	i, token, done := Read(b.Field("First")), NewLabel(), NewLabel()
	advance := func(context int) {
		i.Add(1)
		When(i, ">=", 16).Goto(done)
		contexts.Advance(4)
		odds.Set(contexts.At(context))
	}
	// finish stores a value with its sign, and leaves the block if that was its last.
	finish := func(value V, context int) {
		d.choose(nil, value, Sub(0, value))
		quantizer := b.Field("Steps").At(Shr(Add(i, 15), 4))
		Store(block.At(Global("vp8Zigzag").At(i)), Mul(value, quantizer))
		advance(context)
		d.fill()
		d.decide(odds, nothing, done)
	}
	Place(token)
	d.fill()
	d.decide(odds.At(1), func() { advance(0) }, token)
	d.decide(odds.At(2), func() { finish(Copy(1), 1) }, token)
	finish(d.readLarge(odds), 2)
	Goto(token)
	Place(done)
}

func (d bools) readLarge(odds P) V {
	value, extra, done := Copy(2), NewLabel(), NewLabel()
	d.decide(odds.At(3), func() {
		d.fill()
		d.decide(odds.At(4), nothing, done)
		value.Set(3)
		d.choose(odds.At(5), value, Copy(4))
	}, done)
	d.fill()
	category := Copy(0)
	d.decide(odds.At(6), func() { d.push(odds.At(7), category) }, extra)
	d.push(odds.At(8), category)
	d.push(odds.At(9).At(category), category)
	category.Add(2)
	Place(extra)
	value.Set(0)
	odds.Set(Global("vp8ExtraOdds").At(category))
	Repeat(func() Condition {
		d.fill()
		d.push(odds, value)
		odds.Advance(1)
		return When(odds, "!=", 0)
	})
	value.Add(Add(Shl(Copy(2), category), 3))
	Place(done)
	return value
}
