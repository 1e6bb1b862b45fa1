package simdgen

import (
	"fmt"
	"go/types"
	"log"
	"math/bits"
	"slices"
)

// P points to an element of a slice or array, or to a field. It knows their Go type.
// An operation takes a P for the vector or the scalar that it points to.
type P struct {
	// The address is base + index×scale + offset. A scale of 0 means no index.
	base, index   V
	scale, offset int

	element types.Type
	// length is set for a slice, and parameter if that is one of the kernel's.
	length    func() V
	parameter string
}

// Global returns a variable of the package that the description lies in.
func Global(name string) P {
	return P{base: addressOf("·" + name + "(SB)"), element: lookUp(name).Type()}.open()
}

// Local returns scratch memory for some vectors.
func Local(lane Lane, vectors int) P {
	start := addressOf(stackSpace(32*vectors + 32))
	return P{base: And(Add(start, 31), -32)}.As(lane)
}

func addressOf(place string) V {
	v := newValue(U64, 0)
	emit(either("LEAQ %s, %s", "MOVD $%s, %s"), place, v)
	return v
}

// As reads the same memory as other numbers.
func (p P) As(lane Lane) P {
	name := map[byte]string{'u': "uint", 's': "int", 'f': "float"}[lane.kind]
	p.element = types.Universe.Lookup(fmt.Sprint(name, 8*lane.size)).Type()
	return p
}

// Len returns a slice's length.
func (p P) Len() V { return p.length() }

// At returns the element i places further. If that is an array, a slice or a
// pointer, it returns the first element of that.
func (p P) At(i any) P { return p.plus(i).open() }

func (p P) plus(i any) P {
	size := sizeOf(p.element)
	if n, ok := i.(int); ok {
		p.offset += n * size
		return p
	}
	if p.scale != 0 {
		p = p.Copy()
	}
	if i == kernel.index && p.parameter != "" && !kernel.isElementwise(p.parameter) {
		kernel.elementwise = append(kernel.elementwise, p.parameter)
	}
	p.index, p.scale = scalar(i), size
	if !slices.Contains([]int{1, 2, 4, 8}, size) {
		p.index, p.scale = Mul(p.index, size), 1
	}
	return p
}

// Field returns a field of a struct, opened as by [P.At].
func (p P) Field(name string) P {
	_, path, _ := types.LookupFieldOrMethod(p.element, true, owner(), name)
	if path == nil {
		log.Panicf("%s has no field %s", p.element, name)
	}
	for _, i := range path {
		fields := slices.Collect(p.element.Underlying().(*types.Struct).Fields())
		p.offset += int(sizes.Offsetsof(fields)[i])
		p.element = fields[i].Type()
	}
	return p.open()
}

func (p P) open() P {
	switch t := p.element.Underlying().(type) {
	case *types.Array:
		p.element = t.Elem()
	case *types.Pointer:
		return P{base: Read(p.As(U64)), element: t.Elem()}.open()
	case *types.Slice:
		length := func() V { return Read(p.As(U64).At(1)) }
		return P{base: Read(p.As(U64)), element: t.Elem(), length: length}
	}
	return p
}

// Address returns where p points, as a scalar.
func (p P) Address() V {
	if p.scale != 0 && !arm {
		return addressOf(p.place(0))
	}
	v := p.base.inRegister()
	if p.scale != 0 {
		sum := newValue(U64, 0)
		emit("ADD %s<<%d, %s, %s", p.index, bits.TrailingZeros(uint(p.scale)), v, sum)
		v = sum
	}
	if p.offset != 0 {
		return scalarOp(either("ADDQ", "ADD"), v, p.offset)
	}
	return v
}

// Copy returns a new pointer variable.
func (p P) Copy() P { return P{base: Copy(p.Address()), element: p.element, length: p.length} }

// Spill is [Spill] for a pointer variable.
func (p P) Spill() P { return P{base: Spill(p.Address()), element: p.element, length: p.length} }

// Hoist is [P.Copy] where an address cannot have both an index and an offset, as on arm64.
func (p P) Hoist() P { return either(func() P { return p }, p.Copy)() }

// Set changes a pointer variable, and so every P that was made of it.
func (p P) Set(to P) { p.base.Set(to.Address()) }

// Advance moves a pointer variable by n elements.
func (p P) Advance(n any) { p.Set(P{base: p.base, element: p.element}.plus(n)) }

// place returns p as the operand of an instruction that moves so many bytes.
func (p P) place(bytes int) string {
	base := p.base.inRegister()
	switch {
	case p.scale == 0:
		return fmt.Sprintf("%d(%s)", p.offset, base)
	case !arm:
		return fmt.Sprintf("%d(%s)(%s*%d)", p.offset, base, p.index, p.scale)
	case p.offset == 0 && p.scale == 1 && bytes <= 8:
		return fmt.Sprintf("(%s)(%s)", base, p.index)
	case p.offset == 0 && p.scale == bytes:
		return fmt.Sprintf("(%s)(%s<<%d)", base, p.index, bits.TrailingZeros(uint(bytes)))
	}
	return fmt.Sprintf("%d(%s)", p.offset, P{base: base, index: p.index, scale: p.scale}.Address())
}

