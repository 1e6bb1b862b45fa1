// Command labelneon writes the kernels that label pixels and filter labels, for arm64.
package main

import (
	"fmt"

	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

func main() { Generate(func() { vectorMedians(16) }, func() { vectorMedians(64) }, nearestCenters) }

func low(a, b V) V  { return Op("umin.16b", a, b) }
func high(a, b V) V { return Op("umax.16b", a, b) }

// sorted returns the least, middle and greatest of each three bytes.
func sorted(v []V) (_, _, _ V) {
	smaller, larger := low(v[0], v[1]), high(v[0], v[1])
	return low(smaller, v[2]), high(smaller, low(larger, v[2])), high(larger, v[2])
}

func median(a, b, c V) V { return high(low(a, b), low(c, high(a, b))) }

// majority returns the median of nine labels as numbers, and ones where that fills under five places.
func majority(window []V) (label, tooFew V) {
	floor, first, ceiling := sorted(window)
	nextMiddle := func(row []V) V {
		least, middle, greatest := sorted(row)
		floor, ceiling = high(floor, least), low(ceiling, greatest)
		return middle
	}
	middle := median(first, nextMiddle(window[3:]), nextMiddle(window[6:]))
	label = median(floor, middle, ceiling)
	lacking := Words(0x05050505)
	for _, place := range window {
		lacking = Op("add.16b", lacking, Op("cmeq.16b", place, label))
	}
	return label, Op("cmgt.16b", lacking, Words(0))
}

// vectorMedians first settles, 16 at a time, the windows in which one label has a majority.
func vectorMedians(labels int) {
	Text(fmt.Sprintf("vectorMediansOf%dNEON", labels), "func(dst, above, middle, below []uint8, distances *[64][64]uint16)")
	dst, rows, distances := Base("dst"), []R{Base("above"), Base("middle"), Base("below")}, Param("distances")
	left := General("SUB $16, %s", Len("dst"))
	Emit("sixteen:")
	var window []V
	for place := range 9 {
		window = append(window, Load(rows[place/3], place%3))
	}
	label, tooFew := majority(window)
	Emit("FMOVQ F%[1]d, (%[2]s) \n shrn v%[3]d.8b, v%[3]d.8h, #4", label, dst, tooFew)
	open := General("FMOVD F%d", tooFew)
	Emit("ANDS $0x1111111111111111, %s \n BEQ next \n open:", open)
	x := General("RBIT %s", open)
	Emit("CLZ %[1]s, %[1]s \n LSR $2, %[1]s", x)
	Emit("MOVB %s, (%s)(%s)", windowMedian(rows, x, distances, labels), dst, x)
	Emit("SUB $1, %[1]s, %[2]s \n ANDS %[2]s, %[1]s \n BNE open", open, x)

	Emit("next: \n CBZ %s, done \n // The last step overlaps the one before it.", left)
	step := General("MOVD $16")
	Emit("CMP %[1]s, %[2]s \n CSEL LT, %[2]s, %[1]s, %[1]s \n SUB %[1]s, %[2]s", step, left)
	for _, pointer := range append(rows, dst) {
		Emit("ADD %s, %s", step, pointer)
	}
	Emit("B sixteen \n done: \n RET")
}

// windowMedian adds up the table's rows for the window's labels, from V0 on, and picks among those labels' sums.
func windowMedian(rows []R, x, distances R, labels int) R {
	const center, rowShift = 4, 7
	var starts [3]R
	for r, row := range rows {
		starts[r] = General("ADD %s, %s", x, row)
	}
	middle, others := General("MOVBU 1(%s)", starts[1]), General("MOVD ZR")
	at := General("ADD %s<<%d, %s", middle, rowShift, distances)
	for v := 0; v < labels/8; v += 2 {
		Emit("FLDPQ %d(%s), (F%d, F%d)", 16*v, at, v, v+1)
	}
	for lane := range 8 {
		place := lane + lane/center
		Emit("MOVBU %d(%s), %s", place%3, starts[place/3], at)
		Emit("ORR %[1]s<<%[2]d, %[3]s \n ADD %[1]s<<%[4]d, %[5]s, %[1]s", at, 8*lane, others, rowShift, distances)
		for v := 0; v < labels/8; v += 2 {
			a, b := New(), New()
			Emit("FLDPQ %d(%s), (F%d, F%d)", 16*v, at, a, b)
			Into("add.8h", v, v, a)
			Into("add.8h", v+1, v+1, b)
		}
	}
	// A key is sum<<16 | rank<<8 | label, where the center has rank 0.
	own := Set("VDUP %[2]s, V%[1]d.H8", middle)
	around := Set("FMOVD %[2]s, F%[1]d \n ushll v%[1]d.8h, v%[1]d.8b, #0", others)
	ranked, sums := Op("orr.16b", around, Bits(0x0400030002000100, 0x0800070006000500)), sumsOf(around, labels)
	keys := Op("umin.4s", Op("zip1.8h", ranked, sums), Op("zip2.8h", ranked, sums))
	least := Set("uminv s%d, v%d.4s", Op("umin.4s", keys, Op("zip1.8h", own, sumsOf(own, labels))))
	return General("FMOVS F%d", least)
}

// sumsOf looks up eight labels in the sums.
func sumsOf(eight V, labels int) V {
	bytes := Op("add.8h", Op("mul.8h", eight, Words(0x02020202)), Words(0x01000100))
	if labels == 16 {
		return Set("VTBL V%[2]d.B16, [V0.B16, V1.B16], V%[1]d.B16", bytes)
	}
	return Op("orr.16b", Set("VTBL V%[2]d.B16, [V0.B16, V1.B16, V2.B16, V3.B16], V%[1]d.B16", bytes),
		Set("VTBL V%[2]d.B16, [V4.B16, V5.B16, V6.B16, V7.B16], V%[1]d.B16", Op("sub.16b", bytes, Words(0x40404040))))
}

// nearestCenters takes 16 points a step, and keeps each one's least distance<<6 | label.
func nearestCenters() {
	Text("nearestCentersNEON", "func(labels []uint8, points, centers [][4]int16)")
	labels, points := Base("labels"), Base("points")
	Each("points", 16, func() {
		Emit("VLD4.P 64(%[1]s), [V0.H8, V1.H8, V2.H8, V3.H8] \n VLD4.P 64(%[1]s), [V4.H8, V5.H8, V6.H8, V7.H8]", points)
		var best [4]V
		for i := range best {
			best[i] = Set("VMOVI $255, V%d.B16")
		}
		label, centers := Zeros(1)[0], Base("centers")
		Loop("center", Len("centers"), 1, func() {
			Emit("VLD4R.P 8(%s), [V8.H8, V9.H8, V10.H8, V11.H8]", centers)
			for half := range 2 {
				keys := [2]V{New(), New()}
				for axis, multiply := range []string{"smull", "smlal", "smlal"} {
					gap := Op("sub.8h", 4*half+axis, 8+axis)
					Emit("%[1]s v%[2]d.4s, v%[4]d.4h, v%[4]d.4h \n %[1]s2 v%[3]d.4s, v%[4]d.8h, v%[4]d.8h", multiply, keys[0], keys[1], gap)
				}
				for i, key := range keys {
					Emit("shl v%[1]d.4s, v%[1]d.4s, #6", key)
					Into("umin.4s", best[2*half+i], best[2*half+i], Op("orr.16b", key, label))
				}
			}
			Into("add.4s", label, label, Words(1))
		})
		bytes := Op("uzp1.16b", Op("uzp1.8h", best[:2]...), Op("uzp1.8h", best[2:]...))
		Put(labels, Op("and.16b", bytes, Words(0x3f3f3f3f)))
	})
}
