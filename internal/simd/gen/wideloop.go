package simdgen

// ForWidest is [For] over whole vectors. Where the processor has AVX-512, body takes two steps at
// once while as many are left, as in [Widest]. Each lane is worked out alike either way.
func ForWidest(end any, step int, body func(i V)) {
	i := Copy(0)
	run := func(steps int) {
		hasRoom := func() Condition { return When(Add(i, steps*step), "<=", end) }
		hasRoom().Do(func() {
			Repeat(func() Condition {
				body(i)
				i.Add(steps * step)
				return hasRoom()
			})
		})
	}
	if !arm {
		When(hasWide(), "!=", 0).Do(func() {
			kernel.halves = 4
			run(2)
			kernel.halves = 2
		})
	}
	run(1)
}

// EachWidest is [Each] with the loop of [ForWidest].
func EachWidest(slice P, step int, body func(i V)) { each(ForWidest, slice, step, body) }

func hasWide() V {
	return V{lane: U8, place: "github·com∕huedex∕huedex∕internal∕simd·Wide(SB)"}
}

// spread lets a vector from [Splat] fill the registers of a wider loop that began after it was made.
func (v V) spread() V {
	if !v.isSplat || v.halves != 2 || kernel.halves == 2 {
		return v
	}
	return into(newValue(v.lane, kernel.halves), v.lane.broadcast()+" {1}, {0}", "", Low(v))
}
