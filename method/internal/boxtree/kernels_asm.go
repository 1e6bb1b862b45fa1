//go:build ignore

package main

import . "simdgen"

func main() { Generate(addLookups, maxLookups, packCells) }

func addLookups(blocks, live, l P, limit V) {
	Widest(func(n int) { eachBlock(blocks, live, l, limit, n, AddSat, true) })
}

func maxLookups(blocks, live, l P, limit V) {
	Widest(func(n int) { eachBlock(blocks, live, l, limit, n, Max, false) })
}

// Codes are fetched this many blocks before their turn.
const blocksAhead = 8

func codesOf(block P) V { return Mul(Read(block.Field("Index")), Const("codeBytes")) }

func eachBlock(blocks, live, l P, limit V, n int, combine func(a, b any) V, withFine bool) {
	kept, count := Copy(0), live.Len()
	first := Copy(blocksAhead)
	When(count, "<", first).Set(first, count)
	For(first, 1, func(i V) {
		offset := codesOf(blocks.At(live.At(i)))
		For(l.Field("count"), 1, func(c V) { PrefetchLine(l.Field("codes").At(c).At(offset)) })
	})
	nibble := Copy(Pattern(U8, 15))
	// keep masks the old totals, and is zero in a fresh stage.
	keep := Split(Splat(Sub(Read(l.Field("fresh")), 1).As(U16)))[0]
	For(count, 1, func(i V) {
		later := Add(i, blocksAhead)
		When(later, ">=", count).Set(later, i)
		ahead, block := codesOf(blocks.At(live.At(later))), blocks.At(live.At(i)).Copy()
		offset := codesOf(block)
		// The first vector of each has the items of the low nibbles.
		coarse, fine := Zeros(U8, 2), Zeros(U8, 2)
		tables, columns := l.Copy(), l.Field("codes").Copy()
		For(l.Field("count"), n, func(V) {
			var places []P
			for c := range n {
				codes := columns.At(c)
				PrefetchLine(codes.At(ahead))
				places = append(places, codes.At(offset))
			}
			both := Gather(places...)
			halves := []V{And(both, nibble), And(Shr(both.As(U16), 4), nibble)}
			lookUp(coarse, tables.Field("coarse"), halves, combine)
			if withFine {
				lookUp(fine, tables.Field("fine"), halves, Add)
			}
			tables.As(U8).Advance(32 * n)
			columns.Advance(n)
		})
		totals := block.Field("Totals")
		low := total(totals, Merge(coarse[0], combine), Merge(fine[0], Add), keep, limit, combine)
		high := total(totals.At(32), Merge(coarse[1], combine), Merge(fine[1], Add), keep, limit, combine)
		within := And(Or(Shl(high, 32), low), block.Field("Within"))
		Store(block.Field("Within"), within)
		Store(live.At(kept), live.At(i))
		next := Add(kept, 1)
		When(within, "!=", 0).Set(kept, next)
	})
	Return(kept)
}

func lookUp(sums []V, table P, codes []V, combine func(a, b any) V) {
	entries := Load(table)
	for half, sum := range sums {
		sum.Set(combine(sum, Shuffle(entries, codes[half])))
	}
}

// total takes 16×coarse + fine into 32 totals, and returns a bit for each that is within the limit.
func total(totals P, coarse, fine, keep, limit V, combine func(a, b any) V) V {
	coarse, fine = SwapMiddle(coarse), SwapMiddle(fine)
	within := func(totals P, parts V) V {
		sum := combine(DotPairs(parts, Pattern(U8, 1, 16)), And(keep, totals))
		Store(totals, sum)
		return Equal(Max(sum, limit), limit)
	}
	return WordMask(within(totals, ZipLow(fine, coarse)), within(totals.At(16), ZipHigh(fine, coarse)))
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
