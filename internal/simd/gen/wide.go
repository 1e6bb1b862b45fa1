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
		wide := V{lane: U8, place: "github·com∕huedex∕huedex∕internal∕simd·Wide(SB)"}
		When(wide, "!=", 0).Do(func() {
			kernel.halves = 4
			body(2)
			Return()
			kernel.halves = 2
		})
	}
	body(1)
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
