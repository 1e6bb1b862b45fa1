//go:build ignore

package main

import . "simdgen"

func main() { Generate(AddSamples) }

func AddSamples(sums, row P, weight V) {
	EachWidest(sums, 8, func(i V) { Store(sums.At(i), Add(Mul(Floats(row.At(i)), weight), sums.At(i))) })
}
