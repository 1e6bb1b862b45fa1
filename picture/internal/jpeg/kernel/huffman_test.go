package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomHuffman returns a code that may be incomplete, with codes and values of all lengths.
func randomHuffman(t *testing.T, random *rand.Rand) *Huffman {
	definition, free := make([]byte, 16), 1
	for length := range 16 {
		free *= 2
		count := random.IntN(min(free-1, 15) + 1)
		definition[length], free = byte(count), free-count
		for range count {
			definition = append(definition, byte(random.IntN(1+length)<<4|random.IntN(2+length)&15))
		}
	}
	code := new(Huffman)
	if !code.Define(string(definition)) {
		t.Fatalf("%x is refused", definition)
	}
	return code
}

// randomScan reads noise, since any bits decode to something.
func randomScan(t *testing.T, seed byte, mcus int) *BlockReader {
	source := rand.NewChaCha8([32]byte{seed})
	random := rand.New(source)
	bytes := 1 + random.IntN(20000)
	r := &BlockReader{Data: make([]byte, bytes+HuffmanPadding), End: 8 * bytes, DCScale: 1 << random.IntN(3)}
	_, _ = source.Read(r.Data)
	for range 1 + random.IntN(4) {
		slot := BlockSlot{
			DC: randomHuffman(t, random), Layout: new(BlockLayout), Predictor: new(int32), Step: 1 + random.IntN(2),
		}
		if seed%5 != 0 {
			slot.AC = randomHuffman(t, random)
		}
		slot.Layout.Reset(1<<random.IntN(4), mcus*slot.Step)
		for i := range slot.Step {
			slot.At = len(r.Coefficients) + i
			r.Slots = append(r.Slots, slot)
		}
		r.Coefficients = append(r.Coefficients, make([]int16, slot.Layout.Len())...)
	}
	return r
}

// readBySymbols is the procedure of T.81, F.2.2. It returns where each block starts, and the whole MCUs.
func readBySymbols(r *BlockReader, mcus int) (starts []int, whole int) {
	next := func(code *Huffman) (run, size int, value int16) {
		length, run, size := code.Symbol(BitWindow(r.Data, r.Pos))
		bits := int(BitWindow(r.Data, r.Pos+length) >> (64 - size))
		r.Pos += length + size
		if size > 0 && bits < 1<<(size-1) {
			bits += 1 - 1<<size
		}
		return run, size, int16(bits)
	}
	for mcu := range mcus {
		for _, slot := range r.Slots {
			starts = append(starts, r.Pos)
			block := r.Coefficients[slot.At+mcu*slot.Step:]
			_, _, difference := next(slot.DC)
			*slot.Predictor += int32(difference) * r.DCScale
			block[0] = int16(*slot.Predictor)
			for k := 1; k < 64 && slot.AC != nil; k++ {
				run, size, value := next(slot.AC)
				if size == 0 && run != 15 {
					break
				}
				k += run
				if slot.Layout.Offset(k) != 0 {
					block[slot.Layout.Offset(k)] = value
				}
			}
			if r.Pos > r.End {
				return starts, mcu
			}
		}
	}
	return starts, mcus
}

func TestBlockKernelsEqualTheStandard(t *testing.T) {
	const mcus = 200
	walker := new(BlockWalker)
	for seed := range byte(60) {
		want := randomScan(t, seed, mcus)
		starts, whole := readBySymbols(want, mcus)

		walker.Reset(want.Slots)
		marks := walker.Walk(want.Data, []BitSpan{{0, want.End}, {want.End / 2, want.End}})[0]
		for i, start := range starts[:min(len(starts), len(marks))] {
			if marks[i].Pos() != start {
				t.Fatalf("seed %d: block %d is marked at %d, want %d", seed, i, marks[i].Pos(), start)
			}
		}
		if len(marks) < len(starts)-1 {
			t.Fatalf("seed %d: %d of %d blocks are marked", seed, len(marks), len(starts))
		}

		for name, read := range map[string]func(*BlockReader) int{
			"fast":         func(r *BlockReader) int { return r.Read(mcus, nil) },
			"plain":        func(r *BlockReader) int { r.check(mcus); return readBlocksPlain(r, mcus, nil) },
			"fast marked":  func(r *BlockReader) int { return r.Read(whole, marks) },
			"plain marked": func(r *BlockReader) int { r.check(mcus); return readBlocksPlain(r, whole, marks) },
		} {
			got := randomScan(t, seed, mcus)
			if count := read(got); count != whole {
				t.Fatalf("seed %d, %s: %d MCUs, want %d", seed, name, count, whole)
			}
			for _, slot := range want.Slots {
				for line := 0; line < slot.Layout.Len(); line += slot.Layout.stride {
					for at := slot.At + line; at < slot.At+line+whole*slot.Step; at += slot.Step {
						if got.Coefficients[at] != want.Coefficients[at] {
							t.Fatalf("seed %d, %s: coefficient %d is %d, want %d", seed, name, at,
								got.Coefficients[at], want.Coefficients[at])
						}
					}
				}
			}
		}
	}
}

func TestWalkerEqualsPlain(t *testing.T) {
	fast, plain := new(BlockWalker), new(BlockWalker)
	for seed := range byte(20) {
		r := randomScan(t, seed, 1)
		fast.Reset(r.Slots)
		for i := range fast.lanes {
			fast.lanes[i] = fast.newLane(i, r.End*i/WalkLanes)
		}
		*plain = *fast
		walk(fast, r.Data, walkRun)
		walkPlain(plain, r.Data, walkRun)
		if fast.lanes != plain.lanes || !slices.Equal(fast.marks[:], plain.marks[:]) {
			t.Errorf("seed %d: the walks differ", seed)
		}
	}
}

// The shortest blocks fill the marks, and the longest symbols reach farthest into the padding.
func TestWalkerStaysInBounds(t *testing.T) {
	walker := new(BlockWalker)
	for _, definition := range []string{"\x01" + string(make([]byte, 16)), string(make([]byte, 15)) + "\x01\x0f"} {
		code := new(Huffman)
		code.Define(definition)
		walker.Reset([]BlockSlot{{DC: code}})
		const end = 8 * 2 * WalkBytes
		for lane, marks := range walker.Walk(make([]byte, end/8+HuffmanPadding), []BitSpan{{0, end}, {end, end}}) {
			if len(marks) >= laneMarks || lane < 2 && marks[len(marks)-1].Pos() > end+walkRunBits {
				t.Errorf("%x: lane %d has %d marks", definition, lane, len(marks))
			}
		}
	}
}

func TestHuffmanRefusesWhatIsNoCode(t *testing.T) {
	zeros := string(make([]byte, 15))
	for name, definition := range map[string]string{
		"empty": "", "three codes of one bit": "\x03" + zeros + "abc", "too few symbols": "\x02" + zeros + "a",
	} {
		if new(Huffman).Define(definition) {
			t.Errorf("%s is accepted", name)
		}
	}
}
