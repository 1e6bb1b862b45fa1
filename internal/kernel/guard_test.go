//go:build unix

package kernel

import (
	"math"
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fence hands out slices that touch an unreadable page, before or after them.
type fence struct {
	*testing.T
	before bool
}

// fenced returns n zeros.
func fenced[T any](f fence, n int) []T {
	page, size := os.Getpagesize(), n*int(unsafe.Sizeof(*new(T)))
	end := (size/page + 2) * page
	memory, err := unix.Mmap(-1, 0, end+page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[page:end], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		f.Fatal(err)
	}
	start := end - size
	if f.before {
		start = page
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[start])), n)
}

func (f fence) floats(n int) []float32 { return fenced[float32](f, n) }

// bytes are labels below 16, of which no window has a majority.
func (f fence) bytes(n int) []uint8 {
	labels := fenced[uint8](f, n)
	for i := range labels {
		labels[i] = uint8(i % 16)
	}
	return labels
}

// faults reports whether use touches a fence. Any other panic goes on.
func faults(use func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if _, faulted = cause.(interface{ Addr() uintptr }); !faulted && cause != nil {
			panic(cause)
		}
	}()
	use()
	return false
}

func TestAFenceStopsAnOverrun(t *testing.T) {
	f := fence{T: t}
	dst, row := f.floats(16), f.floats(15)
	if !faults(func() { Roots(dst, unsafe.Slice(&row[0], 16)) }) {
		t.Error("a read past the end went unnoticed")
	}
}

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	for name, use := range fencedKernels {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 64, 100} {
				for _, before := range []bool{false, true} {
					if faults(func() { use(fence{t, before}, n) }) {
						t.Errorf("size %d leaves a slice (fence before: %v)", n, before)
					}
				}
			}
		})
	}
}

var fencedKernels = map[string]func(f fence, n int){
	"area": func(f fence, n int) {
		AddSamples(f.floats(n), f.bytes(n), 1)
		AddPremultiplied(f.floats(4*n), f.bytes(4*n), 1)
		MixSamples(f.bytes(n), f.floats(n), f.floats(n), f.floats(n), (*[4]float32)(f.floats(4)))
		var filter RowFilter
		filter.Reset(n, n%13)
		filter.Set(n-1, 5, nil)
		filter.weights = f.floats(len(filter.weights))
		filter.Apply(f.floats(filter.Outputs()), f.floats(filter.Inputs()))
	},
	"idct": func(f fence, n int) {
		for size := 1; size <= 8; size *= 2 {
			var l BlockLayout
			l.Reset(size, n)
			l.InverseDCT(f.bytes(l.Len()), fenced[int16](f, l.Len()), (*[64]float32)(f.floats(64)))
		}
	},
	"colors": func(f fence, n int) {
		x, y, z := f.floats(n), f.floats(n), f.floats(n)
		OKLab(x, y, z, f.bytes(n), f.bytes(n), f.bytes(n))
		HSV(x, y, z, f.bytes(n), f.bytes(n), f.bytes(n))
		HSVBins(fenced[uint16](f, n), x, y, z, 16, 4, 4)
		SumPowers([3][]float32{x, y, z}, nil, [3]float64{})
	},
	"label": func(f fence, n int) {
		for _, count := range []int{16, 64} {
			VectorMedians(f.bytes(n), f.bytes(n+2), f.bytes(n+2), f.bytes(n+2), &fenced[LabelDistances](f, 1)[0], count)
		}
		NearestCenters(f.bytes(n), fenced[Point](f, n), fenced[Point](f, 1+n%64))
	},
	"planes": func(f fence, n int) {
		n *= FloatLanes
		dst, a, b := f.floats(n), f.floats(n), f.floats(n)
		Multiply(dst, a, b)
		Mix(dst, a, b, 1, 1)
		Roots(dst, a)
		Halve(dst, f.floats(2*n), f.floats(2*n))
		Tent(dst, a, b, &fenced[[2][3]float32](f, 1)[0])
	},
	"texture": func(f fence, n int) {
		s := Strip{Width: n * FloatLanes, Stride: n*FloatLanes + 2, Rows: 1 + n%4}
		s.Pixels = f.floats((s.Rows + 2) * s.Stride)
		s.Edges(f.floats(4*s.Width), 1)
		s.Lines(f.floats(4*s.Width), 1)
		s.Spots(f.floats(2*s.Width), 1)
	},
	"matrix": func(f fence, n int) {
		length := n * FloatLanes
		Dots(f.floats(3*4), f.floats(3*length), f.floats(4*length), length)
		Gram(f.floats(DotRows*DotRows), f.floats(DotRows*length), length)
		fenced[Square](f, 1)[0].AddOuter((*[Order]float32)(f.floats(Order)), 1)
		AddRows((*[RowWidth]float32)(f.floats(RowWidth)), f.bytes(n*RowWidth), f.floats(n))
	},
	"unfilter": func(f fence, n int) {
		for filter := FilterSub; filter <= FilterPaeth; filter++ {
			for step := 1; step <= 8; step++ {
				Unfilter(filter, f.bytes(n*step), f.bytes(n*step), f.bytes(n*step), step)
			}
		}
	},
	"huffman": func(f fence, n int) {
		r, walker := randomScan(f.T, byte(n), 200), new(BlockWalker)
		data := fenced[byte](f, len(r.Data))
		copy(data, r.Data)
		r.Data, r.Coefficients = data, fenced[int16](f, len(r.Coefficients))
		walker.Reset(r.Slots)
		walker.Walk(data, []BitSpan{{0, r.End}, {r.End, r.End}})
		r.Read(200, nil)
	},
	"vectors": func(f fence, n int) {
		DifferenceNorms(f.bytes(2*n), fenced[uint16](f, n), fenced[uint16](f, n))
		SquaredDistance(f.bytes(n), f.bytes(n))
		DotWindows(fenced[int32](f, n), fenced[int16](f, n*WindowStep), fenced[uint32](f, n), fenced[int16](f, n*WindowStep))
		PackCells(f.bytes(16*n), fenced[CellGroup](f, n))
	},
	"lookup": func(f fence, n int) {
		var l Lookups
		for range 1 + n%MaxColumns {
			l.Append(f.bytes(BlockSize), new([16]uint16))
		}
		l.Add(fenced[Block](f, 1), fenced[uint32](f, 1), 0)
		l.Max(fenced[Block](f, 1), fenced[uint32](f, 1), 0)
	},
	"signature": func(f fence, n int) {
		losses, sums, plane := fenced[Losses](f, n), fenced[int16](f, n*SignatureLanes), f.bytes(n*SignatureLanes)
		LeastLosses(losses, fenced[Losses](f, 3), f.bytes(n*EntryBytes), f.bytes(3*EntryBytes), 1)
		LossesWithin(losses, fenced[int16](f, n), 0)
		BestMatches(fenced[[MatchLanes]float32](f, 1+n%3), fenced[EntryGroup](f, 1+n%3), fenced[Entry](f, n))
		AddOverlaps(sums, [][]uint8{plane, plane}, 1, 1)
		AddPlacedOverlaps(sums, Placed{Roots: plane, X: plane, Y: plane, Spread: plane}, 1, 1, 0, 0, 0)
		FirstAtLeast(sums, math.MaxInt16)
	},
}
