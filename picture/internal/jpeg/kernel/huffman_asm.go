//go:build ignore

package main

import . "simdgen"

// These kernels use no vectors. They follow their plain versions, but keep all state in
// registers, and take about half the instructions of compiled Go.
func main() { Generate(readBlocks, walk) }

var acStepBits, dcStepBits = Const("acStepBits"), Const("dcStepBits")

func leading(window V, bits int) V { return Shr(window, 64-bits) }

// lookUp returns symbol<<8 | length, as Huffman.Symbol finds it.
func lookUp(code P, window V) V {
	entry := Read(code.Field("short").At(leading(window, Const("shortCodeBits"))))
	When(entry, "==", 0).Do(func() {
		index, last := Sub(leading(window, 16), code.Field("firstLong")), Read(code.Field("lastLong"))
		When(index, ">", last).Set(index, last)
		entry.Set(code.Field("long").At(index))
	})
	return entry
}

// bitReader is the state of readBlocks.
type bitReader struct {
	data P
	pos  V
	// index is the next bits. It comes from the old window, so that it does not wait for the new one.
	index V
}

func (r bitReader) window() V { return Shl(ReadBigEndian(r.data.At(Shr(r.pos, 3))), And(r.pos, 7)) }

func (r bitReader) skip(window, bits V) {
	r.index.Set(leading(Shl(window, bits), acStepBits))
	r.pos.Add(bits)
}

// lastValue is right in its low 16 bits.
func lastValue(step P, window V) V {
	return Add(Shr(window, step.Field("shift")), step.Field("bias").As(U16))
}

// decodeSymbol sets bits and value where no step does, and returns the symbol.
func decodeSymbol(code P, window, bits, value V) (symbol V) {
	entry := lookUp(code, window)
	bits.Set(And(entry, 31))
	symbol = Shr(entry, 8)
	value.Set(Shl(window, bits))
	bits.Add(And(symbol, 15))
	// A negative value is coded as the complement of its magnitude.
	sign := Shr(Xor(value, -1).As(S64), 63)
	value.Set(Shr(Xor(value, sign), 1))
	value.Set(Sub(Xor(Shr(value, Xor(And(symbol, 15), 63)), sign), sign))
	return symbol
}

func readBlocks(reader P, count V, marks P) {
	When(marks.Len(), "!=", 0).Do(func() { readMCUs(reader, count, &marks) })
	readMCUs(reader, count, nil)
}

func readMCUs(reader P, count V, marks *P) {
	r := bitReader{data: reader.Field("Data"), pos: Read(reader.Field("Pos")), index: Copy(0)}
	end, scale := Spill(Read(reader.Field("End"))), Spill(Read(reader.Field("DCScale")))
	coefficients, slots := reader.Field("Coefficients").Spill(), reader.Field("Slots")
	slotsEnd := Spill(slots.At(slots.Len()).Address())
	reader, slots, count = reader.Spill(), slots.Spill(), Spill(count)
	whole, done := Spill(Copy(0)), NewLabel()
	if marks == nil {
		When(r.pos, ">", end).Goto(done)
		r.index.Set(leading(r.window(), acStepBits))
	}
	Repeat(func() Condition {
		slot := slots.Copy()
		Repeat(func() Condition {
			if marks != nil {
				r.pos.Set(Shr(Shl(Read(*marks), 64-Const("laneMarkShift")), 32))
				marks.Advance(1)
			}
			When(r.pos, ">", end).Goto(done)
			r.readBlock(slot, coefficients, scale, marks != nil)
			slot.Advance(1)
			return When(slot.Address(), "<", slotsEnd)
		})
		When(r.pos, ">", end).Goto(done)
		whole.Add(1)
		return When(whole, "<", count)
	})
	Place(done)
	Store(reader.Field("Pos"), r.pos)
	Return(whole)
}

