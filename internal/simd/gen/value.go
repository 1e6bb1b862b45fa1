package simdgen

import (
	"encoding/binary"
	"fmt"
	"log"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"
)

// Lane is the type of the numbers in a vector.
type Lane struct {
	// kind is u, s or f, for unsigned, signed or floating-point.
	kind byte
	size int
}

// The lanes.
var (
	U8  = Lane{'u', 1}
	U16 = Lane{'u', 2}
	U32 = Lane{'u', 4}
	U64 = Lane{'u', 8}
	S8  = Lane{'s', 1}
	S16 = Lane{'s', 2}
	S32 = Lane{'s', 4}
	S64 = Lane{'s', 8}
	F32 = Lane{'f', 4}
	F64 = Lane{'f', 8}
)

func (l Lane) log() int { return bits.TrailingZeros(uint(l.size)) }

// letter returns the lane's own out of four letters, for sizes 1, 2, 4 and 8.
func (l Lane) letter(letters string) string { return letters[l.log():][:1] }

// V is a value: a vector of 32 bytes, half of one, or a scalar of 64 bits.
// A whole vector takes one register on AVX2, and two on NEON.
type V struct {
	lane Lane
	// halves is 0 for a scalar.
	halves    int
	registers [2]int
	// place is the address of a value that is not in a register.
	place string
	// isSplat is set if all lanes are equal.
	isSplat bool
}

func newValue(lane Lane, halves int) V {
	kernel.registers += 2
	return V{lane: lane, halves: halves, registers: [2]int{kernel.registers, kernel.registers + 1}}
}

// As reads the same bits as other lanes.
func (v V) As(lane Lane) V {
	v.lane = lane
	return v
}

// String is the value as an operand of a scalar or AVX2 instruction.
func (v V) String() string {
	if v.place != "" {
		return v.place
	}
	return fmt.Sprintf("%c@%d", "RXY Z"[v.halves], v.registers[0])
}

// inRegister loads a value that is in memory.
func (v V) inRegister() V {
	switch {
	case v.place == "":
		return v
	case v.halves > 0:
		loaded := newValue(v.lane, v.halves)
		emit("VMOVDQU %s, %s", v, loaded)
		return loaded
	}
	mnemonic := either("MOVQ", "MOVD")
	if v.lane.size < 8 && v.lane.kind == 's' {
		mnemonic = either("MOV"+v.lane.letter("BWL")+"QSX", "MOV"+v.lane.letter("BHW"))
	} else if v.lane.size < 8 {
		mnemonic = either("MOV"+v.lane.letter("BWL")+"QZX", "MOV"+v.lane.letter("BHW")+"U")
	}
	loaded := newValue(U64, 0)
	emit("%s %s, %s", mnemonic, v, loaded)
	return loaded
}

// operand turns a V, a P or a Go number into a value with the shape and lanes of another.
func operand(x any, like V) V {
	switch x := x.(type) {
	case V:
		if x.halves < like.halves {
			x = x.spread()
		}
		if x.halves < like.halves {
			log.Panicf("%s: an operand is narrower than the first", kernel.name)
		}
		if like.halves > 0 {
			x.lane, x.halves = like.lane, like.halves
		}
		return x
	case P:
		if like.halves == 0 {
			return x.scalar()
		}
		return x.vector(like.halves).As(like.lane)
	}
	if like.halves == 0 {
		return V{lane: U64, place: fmt.Sprintf("$%d", x)}
	}
	return operand(Pattern(like.lane, x), like)
}

// scalar returns a V, the number that a P points to, or an int, in a general register.
func scalar(x any) V { return operand(x, V{}).inRegister() }

// Copy returns a new variable with the value of a V or an int.
func Copy(x any) V {
	from, ok := x.(V)
	if !ok || from.place != "" {
		return operand(x, from).inRegister()
	}
	to := newValue(from.lane, from.halves)
	to.Set(from)
	return to
}

