// Package program states the palette kernels once, for any machine that has vectors of 16-bit lanes.
package program

// The layout and units of palette.go.
const (
	lanes      = 16
	slots      = 11
	one        = 1<<15 - 1
	weightUnit = one / 250
	nibbleUnit = one / 15
)

// Op is an operation on each lane.
type Op int

// The operations. Lanes hold 0 to 32767, apart from masks.
const (
	Add Op = iota
	// Less subtracts, and stops at 0.
	Less
	Min
	Max
	Mul
	// Times is the rounded product in Q15.
	Times
	And
	Xor
	// Turn is the distance between two bytes around a circle of 256.
	Turn
)

// V is a vector. The first Scratch are for the kernel to use, and a machine hands out the others as constants.
type V int

// Scratch is the number of vectors that a kernel may write.
const Scratch = 5

// Array is a pointer parameter.
type Array struct {
	Name string
	// Size is the bytes of an element, and Step the elements that one round of the loop takes.
	Size, Step int
}

// Machine emits instructions.
type Machine interface {
	// Function starts a kernel whose parameters are the arrays, a pointer to 16-bit fields, and the number of rounds.
	Function(name string, arrays ...Array)
	// Field and Literal return constants. Only the first eight may be an operation's first operand.
	Field(index int) V
	Literal(value int) V
	// Loop emits the body for each vector's worth of 16 lanes, and repeats that over all the rounds.
	Loop(body func(lane int))
	Return()
	// Load widens bytes.
	Load(dst V, array Array, index int)
	Store(src V, array Array, index int)
	Do(op Op, dst, a, b V)
}

// Signature is a kernel's type in Go.
func Signature(arrays []Array) string {
	signature := "func("
	for _, array := range arrays {
		signature += array.Name + [...]string{1: " *uint8, ", 2: " *int16, "}[array.Size]
	}
	return signature + "fields *int16, rounds int)"
}

// Emit writes all the kernels.
func Emit(m Machine) {
	for _, kernel := range []func(Machine){match, name, sum, cover} {
		kernel(m)
		m.Return()
	}
}

const x, y, z, total, best = V(0), V(1), V(2), V(3), V(4)

type slope struct{ limit, gain V }

func slopeAt(m Machine, field int) slope { return slope{m.Field(field), m.Field(field + 1)} }

func (s slope) apply(m Machine, v V) {
	m.Do(Min, v, v, s.limit)
	m.Do(Mul, v, v, s.gain)
}

func match(m Machine) {
	out, lightness, chroma, hue := Array{"match", 2, lanes}, Array{"lightness", 1, lanes}, Array{"chroma", 1, lanes}, Array{"hue", 1, lanes}
	m.Function("paletteMatch", out, lightness, chroma, hue)
	whole, darkest, lightest, light := m.Literal(one), m.Field(0), m.Field(1), slopeAt(m, 2)
	dullest, vividest, duller, vivider := m.Field(4), m.Field(5), slopeAt(m, 6), slopeAt(m, 8)
	center, hueWidth, hueChroma, turn := m.Field(10), m.Field(11), m.Field(12), slopeAt(m, 13)
	base, tail, core := m.Field(15), m.Field(16), m.Field(17)
	m.Loop(func(lane int) {
		m.Load(x, lightness, lane)
		m.Do(Less, y, darkest, x)
		m.Do(Less, x, x, lightest)
		m.Do(Max, x, x, y)
		light.apply(m, x)
		m.Do(Times, x, x, x)
		m.Do(Less, total, whole, x)

		m.Load(z, chroma, lane)
		m.Do(Less, x, dullest, z)
		duller.apply(m, x)
		m.Do(Less, y, z, vividest)
		vivider.apply(m, y)
		m.Do(Add, x, x, y)
		m.Do(Times, x, x, x)
		m.Do(Less, total, total, x)

		m.Load(x, hue, lane)
		m.Do(Turn, x, x, center)
		m.Do(Less, x, x, hueWidth)
		m.Do(Min, z, z, hueChroma)
		m.Do(Mul, x, x, z)
		turn.apply(m, x)
		m.Do(Times, x, x, x)
		m.Do(Less, x, total, x)
		m.Store(x, out, lane)
	})
	// The powers wait for one another. In a loop of their own, more rounds overlap.
	m.Loop(func(lane int) {
		m.Load(x, out, lane)
		m.Do(Times, x, x, x)
		m.Do(Times, y, x, tail)
		for range 3 {
			m.Do(Times, x, x, x)
		}
		m.Do(Times, x, x, core)
		m.Do(Add, y, y, base)
		m.Do(Add, x, x, y)
		m.Store(x, out, lane)
	})
}

