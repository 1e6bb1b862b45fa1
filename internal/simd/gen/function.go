package simdgen

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// arm says which architecture is being written. The description runs once for each.
	arm bool
	// kernel is the function that is being written.
	kernel *function
)

// function is the assembly of one kernel, for one architecture.
type function struct {
	// stem is the name in lower case, to which Plain or Vector is added.
	name, stem string
	signature  *types.Signature
	result     V

	// rare holds the code that is placed after the return, out of the way.
	code, rare                []instruction
	registers, labels         int
	written                   map[string]bool
	argumentBytes, frameBytes int

	// halves is the size of a whole register: 2, or 4 in the AVX-512 part of [Widest].
	halves int

	// NEON keeps constants in registers, which are loaded at loopStart, before the outermost loop.
	constants map[[16]byte]V
	loopStart int

	// These record a call of [Each]: its index and step, and the slices that it runs along.
	index       V
	step        int
	elementwise []string
}

func newFunction(name string) *function {
	stem := strings.ToLower(name[:1]) + name[1:]
	signature := lookUp(stem + "Plain").Type().(*types.Signature)
	return &function{name: name, stem: stem, signature: signature, written: set{}, halves: 2}
}

func (f *function) isElementwise(parameter string) bool {
	return slices.Contains(f.elementwise, parameter)
}

// instruction is a line of assembly, in which the registers are still virtual.
type instruction struct {
	text          string
	reads, writes []string
	// isMove marks a copy between registers, which is dropped if they end up the same.
	isMove bool
}

// virtualRegister matches a letter that says how the register is spelled, and its number.
var virtualRegister = regexp.MustCompile(`([RXYZVFv])@(\d+)`)

// emit adds instructions, which semicolons separate. A register's first mention must set it.
func emit(format string, args ...any) {
	for text := range strings.SplitSeq(fmt.Sprintf(format, args...), "; ") {
		line := instruction{text: text}
		for _, match := range virtualRegister.FindAllStringSubmatch(text, -1) {
			if kernel.written[match[2]] {
				line.reads = append(line.reads, match[2])
			} else {
				line.writes = append(line.writes, match[2])
			}
		}
		for _, register := range line.writes {
			kernel.written[register] = true
		}
		kernel.code = append(kernel.code, line)
	}
}

// either returns the choice for the architecture that is being written.
func either[T any](forAMD64, forARM64 T) T {
	if arm {
		return forARM64
	}
	return forAMD64
}

// assembly returns the finished function.
func (f *function) assembly() string {
	lines := must(allocate(slices.Concat(f.code, f.rare)))
	all := strings.Join(lines, "\n")
	if strings.Contains(all, "BP") {
		f.frameBytes += 8 // The assembler saves BP only in a function that has a frame.
	}
	flags := "0"
	if f.frameBytes <= 256 {
		flags = "NOSPLIT"
	}
	text := fmt.Sprintf("\nTEXT ·%sVector(SB), %s, $%d-%d\n", f.stem, flags, f.frameBytes, f.argumentBytes)
	usesYMM := !arm && regexp.MustCompile(`\b[YZ]\d`).MatchString(all)
	for _, line := range lines {
		switch {
		case strings.HasSuffix(line, ":"):
			text += "\n" + line + "\n"
		case unicode.IsLower(rune(line[0])):
			text += fmt.Sprintf("\tWORD $0x%08x // %s\n", must(encode(line)), line)
		case line == "RET" && usesYMM:
			text += "\tVZEROUPPER\n\tRET\n"
		default:
			text += "\t" + respell(line) + "\n"
		}
	}
	return text
}
