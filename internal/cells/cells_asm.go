//go:build ignore

package main

import . "simdgen"

func main() { Generate(LookUp) }

func LookUp(labels, r, g, b, t P) {
	indexes := Local(U16, 1)
	Each(labels, 16, func(i V) {
		level := func(plane P) V { return Shr(Widen(plane.At(i), U16), 3) }
		Store(indexes, Or(Or(Shl(level(r), 10), Shl(level(g), 5)), level(b)))
		for j := range 16 {
			Store(labels.At(i).At(j), t.At(indexes.At(j)))
		}
	})
}
