//go:build ignore

package main

import . "simdgen"

func main() { Generate(takeNearer, addNeighbors) }

var axes = []string{"l", "a", "b"}

// distancesFrom returns a function for the squared distances of eight shades from a center.
func distancesFrom(center P, planes ...P) func(i V) V {
	var at []V
	for _, axis := range axes {
		at = append(at, Splat(center.Field(axis)))
	}
	return func(i V) V {
		square := func(axis int) V {
			difference := Sub(Load(planes[axis].At(i)), at[axis])
			return Mul(difference, difference)
		}
		return Add(Add(square(0), square(1)), square(2))
	}
}

func takeNearer(matches, l, a, b, center P, cluster V) {
	distances := distancesFrom(center, l, a, b)
	Each(matches, 8, func(i V) {
		offered := Or(And(distances(i).As(U32), ^Const("clusterBits")), cluster)
		Store(matches.At(i), Min(offered, matches.At(i)))
	})
}

func addNeighbors(n, l, a, b, shares P) {
	distances, narrowness := distancesFrom(n.Field("center"), l, a, b), Splat(n.Field("narrowness"))
	sums, total := Zeros(F32, 3), Zero(F32)
	Each(shares, 8, func(i V) {
		nearness := Max(Sub(1, Mul(distances(i), narrowness)), 0)
		weight := Mul(Mul(nearness, nearness), shares.At(i))
		for axis, plane := range []P{l, a, b} {
			sums[axis].AddProduct(weight, plane.At(i))
		}
		total.Add(weight)
	})
	addTo := func(place P, lanes V) { StoreLane(place, Add(Fold(lanes, Add), LoadHalf(place, 4)), 0) }
	for axis, name := range axes {
		addTo(n.Field("sum").Field(name), sums[axis])
	}
	addTo(n.Field("weight"), total)
}
