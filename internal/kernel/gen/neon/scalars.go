package neon

import (
	"fmt"
	"log"

	"github.com/mmcloughlin/avo/gotypes"
)

// R is a general register. Each is handed out once in a function.
type R string

// General returns an unused register, after the instruction that sets it, less its last operand.
func General(instruction string, args ...any) R {
	// The platform owns R18, and Go those from R27 on.
	if current.generals == 18 {
		current.generals++
	}
	if current.generals > 26 {
		log.Fatalf("%s: no general register is free", current.name)
	}
	r := R(fmt.Sprint("R", current.generals))
	current.generals++
	Emit("%s, %s", fmt.Sprintf(instruction, args...), r)
	return r
}

func parameter(name string) gotypes.Component { return current.signature.Params().Lookup(name) }

func address(c gotypes.Component) string {
	resolved, err := c.Resolve()
	must(err)
	return resolved.Addr.Asm()
}

// Param loads an integer or pointer parameter.
func Param(name string) R { return General("MOVD %s", address(parameter(name))) }

// Base loads the address of a slice parameter.
func Base(name string) R { return General("MOVD %s", address(parameter(name).Base())) }

// Len loads the length of a slice parameter.
func Len(name string) R { return General("MOVD %s", address(parameter(name).Len())) }

// Local returns the address of the function's one area of scratch memory.
func Local(bytes int) R {
	current.frame = bytes
	return General("MOVD $scratch-%d(SP)", bytes)
}

// Loop runs body, and again while some of count is left after taking step from it.
func Loop(label string, count R, step int, body func()) {
	Emit("%s:", label)
	body()
	Emit("SUBS $%d, %s \n BGT %s", step, count, label)
}

// Repeat runs body a fixed number of times.
func Repeat(label string, times int, body func()) { Loop(label, General("MOVD $%d", times), 1, body) }

// Each ends a function with a loop over a slice parameter, whose length is a multiple of step.
func Each(slice string, step int, body func()) {
	count := Len(slice)
	Emit("CBZ %s, done", count)
	Loop("each", count, step, body)
	Emit("done: \n RET")
}
