//go:build ignore

package main

import . "simdgen"

func main() { Generate(toPoints, addPoints, settleFew) }

func toPoints(points, hues, saturations, values, directions P) {
	steps := Local(U32, 1)
	Each(points, 8, func(i V) {
		round := func(plane P, scale string) V { return Truncate(Add(Mul(Load(plane.At(i)), Const(scale)), 0.5)) }
		Store(steps, round(hues, "halfTurn"))
		direction := func(j int) P { return directions.As(U32).At(steps.At(j)) }
		halves := []V{LoadHalf(direction(0), 4), LoadHalf(direction(4), 4)}
		for j := range 8 {
			if j%4 > 0 {
				LoadLane(halves[j/4], j%4, direction(j))
			}
		}
		// Doubling makes up for directions being in 2¹⁴ths.
		s := round(saturations, "pointScale")
		xy := SwapMiddle(MulQ15(Or(Shl(s, 1), Shl(s, 17)).As(S16), Join(halves[0], halves[1])).As(U32))
		v := SwapMiddle(round(values, "pointScale"))
		Store(points.At(i), ZipLow(xy, v))
		Store(points.At(i).At(16), ZipHigh(xy, v))
	})
}

func addPoints(sums, points P) {
	total := Zero(S32)
	Each(points, 4, func(i V) { total.Add(Add(Widen(points.At(i), S32), Widen(points.At(i).At(8), S32))) })
	Store(sums, Add(Add(Low(total), High(total)), sums))
}

// floatOffset is the bits of 1.5×2⁵². A float64 of that size has no fraction, so sums with it round
// to whole numbers, and its bits are those of floatOffset plus the rest.
const floatOffset = 0x4338 << 48

// settleFew keeps the units in registers as float64, with floatOffset added. All its arithmetic is exact.
func settleFew(u, points, draws P, step V) {
	coordinates := func(axis, group int) P { return u.Field("at").At(axis).At(4 * group) }
	units := make([][3]V, Const("fewUnits")/4)
	for group := range units {
		for axis := range 3 {
			units[group][axis] = Add(Load(coordinates(axis, group)), floatOffset).As(F64)
		}
	}
	// No register is left for these.
	pixel, rate, rateScale, roundDown := Local(F64, 3), Local(F64, 1), constant(-1.0/(1<<16)), constant(1.0/(1<<17)-0.5)
	ties, offset, excess := u.Field("ties"), Copy(floatOffset), Mul(step, draws.Len())
	asFloat := func(n V) V { return Splat(Add(n, offset)).As(F64) }
	difference := func(group, axis int) V { return Sub(units[group][axis], pixel.At(4*axis)) }
	For(draws.Len(), 1, func(i V) {
		point := points.At(draws.At(i)).Hoist()
		for axis := range 3 {
			Store(pixel.At(4*axis), asFloat(Shl(Read(point.At(axis)), Const("fraction"))))
		}
		Store(rate, Mul(Sub(asFloat(Add(Shr(excess, 16), Const("lastRate"))), Splat(offset)), rateScale))
		excess.Set(Sub(excess, step))
		var distances []V
		for group := range units {
			// Each draw waits for the one before, so the sum takes the fewest steps in a row.
			x := difference(group, 0)
			flat := MulAdd(x, x, ties.At(4*group))
			y := difference(group, 1)
			upright := Mul(y, y)
			v := difference(group, 2)
			distances = append(distances, Add(flat, Add(upright, Mul(v, v))))
		}
		for group, wins := range markLeast(distances) {
			for axis, unit := range units[group] {
				unit.Add(And(MulAdd(difference(group, axis), rate, roundDown), wins))
			}
		}
	})
	for group := range units {
		for axis, unit := range units[group] {
			Store(coordinates(axis, group), Sub(unit.As(S64), floatOffset))
		}
	}
}

func constant(value float64) P {
	place := Local(F64, 1)
	Store(place, Pattern(F64, value))
	return place
}

// markLeast returns masks with ones in the lane of the least of twelve numbers.
func markLeast(numbers []V) (masks []V) {
	least := Min(Min(numbers[0], numbers[1]), numbers[2])
	least = Min(Low(least), High(least))
	least = Min(ZipLow(least, least), ZipHigh(least, least))
	least = Join(least, least)
	for _, four := range numbers {
		masks = append(masks, Equal(four.As(U64), least))
	}
	return masks
}
