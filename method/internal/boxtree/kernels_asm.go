//go:build ignore

package main

import . "simdgen"

func main() { Generate(addLookups, maxLookups, fillTerms, fillTable, packCells) }

func addLookups(blocks, live, l P, limit V) {
	Widest(func(n int) { stage{l, n, AddSat, true}.run(blocks, live, limit) })
}

func maxLookups(blocks, live, l P, limit V) {
	Widest(func(n int) { stage{l, n, Max, false}.run(blocks, live, limit) })
}

// Codes are fetched this many blocks before their turn.
const blocksAhead = 12

func codesOf(block P) V { return Mul(Read(block.Field("Index")), Const("blockBytes")) }

// stage describes a pass over some columns.
type stage struct {
	lookups P
	// groups is how many groups' codes fit a register.
	groups   int
	combine  func(a, b any) V
	withFine bool
}

func (s stage) eachColumn(body func(column P)) {
	column := s.lookups.Field("columns").Copy()
	For(s.lookups.Field("count"), 1, func(V) {
		body(column)
		column.Advance(1)
	})
}

func (s stage) run(blocks, live P, limit V) {
	kept, count := Copy(0), live.Len()
	first := Copy(blocksAhead)
	When(count, "<", first).Set(first, count)
	For(first, 1, func(i V) {
		offset := codesOf(blocks.At(live.At(i)))
		s.eachColumn(func(column P) { PrefetchLine(column.Field("codes").At(offset)) })
	})
	nibble := Copy(Pattern(U8, 15))
	limit = Splat(Extract(limit, 0).As(U16))
	// keep masks the old totals, and is zero in a fresh stage.
	keep := Splat(Sub(Read(s.lookups.Field("fresh")), 1).As(U16))
	For(count, 1, func(i V) {
		later := Add(i, blocksAhead)
		When(later, ">=", count).Set(later, i)
		ahead := codesOf(blocks.At(live.At(later)))
		block := blocks.At(live.At(i)).Copy()
		offset := codesOf(block)
		anyWithin := Copy(0)
		for group := 0; group < Const("blockGroups"); group += s.groups {
			// The first vector of each has the items of the low nibbles.
			coarse, fine := Zeros(U8, 2), Zeros(U8, 2)
			s.eachColumn(func(column P) {
				codes := column.Field("codes").Copy()
				if group == 0 {
					PrefetchLine(codes.At(ahead))
				}
				both := Load(codes.At(offset).At(32 * group))
				halves := []V{And(both, nibble), And(Shr(both.As(U16), 4), nibble)}
				lookUp(coarse, column.Field("coarse"), halves, s.combine)
				if s.withFine {
					lookUp(fine, column.Field("fine"), halves, Add)
				}
			})
			totals := block.Field("Totals").At(16 * group)
			low := s.excess(totals, coarse[0], fine[0], keep, limit)
			high := s.excess(totals.At(64), coarse[1], fine[1], keep, limit)
			for g := range low {
				word := block.Field("Within").At(group + g)
				within := And(Or(Shl(Mask(Equal(high[g], 0)), 32), Mask(Equal(low[g], 0))), word)
				Store(word, within)
				anyWithin.Set(Or(anyWithin, within))
			}
		}
		Store(live.At(kept), live.At(i))
		next := Add(kept, 1)
		When(anyWithin, "!=", 0).Set(kept, next)
	})
	Return(kept)
}

func lookUp(sums []V, table P, codes []V, combine func(a, b any) V) {
	entries := Broadcast(table)
	for half, sum := range sums {
		sum.Set(combine(sum, Shuffle(entries, codes[half])))
	}
}

// excess takes 16×coarse + fine into the totals. It returns a vector for each group,
// with a zero byte for each item that is within the limit.
func (s stage) excess(totals P, coarse, fine, keep, limit V) []V {
	update := func(totals P, parts V) V {
		sum := s.combine(DotPairs(parts, Pattern(U8, 1, 16)), And(keep, totals))
		Store(totals, sum)
		return SubSat(sum, limit)
	}
	first := update(totals, ZipLow(fine, coarse))
	second := update(totals.At(32), ZipHigh(fine, coarse))
	return Split(Pack(first, second, S8))
}

func fillTerms(t, starts P, low, high, below, above V, squared V) {
	for half := range 2 {
		ends := Sub(LoadHalf(starts.At(8*half+1), 16), 1)
		beyond := Mul(above, Sub(Floats(starts.At(8*half)), high))
		short := Mul(below, Sub(low, Float(Widen(ends, S32))))
		term := Max(Max(beyond, short), 0)
		When(squared, "!=", 0).Do(func() { term.Set(Mul(term, term)) })
		Store(t.At(8*half), term)
	}
}

func fillTable(c, t P, scale V) {
	steps := func(terms P) V { return Truncate(Min(Mul(scale, terms), Const("maxEntry"))) }
	entries := SwapMiddle(Pack(steps(t), steps(t.At(8)), U16))
	for _, part := range []struct {
		name  string
		value V
	}{{"coarse", Shr(entries, 4)}, {"fine", And(entries, 15)}} {
		bytes := Narrow(part.value, U8)
		Store(c.Field(part.name), Join(bytes, bytes))
	}
}

// packCells counts the starts that each value reaches.
func packCells(codes, groups P) {
	For(groups.Len(), 1, func(V) {
		cells := Zeros(U16, 2)
		for half := range cells {
			values := Load(groups.Field("Values").At(half))
			for cell := range 15 {
				cells[half] = Sub(cells[half], Equal(Max(values, groups.Field("Starts").At(cell).At(half)), values))
			}
		}
		Store(codes, Narrow(Add(cells[0], Shl(cells[1], 4)), U8))
		codes.Advance(16)
		groups.Advance(1)
	})
}
