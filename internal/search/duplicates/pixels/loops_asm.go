//go:build ignore

package main

import . "simdgen"

func main() {
	Generate(addBytes, addFloats, clip, weigh121, subtractRow, addAround, widenRanges, mixBytes)
}

func addBytes(sums, row P, weight V) {
	Each(sums, 8, func(i V) { Store(sums.At(i), Add(Mul(Floats(row.At(i)), weight), sums.At(i))) })
}

func addFloats(sums, row P, weight V) {
	Each(sums, 8, func(i V) { Store(sums.At(i), Add(Mul(weight, row.At(i)), sums.At(i))) })
}

func clip(levels P) {
	Each(levels, 8, func(i V) { Store(levels.At(i), Min(Max(Load(levels.At(i)), Pattern(F32, 0)), Pattern(F32, 255))) })
}

func weigh121(dst, before, middle, after P) {
	Each(dst, 8, func(i V) {
		center := Load(middle.At(i))
		sum := Add(Add(Load(before.At(i)), after.At(i)), Add(center, center))
		Store(dst.At(i), Mul(sum, Pattern(F32, 0.25)))
	})
}

func subtractRow(peaks, powers, sums, a, b P) {
	Each(peaks, 8, func(i V) {
		difference := Sub(Load(a.At(i)), b.At(i))
		power := Mul(difference, difference)
		Store(peaks.At(i), Max(power, peaks.At(i)))
		Store(powers.At(i), Add(power, powers.At(i)))
		Store(sums.At(i), Add(difference, sums.At(i)))
	})
}

func addAround(sums, left, right, above, below P, weight V) {
	Each(sums, 8, func(i V) {
		around := Add(Add(Load(left.At(i)), right.At(i)), Add(Load(above.At(i)), below.At(i)))
		Store(sums.At(i), Add(Mul(around, weight), sums.At(i)))
	})
}

func widenRanges(lowest, highest, row P) {
	Each(lowest, 8, func(i V) {
		levels := Load(row.At(i))
		Store(lowest.At(i), Min(levels, lowest.At(i)))
		Store(highest.At(i), Max(levels, highest.At(i)))
	})
}

func mixBytes(dst, red, green, blue P, redShare, greenShare, blueShare V) {
	Each(dst, 8, func(i V) {
		sum := Add(Mul(Floats(red.At(i)), redShare), Mul(Floats(green.At(i)), greenShare))
		sum = Add(sum, Mul(Floats(blue.At(i)), blueShare))
		words := Narrow(Round(sum), S16)
		StoreLane(dst.At(i), Pack(words, words, U8).As(U64), 0)
	})
}