func (r bitReader) readBlock(slot, coefficients P, scale V, marked bool) {
	window := r.window()
	var index V
	if marked {
		index = leading(window, dcStepBits)
	} else {
		index = Shr(r.index, acStepBits-dcStepBits)
	}
	code := slot.Field("DC")
	step := code.Field("steps").At(index)
	bits, dc := Read(step.Field("bits")), lastValue(step, window)
	When(bits, "==", 0).Aside(func() { decodeSymbol(code, window, bits, dc) })
	if !marked {
		r.skip(window, bits)
	}
	predictor := slot.Field("Predictor").As(U32)
	dc.Set(Add(Mul(dc, scale), predictor))
	Store(predictor, dc)
	at := Read(slot.Field("At"))
	Store(slot.Field("At"), Add(at, slot.Field("Step")))
	block, layout, store := coefficients.At(at).Copy(), slot.Field("Layout"), NewLabel()
	var last any = 63
	if marked {
		last = layout.Field("last")
		When(last, "==", 0).Goto(store)
		r.skip(window, bits)
	}
	code = slot.Field("AC")
	When(code.Address(), "==", 0).Goto(store)
	r.readAC(code, block, layout.Field("offsets"), last)
	dc.Set(slot.Field("Predictor").As(U32))
	Place(store)
	Store(block, dc)
}

func (r bitReader) readAC(code, block, offsets P, last any) {
	k, steps := Copy(1), code.Field("steps").Hoist()
	Repeat(func() Condition {
		step, decoded := steps.At(r.index), NewLabel()
		bits, window := Read(step.Field("bits")), r.window()
		advance := Read(step.Field("advance"))
		value := lastValue(step, window)
		first := Add(Read(step.Field("firstRun")), k)
		When(first, ">=", 63).Aside(func() {
			symbol := decodeSymbol(code, window, bits, value)
			advance.Set(Add(Shr(symbol, 4), 1))
			When(And(symbol, 15), "!=", 0).Goto(decoded)
			When(advance, "!=", 16).Do(func() { advance.Set(Const("endOfBlock")) })
			Goto(decoded)
		})
		Store(block.At(offsets.At(first)), step.Field("firstValue"))
		Place(decoded)
		r.skip(window, bits)
		k.Add(advance)
		Store(block.At(offsets.At(k).At(-1)), value)
		return When(k, "<=", last)
	})
}

func walk(w, data P, steps V) {
	steps = Spill(steps)
	posShift := Const("lanePosShift")
	byteOf, bitOf, stateOf := BitField(posShift+3, 29), BitField(posShift, 3), BitField(0, posShift)
	marks, turns := w.Field("marks").Hoist(), w.Field("turns").Hoist()
	tables, allSteps := w.Field("tables").Hoist(), w.Field("steps").Hoist()
	lanes := make([]V, Const("WalkLanes"))
	for i := range lanes {
		lanes[i] = Read(w.Field("lanes").At(i))
	}
	Repeat(func() Condition {
		for _, lane := range lanes {
			window := Shl(ReadBigEndian(data.At(byteOf(lane))), bitOf(lane))
			state := stateOf(lane)
			Store(marks.At(Shr(lane, Const("laneMarkShift"))), lane)
			lane.Add(turns.At(state))
			step := Read(allSteps.At(Add(Read(tables.At(state)), leading(window, Const("walkIndexBits")))))
			When(step, "==", 0).Aside(func() { step.Set(longStep(w, stateOf(lane), window)) })
			lane.Add(step)
		}
		steps.Add(-1)
		return When(steps, "!=", 0)
	})
	for i, lane := range lanes {
		Store(w.Field("lanes").At(i), lane)
	}
}

// longStep returns the step of a symbol whose code is longer than the walker's index.
func longStep(w P, state, window V) V {
	// This is 2×slot + class, since the class is 1 once k is above 0.
	pair := Add(Shr(state, 7), Shr(Add(state, 127), 7))
	code := w.Field("codes").At(0).At(pair)
	window, class := Spill(window), Spill(And(pair, 1))
	entry := lookUp(code, window)
	symbolStep := Read(w.Field("symbolSteps").At(0).At(Add(Shl(class, 8), Shr(entry, 8))))
	return Add(symbolStep, Shl(And(entry, 31), Const("lanePosShift")))
}