func name(m Machine) {
	match, first, second := Array{"match", 2, lanes}, Array{"first", 1, lanes}, Array{"second", 1, lanes}
	m.Function("paletteName", match, first, second)
	key, whole, unit := m.Field(0), m.Literal(15), m.Literal(nibbleUnit)
	m.Loop(func(lane int) {
		for i, plane := range []Array{first, second} {
			m.Load(x+V(i), plane, lane)
			m.Do(Xor, x+V(i), x+V(i), key)
			m.Do(Less, x+V(i), whole, x+V(i))
		}
		m.Do(Add, x, x, y)
		m.Do(Mul, x, x, unit)
		m.Load(y, match, lane)
		m.Do(Times, x, x, y)
		m.Store(x, match, lane)
	})
}

func sum(m Machine) {
	mass, peak := Array{"mass", 2, lanes}, Array{"peak", 2, lanes}
	match, weights := Array{"match", 2, slots * lanes}, Array{"weights", 1, slots * lanes}
	m.Function("paletteSum", mass, peak, match, weights)
	cut, ramp, presence, backdrop, whole, unit := m.Field(0), slopeAt(m, 1), slopeAt(m, 3), m.Field(5), m.Field(6), m.Literal(weightUnit)
	m.Loop(func(lane int) {
		m.Do(Xor, total, total, total)
		m.Do(Xor, best, best, best)
		for slot := range slots {
			at := slot*lanes + lane
			m.Load(x, match, at)
			m.Load(y, weights, at)
			if slot == slots-1 {
				m.Do(And, x, x, backdrop)
				m.Do(And, y, y, whole)
				m.Do(Mul, z, y, unit)
				m.Do(Times, z, z, total)
				m.Do(Less, total, total, z)
			}
			m.Do(Mul, z, y, unit)
			presence.apply(m, y)
			m.Do(Min, y, y, x)
			m.Do(Max, best, best, y)
			m.Do(Less, x, x, cut)
			ramp.apply(m, x)
			m.Store(x, match, at)
			m.Do(Times, x, x, z)
			m.Do(Add, total, total, x)
		}
		m.Store(total, mass, lane)
		m.Store(best, peak, lane)
	})
}

func cover(m Machine) {
	inside, match, covers := Array{"inside", 2, lanes}, Array{"match", 2, slots * lanes}, Array{"covers", 1, slots * lanes}
	m.Function("paletteCover", inside, match, covers)
	mask, unit, want, scale := m.Field(0), m.Field(1), m.Field(2), m.Field(3)
	m.Loop(func(lane int) {
		m.Do(Xor, total, total, total)
		for slot := range slots {
			m.Load(x, covers, slot*lanes+lane)
			m.Do(And, x, x, mask)
			m.Do(Mul, x, x, unit)
			m.Load(y, match, slot*lanes+lane)
			m.Do(Times, x, x, y)
			m.Do(Add, total, total, x)
		}
		m.Do(Min, total, total, want)
		m.Do(Times, total, total, scale)
		m.Load(x, inside, lane)
		m.Do(Add, x, x, total)
		m.Store(x, inside, lane)
	})
}
