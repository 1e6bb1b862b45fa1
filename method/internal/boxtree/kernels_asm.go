//go:build ignore

package main

import . "simdgen"

func main() { Generate(addLookups, maxLookups, packCells) }

func addLookups(blocks, live, columns P, limit V) {
	lookups(blocks, live, columns, limit, AddSat, true)
}
func maxLookups(blocks, live, columns P, limit V) { lookups(blocks, live, columns, limit, Max, false) }

func lookups(blocks, live, columns P, limit V, combine func(a, b any) V, withFine bool) {
	const blocksAhead = 8
	kept, count := Copy(0), Copy(live.Len())
	end, nibble := columns.At(columns.Len()).Address(), Copy(Pattern(U8, 15))
	codesOf := func(block P) V { return Mul(Read(block.Field("Index")), Const("codeBytes")) }
	For(count, 1, func(i V) {
		later := Add(i, blocksAhead)
		When(later, ">=", count).Set(later, i)
		ahead, block := codesOf(blocks.At(live.At(later))), blocks.At(live.At(i)).Copy()
		offset, column := codesOf(block), columns.Copy()
		// The first vector of each has the items of the low nibbles.
		coarse, fine := Zeros(U8, 2), Zeros(U8, 2)
		When(column.Address(), "<", end).Do(func() {
			Repeat(func() Condition {
				codes := column.Field("codes")
				both := Load(codes.At(offset))
				PrefetchLine(codes.At(ahead))
				halves := []V{And(both, nibble), And(Shr(both.As(U16), 4), nibble)}
				lookUp(coarse, column.Field("coarse"), halves, combine)
				if withFine {
					lookUp(fine, column.Field("fine"), halves, Add)
				}
				column.Advance(1)
				return When(column.Address(), "<", end)
			})
		})
		low := total(block.Field("Totals"), coarse[0], fine[0], limit, combine)
		high := total(block.Field("Totals").At(32), coarse[1], fine[1], limit, combine)
		within := And(Or(Shl(high, 32), low), block.Field("Within"))
		Store(block.Field("Within"), within)
		Store(live.At(kept), live.At(i))
		next := Add(kept, 1)
		When(within, "!=", 0).Set(kept, next)
	})
	Return(kept)
}

func lookUp(sums []V, table P, codes []V, combine func(a, b any) V) {
	entries := LoadTwice(table)
	for half, sum := range sums {
		sum.Set(combine(sum, Shuffle(entries, codes[half])))
	}
}

// total takes 16×coarse + fine into 32 totals, and returns a bit for each that is within the limit.
func total(totals P, coarse, fine, limit V, combine func(a, b any) V) V {
	coarse, fine = SwapMiddle(coarse), SwapMiddle(fine)
	within := func(totals P, parts V) V {
		sum := combine(DotPairs(parts, Pattern(U8, 1, 16)), totals)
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
