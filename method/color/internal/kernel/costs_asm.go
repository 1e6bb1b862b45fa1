//go:build ignore

package main

import . "simdgen"

func main() { Generate(charge, Keep, Buckets, AddRamp, raiseMaxima) }

var lanes = Const("Lanes")

// lookUp returns a table's entries for eight buckets. Loading lane by lane is faster than a gather instruction.
func lookUp(table, buckets P) V {
	half := func(first int) V {
		entries := LoadHalf(table.At(Read(buckets.At(first))), 4)
		for lane := 1; lane < 4; lane++ {
			LoadLane(entries, lane, table.At(Read(buckets.At(first+lane))))
		}
		return entries
	}
	return Join(half(0), half(4))
}

// anyWithin asks whether one of eight costs is within the budget. None is negative, so they compare as their bits do.
func anyWithin(costs, budget V) Condition {
	return When(Mask(Greater(costs.As(S32), budget)), "!=", Copy(1<<32-1))
}

func charge(costs, factors P, weight, budget V) {
	one := Copy(Pattern(F32, 1))
	For(costs.Len(), 8, func(i V) {
		before := Load(costs.At(i))
		anyWithin(before, budget).Do(func() {
			product := Copy(one)
			For(factors.Len(), 1, func(n V) {
				factor := factors.At(n)
				product.Set(Mul(product, lookUp(factor.Field("Table"), factor.Field("Buckets").At(i).Hoist())))
			})
			Store(costs.At(i), Add(Mul(Sub(product, one), weight), before))
		})
	})
}

func Keep(blocks, costs P, budget V) {
	kept := Copy(0)
	For(blocks.Len(), 1, func(i V) {
		from, to := costs.At(Mul(i, lanes)), costs.At(Mul(kept, lanes))
		low, high := Load(from), Load(from.At(8))
		Store(to, low)
		Store(to.At(8), high)
		Store(blocks.At(kept), Read(blocks.At(i)))
		next := Add(kept, 1)
		anyWithin(Min(low, high), budget).Set(kept, next)
	})
	Return(kept)
}

func Buckets(buckets, measures P) {
	Each(buckets, 16, func(i V) {
		Store(buckets.At(i), Narrow(Shr(Load(measures.At(i)), Const("BucketShift")), U8))
	})
}

func AddRamp(measures, buckets, r P) {
	start, gain := Splat(r.Field("Start")), Splat(r.Field("Gain"))
	limit, most := Splat(r.Field("Limit")), Splat(r.Field("Most"))
	Each(measures, 16, func(i V) {
		measure := Min(AddSat(Mul(Min(Widen(buckets.At(i), U16), limit), gain), start), most)
		Store(measures.At(i), AddSat(measure, measures.At(i)))
	})
}

func raiseMaxima(maxima, buckets P) {
	For(maxima.Len(), 1, func(i V) {
		own := LoadHalf(buckets.At(Mul(i, lanes)), lanes)
		StoreLane(maxima.At(i), Max(Fold(Join(own, own), Max), Splat(maxima.At(i))), 0)
	})
}
