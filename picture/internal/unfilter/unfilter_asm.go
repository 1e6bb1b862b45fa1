//go:build ignore

package main

import . "simdgen"

func main() { Generate(restore) }

func restore(filter V, row, residuals, above P, step V) {
	When(filter, "==", Const("Up")).Do(func() {
		For(row.Len(), 32, func(i V) { Store(row.At(i), Add(Load(residuals.At(i)), above.At(i))) })
	})
	// The other filters go pixel by pixel, with each byte in a lane of 16 bits.
	// The next pixel overwrites what the spare lanes store.
	pixel := func(p P) V { return ZipLow(LoadHalf(p, 8), 0).As(S16) }
	eachPixel := func(name string, predict func(left, up, corner V) V) {
		When(filter, "==", Const(name)).Do(func() {
			left, corner := Low(Zero(S16)), Low(Zero(S16))
			For(row.Len(), step, func(i V) {
				up := pixel(above.At(i))
				left.Set(Add(predict(left, up, corner).As(U8), pixel(residuals.At(i))))
				corner.Set(up)
				StoreLane(row.At(i), Pack(left, left, U8).As(U64), 0)
			})
		})
	}
	eachPixel("Sub", func(left, _, _ V) V { return left })
	eachPixel("Average", func(left, up, _ V) V { return Shr(Add(left, up), 1) })
	eachPixel("Paeth", func(left, up, corner V) V {
		threshold := Sub(Sub(Add(Add(corner, corner), corner), up), left)
		low, high := Min(left, up), Max(left, up)
		return Select(Greater(threshold, low), Select(Greater(high, threshold), corner, low), high)
	})
}
