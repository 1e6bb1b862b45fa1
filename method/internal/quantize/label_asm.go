//go:build ignore

package main

import . "simdgen"

func main() { Generate(filterRow, NearestCenters, markChanges) }

func filterRow(dst, above, middle, below, d P, count V) {
	rows := []P{above, middle, below}
	When(count, "<=", 16).Do(func() { filterLabels(dst, rows, d, 16) })
	filterLabels(dst, rows, d, 64)
}

// filterLabels first settles, 32 at a time, the windows in which one label has a majority.
func filterLabels(dst P, rows []P, distances P, labels int) {
	sums, last := Local(U16, labels/16), Spill(Sub(dst.Len(), 32))
	windowAt := func(x V) (window []P) {
		for place := range 9 {
			window = append(window, rows[place/3].At(x).At(place%3))
		}
		return window
	}
	For(dst.Len(), 32, func(i V) {
		// The last step overlaps the one before it.
		When(i, ">", last).Set(i, last)
		label, isMajority := majority(windowAt(i))
		Store(dst.At(i), label)
		EachBit(Mask(Equal(isMajority, 0)), func(x V) {
			x.Add(i)
			Store(dst.At(x), windowMedian(windowAt(x), distances, sums, labels))
		})
	})
	Return()
}

func median(a, b, c V) V { return Max(Min(a, b), Min(c, Max(a, b))) }

// majority returns the median of nine labels as numbers, which a label that fills five places must be.
func majority(window []P) (label, isMajority V) {
	var lows, middles, highs [3]V
	for row := range 3 {
		a, b, c := Load(window[3*row]), Load(window[3*row+1]), Load(window[3*row+2])
		smaller, larger := Min(a, b), Max(a, b)
		lows[row], middles[row], highs[row] = Min(smaller, c), Max(smaller, Min(larger, c)), Max(larger, c)
	}
	low, high := Max(Max(lows[0], lows[1]), lows[2]), Min(Min(highs[0], highs[1]), highs[2])
	label = median(low, median(middles[0], middles[1], middles[2]), high)
	count := Zero(S8)
	for _, place := range window {
		count = Sub(count, Equal(label, place))
	}
	return label, Greater(count, 4)
}

// windowMedian adds up the rows of the table for the window's labels, and picks among those labels' sums.
func windowMedian(window []P, distances, sums P, labels int) V {
	totals := make([]V, labels/16)
	for place, label := range window {
		row := distances.At(label)
		for j := range totals {
			if place == 0 {
				totals[j] = Load(row.At(16 * j))
			} else {
				totals[j].Add(row.At(16 * j))
			}
		}
	}
	for j, total := range totals {
		Store(sums.At(16*j), total)
	}
	const center = 4
	best := Read(window[center])
	least := Read(sums.At(best))
	for place, at := range window {
		if place != center {
			label := Read(at)
			sum := Read(sums.At(label))
			When(sum, "<", least).Set(least, sum).Set(best, label)
		}
	}
	return best
}

// NearestCenters takes 16 points a step, and keeps each one's least distance<<6 | label.
func NearestCenters(labels, points, centers P) {
	count := Copy(centers.Len())
	Widest(func(n int) {
		Each(points, 16, func(i V) {
			var xy, z, best []V
			for first := 0; first < 2; first += n {
				four := func(at int) V {
					own := points.At(i).At(32*first + at)
					return Gather([]P{own, own.At(32)}[:n]...)
				}
				even, odd := Unzip(four(0), four(16))
				xy, z, best = append(xy, even), append(z, odd), append(best, Copy(Pattern(U32, 1<<32-1)))
			}
			label := Zero(U32)
			For(count, 1, func(c V) {
				centerXY, centerZ := Splat(centers.At(c).As(U32)), Splat(centers.At(c).As(U32).At(1))
				for j, least := range best {
					flat, deep := Sub(xy[j], centerXY), Sub(z[j], centerZ)
					least.Set(Min(least, Or(Shl(Add(DotPairs(flat, flat), DotPairs(deep, deep)), 6), label)))
				}
				label.Add(1)
			})
			var found []V
			for _, least := range best {
				found = append(found, Split(And(least, 63))...)
			}
			// The low half has points 0, 1, 4, 5 and so on, and the high half the others.
			words := Pack(found[0], found[1], U16)
			bytes := Pack(words, words, U8).As(U16)
			Store(labels.At(i), ZipLow(Low(bytes), High(bytes)))
		})
	})
}

func markChanges(marks, labels P) {
	For(marks.Len(), 1, func(i V) {
		same := Mask(Equal(Load(labels), labels.At(1)))
		Store(marks.At(i), Or(Xor(same, -1), marks.At(i)))
		labels.Advance(32)
	})
}
