//go:build unix

package kernel

import (
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
)

func TestKernelsStayWithinTheirSlices(t *testing.T) {
	fence.Run(t, func(f fence.Fence, n int) {
		blocks := fence.Make[int32](f, n)
		for i := range blocks {
			blocks[i] = int32(5 + i)
		}
		plane := f.Bytes(n*PlaneBytes + Lanes)
		matches, counted := fence.Make[Matches](f, n), fence.Make[Matches](f, n)
		fetch := &Fetch{Base: plane, Size: PlaneBytes, Blocks: fence.Make[int32](f, 8)}
		FetchAll(fetch)
		Match(matches, blocks, f.Bytes(n*ColorBytes+Lanes), &ColorBox{}, PaletteSlots, fetch)
		Name(matches, blocks, plane, plane, 1, fetch)
		Raise(matches, counted)
		Sum(f.Bytes(n*Lanes), f.Bytes(n*Lanes), counted, matches, blocks, plane, &Tally{}, fetch)
		lastOfBand := f.Bytes(n * BandBytes)[2*CellBytes:]
		place := &Place{Cells: []PlaceCell{{Covers: lastOfBand}}}
		Cover(f.Bytes(n*Lanes), counted, blocks, place, fetch)

		Charge(f.Floats(n), []Factor{{(*[256]float32)(f.Floats(256)), f.Bytes(n)}}, 1, 1)
		Keep(blocks, f.Floats(n*Lanes), 1)
		AddRamp(fence.Make[uint16](f, n), f.Bytes(n), &Ramp{})
		Buckets(f.Bytes(n), fence.Make[uint16](f, n))
		RaiseMaxima(f.Bytes(n), f.Bytes(n*Lanes))
	})
}