// Set changes a variable, and so every value that [V.As] or [Low] made of it.
func (v V) Set(x any) {
	from := operand(x, v).inRegister()
	if v.place != "" {
		emit("MOV%s %s, %s", v.lane.letter(either("BWLQ", "BHWD")), from, v)
		return
	}
	for half := range max(1, either(1, v.halves)) {
		to, source := v.registers[half], from.registers[half]
		text := fmt.Sprintf("%s %s, %s", either("MOVQ", "MOVD"), from, v)
		if v.halves > 0 {
			text = either("VMOVDQU"+text[len("MOVQ"):], fmt.Sprintf("VMOV V@%d.B16, V@%d.B16", source, to))
		}
		move := instruction{text, []string{fmt.Sprint(source)}, []string{fmt.Sprint(to)}, true}
		kernel.written[move.writes[0]] = true
		kernel.code = append(kernel.code, move)
	}
}

// Add adds to a variable.
func (v V) Add(x any) { v.Set(Add(v, x)) }

// Spill returns a variable that lives on the stack where registers are scarce, as on amd64.
// A spilled vector cannot be changed.
func Spill(v V) V {
	if arm {
		return v
	}
	spilled := V{lane: v.lane, halves: v.halves, place: stackSpace(max(8, 16*v.halves))}
	if v.halves > 0 {
		emit("VMOVDQU %s, %s", v, spilled)
	} else {
		spilled.Set(v)
	}
	return spilled
}

func stackSpace(bytes int) string {
	kernel.frameBytes += bytes
	return fmt.Sprintf("local-%d(SP)", kernel.frameBytes)
}

// Zero returns a new vector variable.
func Zero(lane Lane) V {
	return into(newValue(lane, kernel.halves), "VPXOR {0}, {0}, {0}", "eor {0b}, {0b}, {0b}")
}

// Zeros returns several of [Zero].
func Zeros(lane Lane, count int) (vectors []V) {
	for range count {
		vectors = append(vectors, Zero(lane))
	}
	return vectors
}

// Pattern returns a constant vector, in which the numbers repeat. They must divide 16 bytes.
func Pattern(lane Lane, numbers ...any) V {
	var pattern []byte
	for _, n := range numbers {
		x := reflect.ValueOf(n).Convert(reflect.TypeFor[float64]()).Float()
		word, isFloat := map[Lane]uint64{F32: uint64(math.Float32bits(float32(x))), F64: math.Float64bits(x)}[lane]
		if !isFloat {
			word = uint64(int64(x))
		}
		pattern = append(pattern, binary.LittleEndian.AppendUint64(nil, word)[:lane.size]...)
	}
	half := [16]byte(slices.Repeat(pattern, 16/len(pattern)))
	return either(memoryConstant, registerConstant)(half).As(lane)
}

// constantData is the read-only data of the AVX2 kernels, and constantNames its index.
var (
	constantData  strings.Builder
	constantNames = map[[16]byte]string{}
)

func memoryConstant(half [16]byte) V {
	if constantNames[half] == "" {
		name := fmt.Sprintf("constant%d<>", len(constantNames))
		constantNames[half] = name
		for at := 0; at < 64; at += 8 {
			word := binary.LittleEndian.Uint64(half[at%16:])
			fmt.Fprintf(&constantData, "\nDATA %s+%d(SB)/8, $0x%016x", name, at, word)
		}
		fmt.Fprintf(&constantData, "\nGLOBL %s(SB), RODATA|NOPTR, $64\n", name)
	}
	return V{halves: kernel.halves, place: constantNames[half] + "(SB)"}
}

func registerConstant(half [16]byte) V {
	v, loaded := kernel.constants[half]
	if loaded {
		return v
	}
	v = bothHalves(newValue(U8, 1))
	low, high := binary.LittleEndian.Uint64(half[:]), binary.LittleEndian.Uint64(half[8:])
	emit("VMOVQ $0x%016x, $0x%016x, V@%d", low, high, v.registers[0])
	if kernel.constants != nil {
		kernel.constants[half] = v
		last := len(kernel.code) - 1
		kernel.code = slices.Insert(kernel.code[:last], kernel.loopStart, kernel.code[last])
	}
	return v
}

// bothHalves lets one NEON register stand for both halves of a vector, which then cannot be changed.
func bothHalves(half V) V {
	return V{lane: half.lane, halves: 2, registers: [2]int{half.registers[0], half.registers[0]}}
}
