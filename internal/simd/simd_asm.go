//go:build ignore

package main

import . "simdgen"

func main() { Generate(Prefetch) }

func Prefetch(data P) {
	const cacheLine = 64
	intoLine := And(data.Address(), cacheLine-1)
	For(Add(intoLine, data.Len()), cacheLine, func(i V) { PrefetchLine(data.At(Sub(i, intoLine))) })
}