func (p P) lane() Lane { return laneOf(p.element) }

func (p P) scalar() V { return V{lane: p.lane(), place: p.place(p.lane().size)} }

// vector returns the vector at p. Only AVX2 can leave it in memory.
func (p P) vector(halves int) V {
	if !arm {
		return V{lane: p.lane(), halves: halves, place: p.place(0)}
	}
	if halves == 1 {
		return LoadHalf(p, 16)
	}
	v := newValue(p.lane(), 2)
	emit("FLDPQ %s, (F@%d, F@%d)", p.place(32), v.registers[0], v.registers[1])
	return v
}

// Read returns the scalar at p, extended to 64 bits.
func Read(p P) V { return scalar(p) }

// ReadBigEndian returns the 8 bytes at p, or the 4 if it points to U32, with the first one highest.
func ReadBigEndian(p P) V {
	v := newValue(U64, 0)
	if p.lane() == U32 {
		emit(either("MOVBEL %s, %s", "MOVWU %s, %s; REVW %[2]s, %[2]s"), p.place(4), v)
	} else {
		emit(either("MOVBEQ %s, %s", "MOVD %s, %s; REV %[2]s, %[2]s"), p.place(8), v)
	}
	return v
}

// Load returns the vector at p.
func Load(p P) V { return p.vector(kernel.halves).inRegister() }

// LoadHalf returns half a vector, of the 4, 8 or 16 bytes at p and then zeros.
func LoadHalf(p P, bytes int) V {
	v := newValue(p.lane(), 1)
	suffix := either(map[int]string{4: "D", 8: "Q", 16: "DQU"}, map[int]string{4: "S", 8: "D", 16: "Q"})[bytes]
	emit(either("VMOV%s %s, X@%d", "FMOV%s %s, F@%d"), suffix, p.place(16), v.registers[0])
	return v
}

// Splat returns a scalar, or the number at a P, in every lane.
func Splat(x any) V {
	p, inMemory := x.(P)
	if arm && inMemory {
		v := newValue(p.lane(), 1)
		emit("VLD1R (%s), [V@%d.%s]", p.Address(), v.registers[0], v.lane.goShape())
		return bothHalves(v)
	}
	from := operand(x, V{})
	v := newValue(from.lane, kernel.halves)
	switch {
	case arm:
		emit("VDUP %s, V@%d.%s", from.inRegister(), v.registers[0], v.lane.goShape())
		return bothHalves(v)
	case from.place == "":
		emit("VMOVQ %s, %s", from, Low(v))
		from = Low(v)
	}
	emit("%s %s, %s", v.lane.broadcast(), from, v)
	v.isSplat = true
	return v
}

func (l Lane) broadcast() string {
	return []string{"VPBROADCASTB", "VPBROADCASTW", "VBROADCASTSS", "VBROADCASTSD"}[l.log()]
}

func (l Lane) goShape() string { return fmt.Sprint(l.letter("BHSD"), 16/l.size) }

// Store writes a vector or half of one, or else a scalar as the type that p points to.
func Store(p P, x any) {
	switch v, _ := x.(V); {
	case v.halves == 0:
		p.scalar().Set(x)
	case !arm:
		emit("VMOVDQU %s, %s", v.inRegister(), p.place(0))
	case v.halves == 1:
		emit("FMOVQ F@%d, %s", v.registers[0], p.place(16))
	default:
		emit("FSTPQ (F@%d, F@%d), %s", v.registers[0], v.registers[1], p.place(32))
	}
}

// StoreLane writes one lane of a vector's low half.
func StoreLane(p P, v V, lane int) {
	switch {
	case lane == 0 && v.lane.size >= 4:
		suffix := v.lane.letter(either("  DQ", "  SD"))
		emit(either("VMOV%s X@%d, %s", "FMOV%s F@%d, %s"), suffix, v.registers[0], p.place(16))
	case arm:
		Store(p.As(v.lane), Extract(v, lane))
	default:
		emit("VPEXTR%s $%d, %s, %s", v.lane.letter("BWDQ"), lane, Low(v), p.place(0))
	}
}

// LoadLane changes one lane of a half vector.
func LoadLane(v V, lane int, p P) {
	if arm {
		emit("VMOV %s, V@%d.%s[%d]", Read(p.As(v.lane)), v.registers[0], v.lane.letter("BHSD"), lane)
	} else {
		emit("VPINSR%s $%d, %s, %s, %[4]s", v.lane.letter("BWDQ"), lane, p.place(0), v)
	}
}

// PrefetchLine starts to bring the memory at p into the cache. It may lie anywhere.
func PrefetchLine(p P) {
	if arm {
		emit("PRFM (%s), PLDL1KEEP", p.Address())
	} else {
		emit("PREFETCHT0 %s", p.place(0))
	}
}
