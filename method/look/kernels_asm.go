//go:build ignore

package main

import . "simdgen"

func main() { Generate(markCloser, squaredDistances) }

// squaredDistances fetches each row well before its turn, since the rows lie far apart.
func squaredDistances(dst, rows, picked, center P) {
	const axes, rowsAhead = 128, 32
	count := picked.Len()
	rowAt := func(i V) P { return rows.At(Mul(Read(picked.At(i)), axes)).Copy() }
	fetch := func(i V) {
		row := rowAt(i)
		PrefetchLine(row)
		PrefetchLine(row.At(64))
	}
	first := Copy(rowsAhead)
	When(count, "<", first).Set(first, count)
	For(first, 1, fetch)
	var own []V
	for axis := 0; axis < axes; axis += 16 {
		own = append(own, Widen(center.At(axis), S16))
	}
	For(count, 1, func(i V) {
		later := Add(i, rowsAhead)
		When(later, ">=", count).Set(later, i)
		fetch(later)
		row := rowAt(i)
		sums := Zero(S32)
		for part := range own {
			difference := Sub(Widen(row.At(16*part), S16), own[part])
			sums.Add(DotPairs(difference, difference))
		}
		StoreLane(dst.At(i), Fold(sums, Add), 0)
	})
}

func markCloser(masks, groups, doubled P, limit V) {
	For(masks.Len(), 1, func(g V) {
		sums := Zeros(S32, 4)
		for pair := range Const("boundAxes") / 2 {
			weights := Splat(doubled.As(S32).At(pair)).As(S16)
			for i, sum := range sums {
				sum.Add(DotPairs(weights, groups.Field("Values").At(pair).At(16*i)))
			}
		}
		var closer [4]V
		for i, sum := range sums {
			closer[i] = Greater(limit, Sub(Load(groups.Field("Squares").At(8*i)), sum))
		}
		Store(masks.At(g), Mask(Pack(Pack(closer[0], closer[1], S16), Pack(closer[2], closer[3], S16), S8)))
		groups.Advance(1)
	})
}
