package simdgen

import "fmt"

// Label is a place in the code.
type Label string

// NewLabel returns a label that is yet to be placed.
func NewLabel() Label {
	kernel.labels++
	return Label(fmt.Sprint("label", kernel.labels))
}

// Place puts a label here.
func Place(label Label) { emit("%s:", label) }

// Goto jumps to a label.
func Goto(label Label) { emit("JMP %s", label) }

// Return leaves the kernel, and sets its result if it is given one. The result must have a name.
func Return(result ...any) {
	if len(result) > 0 {
		kernel.result.Set(result[0])
	}
	if last := kernel.code[len(kernel.code)-1]; last.text != "RET" {
		emit("RET")
	}
}

// Condition is the outcome of a comparison. It must be used before any more arithmetic is done.
type Condition struct{ holds, fails string }

// conditions holds the codes of each comparison and of its opposite. Both architectures
// spell them alike, but set the carry in opposite ways.
func conditions() map[string]Condition {
	below, notBelow := either("CS", "LO"), either("CC", "HS")
	return map[string]Condition{
		"==": {"EQ", "NE"}, "<": {below, notBelow}, "<=": {"LS", "HI"},
		"!=": {"NE", "EQ"}, ">=": {notBelow, below}, ">": {"HI", "LS"},
	}
}

// When compares two scalars as unsigned numbers. If a is U32, only 32 bits count.
func When(a any, comparison string, b any) Condition {
	x, y := scalar(a), scalarOperand(b)
	if x.lane == U32 {
		emit(either("CMPL %s, %s", "CMPW %[2]s, %[1]s"), x, y)
	} else {
		emit(either("CMPQ %s, %s", "CMP %[2]s, %[1]s"), x, y)
	}
	return conditions()[comparison]
}

// Not returns the opposite condition.
func (c Condition) Not() Condition { return Condition{c.fails, c.holds} }

// Goto jumps if the condition holds.
func (c Condition) Goto(label Label) { emit(either("J%s %s", "B%s %s"), c.holds, label) }

// Set changes a scalar variable if the condition holds, without a branch.
func (c Condition) Set(variable, to V) Condition {
	emit(either("CMOVQ%s %s, %s", "CSEL %s, %s, %s, %[3]s"), c.holds, to.inRegister(), variable)
	return c
}

// Do runs body if the condition holds.
func (c Condition) Do(body func()) {
	after := NewLabel()
	c.Not().Goto(after)
	body()
	Place(after)
}

// Aside is [Condition.Do] with the body placed out of the way, for the less likely case.
func (c Condition) Aside(body func()) {
	start, after := NewLabel(), NewLabel()
	c.Goto(start)
	Place(after)
	usual := kernel.code
	kernel.code = nil
	Place(start)
	body()
	Goto(after)
	kernel.rare = append(kernel.rare, kernel.code...)
	kernel.code = usual
}

// Repeat runs body, and again while the condition that it returns holds.
func Repeat(body func() Condition) {
	if kernel.constants == nil {
		kernel.constants = map[[16]byte]V{}
		kernel.loopStart = len(kernel.code)
		defer func() { kernel.constants = nil }()
	}
	start := NewLabel()
	Place(start)
	body().Goto(start)
}

// For runs body for i = 0, step, 2×step and so on, below end.
func For(end, step any, body func(i V)) {
	i := Copy(0)
	loop := func() {
		Repeat(func() Condition {
			body(i)
			i.Add(step)
			return When(i, "<", end)
		})
	}
	if _, isConstant := end.(int); isConstant {
		loop()
	} else {
		When(i, "<", end).Do(loop)
	}
}

// Each is [For] over a slice parameter, in a kernel that treats every element alike. The
// dispatch cuts each slice that body indexes with i to the same length, and leaves
// what is less than a step at their ends to the plain version.
func Each(slice P, step int, body func(i V)) {
	each(func(end any, step int, body func(V)) { For(end, step, body) }, slice, step, body)
}

func each(loop func(end any, step int, body func(i V)), slice P, step int, body func(i V)) {
	kernel.step = step
	if !kernel.isElementwise(slice.parameter) {
		kernel.elementwise = append(kernel.elementwise, slice.parameter)
	}
	loop(Copy(slice.Len()), step, func(i V) {
		kernel.index = i
		body(i)
	})
}

// EachBit runs body with the number of each set bit of a scalar, lowest first. It clears the scalar.
func EachBit(bits V, body func(bit V)) {
	When(bits, "!=", 0).Do(func() {
		Repeat(func() Condition {
			body(TrailingZeros(bits))
			bits.Set(And(Sub(bits, 1), bits))
			return When(bits, "!=", 0)
		})
	})
}
