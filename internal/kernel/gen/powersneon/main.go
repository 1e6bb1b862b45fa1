// Command powersneon writes the sums that color moments are made of, for arm64.
package main

import (
	. "github.com/huedex/huedex/internal/kernel/gen/neon"
)

func main() { Generate(sumPowers) }

// sumPowers writes the first twelve fields of a PowerSums, for a positive, even number of points.
func sumPowers() {
	Text("sumPowersNEON", "func(sums *float64, x, y, z []float32, origin *[3]float64)")
	planes, origin, sums := []R{Base("x"), Base("y"), Base("z")}, Param("origin"), Zeros(12)
	first, second, third, cross := sums[0:], sums[3:], sums[6:], sums[9:]
	var origins, values [3]V
	for c := range origins {
		origins[c] = Set("VLD1R.P 8(%[2]s), [V%[1]d.D2]", origin)
	}
	Loop("points", Len("x"), 2, func() {
		for c, plane := range planes {
			values[c] = Op("fsub.2d", Set("FMOVD.P 8(%[2]s), F%[1]d \n fcvtl v%[1]d.2d, v%[1]d.2s", plane), origins[c])
		}
		for c, value := range values {
			square := Op("fmul.2d", value, value)
			Into("fadd.2d", first[c], first[c], value)
			Into("fadd.2d", second[c], second[c], square)
			Into("fmla.2d", third[c], value, square)
			Into("fmla.2d", cross[c], value, values[(c+1)%3])
		}
	})
	out := Param("sums")
	for i := 0; i < len(sums); i += 2 {
		Put(out, Op("faddp.2d", sums[i], sums[i+1]))
	}
	Emit("RET")
}
