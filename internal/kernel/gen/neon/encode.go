package neon

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A family is instructions that take the same operands.
type family struct {
	// examples are operands for the test. The second, where they differ, is for
	// the form that ends in 2.
	examples [2]string
	// sizedByResult takes the lane size from the first operand, not the last.
	sizedByResult bool
	// size returns the bits that say the lane size, which is 8<<log bits.
	size func(log, shift uint32) uint32
	// opcodes have zeros for the registers, the size and the vector's length.
	opcodes map[string]uint32
}

func integer(log, _ uint32) uint32     { return log << 22 }
func float(log, _ uint32) uint32       { return (log - 2) << 22 }
func leftBy(log, shift uint32) uint32  { return (8<<log + shift) << 16 }
func rightBy(log, shift uint32) uint32 { return (16<<log - shift) << 16 }

var families = []family{
	{[2]string{"v1.8h, v18.8h, v31.8h"}, false, integer, map[string]uint32{
		"add": 0x0e208400, "sub": 0x2e208400, "mul": 0x0e209c00, "mla": 0x0e209400, "addp": 0x0e20bc00,
		"uqadd": 0x2e200c00, "uqsub": 0x2e202c00, "sqadd": 0x0e200c00, "sqsub": 0x0e202c00,
		"umax": 0x2e206400, "umin": 0x2e206c00, "smax": 0x0e206400, "smin": 0x0e206c00,
		"uabd": 0x2e207400, "sabd": 0x0e207400, "urhadd": 0x2e201400, "sqdmulh": 0x0e20b400, "sqrdmulh": 0x2e20b400,
		"cmhi": 0x2e203400, "cmhs": 0x2e203c00, "cmgt": 0x0e203400, "cmge": 0x0e203c00, "cmeq": 0x2e208c00, "cmtst": 0x0e208c00,
		"zip1": 0x0e003800, "zip2": 0x0e007800, "uzp1": 0x0e001800, "uzp2": 0x0e005800, "trn1": 0x0e002800, "trn2": 0x0e006800,
	}},
	{[2]string{"v1.16b, v18.16b, v31.16b"}, false, integer, map[string]uint32{
		"and": 0x0e201c00, "bic": 0x0e601c00, "orr": 0x0ea01c00, "eor": 0x2e201c00, "bsl": 0x2e601c00, "bit": 0x2ea01c00,
	}},
	{[2]string{"v1.16b, {v18.16b}, v31.16b"}, false, integer, map[string]uint32{"tbl": 0x0e000000}},
	{[2]string{"v1.4s, v18.4h, v31.4h", "v1.8h, v18.16b, v31.16b"}, false, integer, map[string]uint32{
		"uaddl": 0x2e200000, "usubl": 0x2e202000, "uabdl": 0x2e207000, "uabal": 0x2e205000,
		"umull": 0x2e20c000, "umlal": 0x2e208000, "smull": 0x0e20c000, "smlal": 0x0e208000,
	}},
	{[2]string{"v1.2d, v18.2d, v31.2s", "v1.8h, v18.8h, v31.16b"}, false, integer, map[string]uint32{"uaddw": 0x2e201000}},
	{[2]string{"v1.8h, v18.8h"}, false, integer, map[string]uint32{"abs": 0x0e20b800}},
	{[2]string{"v1.4s, v18.8h"}, false, integer, map[string]uint32{"uaddlp": 0x2e202800, "uadalp": 0x2e206800}},
	{[2]string{"h1, v18.8h"}, false, integer, map[string]uint32{"addv": 0x0e31b800, "umaxv": 0x2e30a800, "uminv": 0x2e31a800}},
	{[2]string{"d1, v18.4s"}, false, integer, map[string]uint32{"uaddlv": 0x2e303800}},
	{[2]string{"v1.8b, v18.8h", "v1.8h, v18.4s"}, true, integer, map[string]uint32{"xtn": 0x0e212800, "uqxtn": 0x2e214800, "sqxtn": 0x0e214800, "sqxtun": 0x2e212800}},
	{[2]string{"v1.2d, v18.2s", "v1.2d, v18.4s"}, false, float, map[string]uint32{"fcvtl": 0x0e617800}},
	{[2]string{"v1.4s, v18.4s, #5"}, false, leftBy, map[string]uint32{"shl": 0x0f005400}},
	{[2]string{"v1.4s, v18.4h, #0", "v1.8h, v18.16b, #4"}, false, leftBy, map[string]uint32{"ushll": 0x2f00a400, "sshll": 0x0f00a400}},
	{[2]string{"v1.16b, v18.16b, #3"}, true, rightBy, map[string]uint32{"ushr": 0x2f000400, "sshr": 0x0f000400}},
	{[2]string{"v1.4h, v18.4s, #16", "v1.16b, v18.8h, #4"}, true, rightBy, map[string]uint32{"shrn": 0x0f008400, "uqshrn": 0x2f009400}},
	{[2]string{"v1.4s, v18.4s, v31.4s"}, false, float, map[string]uint32{
		"fadd": 0x0e20d400, "fsub": 0x0ea0d400, "fmul": 0x2e20dc00, "fdiv": 0x2e20fc00, "fmla": 0x0e20cc00, "fmls": 0x0ea0cc00,
		"fmax": 0x0e20f400, "fmin": 0x0ea0f400, "fabd": 0x2ea0d400, "faddp": 0x2e20d400, "fcmge": 0x2e20e400, "fcmgt": 0x2ea0e400,
	}},
	{[2]string{"v1.2d, v18.2d"}, false, float, map[string]uint32{
		"fsqrt": 0x2ea1f800, "frecpe": 0x0ea1d800, "frsqrte": 0x2ea1d800, "ucvtf": 0x2e21d800, "scvtf": 0x0e21d800, "fcvtzs": 0x0ea1b800,
		"fcvtns": 0x0e21a800, "fabs": 0x0ea0f800,
	}},
}

