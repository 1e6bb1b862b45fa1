//go:build ignore

package main

import . "simdgen"

func main() { Generate(addPowers) }

func addPowers(s, x, y, z P) {
	var point [3]V
	first, second, third, cross := Zeros(F64, 3), Zeros(F64, 3), Zeros(F64, 3), Zeros(F64, 3)
	Each(x, 4, func(i V) {
		for c, plane := range []P{x, y, z} {
			point[c] = Sub(Widen(plane.At(i), F64), Splat(s.Field("origin").At(c)))
		}
		for c, value := range point {
			first[c].Add(value)
			cross[c].AddProduct(value, point[(c+1)%3])
		}
		for c, value := range point {
			square := Mul(value, value)
			second[c].Add(square)
			third[c].AddProduct(value, square)
		}
	})
	for i, name := range []string{"first", "second", "third", "cross"} {
		for c, lanes := range [][]V{first, second, third, cross}[i] {
			low, high, total := Low(lanes), High(lanes), s.Field(name).At(c)
			sum := Add(Add(Add(low, Down(low, 8)), high), Down(high, 8))
			StoreLane(total, Add(sum, LoadHalf(total, 8)), 0)
		}
	}
}
