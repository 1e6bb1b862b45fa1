package simdgen

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Go's assembler lacks most of NEON's arithmetic. So a line in lower case is an
// instruction as Arm's manual writes it, and is encoded here.

// form says how an instruction encodes the size of its lanes.
type form int

const (
	integer form = iota
	narrowing
	float
	leftShift
	rightShift
)

// opcodes have zeros for the registers, the lane size and the vector's length.
var opcodes = map[form]map[string]uint32{
	integer: {
		"add": 0x0e208400, "sub": 0x2e208400, "mul": 0x0e209c00, "addp": 0x0e20bc00, "abs": 0x0e20b800,
		"uqadd": 0x2e200c00, "uqsub": 0x2e202c00, "sqadd": 0x0e200c00, "sqsub": 0x0e202c00,
		"umax": 0x2e206400, "umin": 0x2e206c00, "smax": 0x0e206400, "smin": 0x0e206c00,
		"urhadd": 0x2e201400, "sqrdmulh": 0x2e20b400, "cmgt": 0x0e203400, "cmeq": 0x2e208c00,
		"zip1": 0x0e003800, "zip2": 0x0e007800, "uzp1": 0x0e001800, "uzp2": 0x0e005800,
		"and": 0x0e201c00, "orr": 0x0ea01c00, "eor": 0x2e201c00, "bsl": 0x2e601c00, "tbl": 0x0e000000,
		"umull": 0x2e20c000, "smull": 0x0e20c000, "uaddlp": 0x2e202800, "sshl": 0x0e204400,
	},
	narrowing: {"sqxtn": 0x0e214800, "sqxtun": 0x2e212800},
	float: {
		"fadd": 0x0e20d400, "fsub": 0x0ea0d400, "fmul": 0x2e20dc00, "fdiv": 0x2e20fc00, "fmla": 0x0e20cc00,
		"fmax": 0x0e20f400, "fmin": 0x0ea0f400, "faddp": 0x2e20d400, "fsqrt": 0x2ea1f800,
		"scvtf": 0x0e21d800, "fcvtzs": 0x0ea1b800, "fcvtns": 0x0e21a800, "fcvtl": 0x0e617800,
	},
	leftShift:  {"shl": 0x0f005400, "ushll": 0x2f00a400, "sshll": 0x0f00a400},
	rightShift: {"ushr": 0x2f000400, "sshr": 0x0f000400},
}

// shapes are indexed by twice the lane size's logarithm, plus 1 for a whole register.
var shapes = []string{"8b", "16b", "4h", "8h", "2s", "4s", "1d", "2d"}

var neonRegister = regexp.MustCompile(`v(\d+)\.(\w+)`)

// encode returns an instruction's word. It trusts the operands to suit the instruction.
func encode(line string) (uint32, error) {
	mnemonic, _, _ := strings.Cut(line, " ")
	for form, words := range opcodes {
		word, known := words[mnemonic]
		if !known {
			// The shape alone tells an instruction on the upper half from its twin.
			word, known = words[strings.TrimSuffix(mnemonic, "2")]
		}
		if !known {
			continue
		}
		var shape uint32
		for i, operand := range neonRegister.FindAllStringSubmatch(line, 3) {
			word |= number(operand[1]) << [...]int{0, 5, 16}[i]
			if i == 0 || form != narrowing {
				shape = uint32(slices.Index(shapes, operand[2]))
			}
		}
		_, immediate, _ := strings.Cut(line, "#")
		log, shift := shape>>1, number(immediate)
		size := [...]uint32{
			integer: log << 22, narrowing: log << 22, float: (log - 2) << 22,
			leftShift: (8<<log + shift) << 16, rightShift: (16<<log - shift) << 16,
		}
		return word | shape&1<<30 | size[form], nil
	}
	return 0, fmt.Errorf("%q: add its opcode to encode.go", line)
}

// number reads digits, of which there may be none.
func number(digits string) uint32 {
	n, _ := strconv.ParseUint(digits, 10, 32)
	return uint32(n)
}