var (
	instruction = regexp.MustCompile(`^(\w+) ([^#]*?)(?:, #(\d+))?$`)
	register    = regexp.MustCompile(`^\{?(?:v(\d+)\.(16b|8b|8h|4h|4s|2s|2d)|[bhsd](\d+))\}?$`)
)

// encode returns an instruction's word. It trusts the operands to suit the instruction.
func encode(line string) (uint32, error) {
	parts := instruction.FindStringSubmatch(line)
	if parts == nil {
		return 0, fmt.Errorf("%q is not an instruction", line)
	}
	f, word, known := lookUp(parts[1])
	if !known {
		return 0, fmt.Errorf("%q: add the opcode to the table of families", line)
	}
	var shapes []string
	for i, operand := range strings.Split(parts[2], ", ") {
		fields := register.FindStringSubmatch(operand)
		if fields == nil || i > 2 || number(fields[1]+fields[3]) > 31 {
			return 0, fmt.Errorf("%q: cannot encode the operand %q", line, operand)
		}
		word |= number(fields[1]+fields[3]) << [...]int{0, 5, 16}[i]
		shapes = append(shapes, fields[2])
	}
	shape := shapes[len(shapes)-1]
	if f.sizedByResult {
		shape = shapes[0]
	}
	// An index is twice the lane size's logarithm, plus 1 for a whole vector.
	index := slices.Index([]string{"8b", "16b", "4h", "8h", "2s", "4s", "1d", "2d"}, shape)
	if index < 0 {
		return 0, fmt.Errorf("%q lacks a vector", line)
	}
	return word | uint32(index&1)<<30 | f.size(uint32(index>>1), number(parts[3])), nil
}

func lookUp(mnemonic string) (family, uint32, bool) {
	for _, f := range families {
		name := mnemonic
		if f.examples[1] != "" {
			name = strings.TrimSuffix(name, "2")
		}
		if opcode, known := f.opcodes[name]; known {
			return f, opcode, true
		}
	}
	return family{}, 0, false
}

// number reads digits, of which there may be none.
func number(digits string) uint32 {
	n, _ := strconv.ParseUint(digits, 10, 32)
	return uint32(n)
}
