package simdgen

import (
	"regexp"
	"strings"
)

// Widest ends a kernel with body, for registers that hold n vectors: 2 where the processor
// has AVX-512, and otherwise 1. In body, [Load], [Zero], [Splat] and [Pattern] fill a whole
// register, and arithmetic works on all of it. For comparisons, [Split] it first.
func Widest(body func(n int)) {
	if !arm {
		When(hasWide(), "!=", 0).Do(func() {
			kernel.halves = 4
			body(2)
			Return()
			kernel.halves = 2
		})
	}
	body(1)
}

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

// Gather loads a register of [Widest] with one vector from each place.
func Gather(places ...P) V {
	first := places[0].vector(2).inRegister()
	if len(places) == 1 {
		return first
	}
	first.halves = 4
	return into(newValue(first.lane, 4), "VINSERTI64X4 $1, {2}, {1}, {0}", "", first, places[1].vector(2))
}

// Broadcast loads a register of [Widest] with copies of one vector.
func Broadcast(p P) V {
	if kernel.halves == 2 {
		return Load(p)
	}
	return into(newValue(p.lane(), 4), "VBROADCASTI64X4 "+p.place(0)+", {0}", "")
}

// LoadBytes fills a register of [Widest] with unsigned bytes, each extended to 16 bits.
func LoadBytes(p P) V {
	if kernel.halves == 2 {
		return Widen(p.As(U8), U16)
	}
	return into(newValue(U16, 4), "VPMOVZXBW "+p.place(0)+", {0}", "")
}

// Split returns the vectors in a register of [Widest].
func Split(v V) []V {
	if v.halves == 2 {
		return []V{v}
	}
	second := into(newValue(v.lane, 2), "VEXTRACTI64X4 $1, {1}, {0}", "", v)
	v.halves = 2
	return []V{v, second}
}

// Merge combines the vectors in a register of [Widest] by an operation.
func Merge(v V, combine func(a, b any) V) V {
	if parts := Split(v); len(parts) > 1 {
		return combine(parts[0], parts[1])
	}
	return v
}

var (
	wideRegister  = regexp.MustCompile(`\bZ\d`)
	wideSpellings = strings.NewReplacer(
		"VMOVDQU ", "VMOVDQU64 ", "VPAND ", "VPANDQ ", "VPOR ", "VPORQ ", "VPXOR ", "VPXORQ ",
	)
)

// respell renames the few instructions that have another name in AVX-512.
func respell(line string) string {
	if wideRegister.MatchString(line) {
		return wideSpellings.Replace(line)
	}
	return line
}
