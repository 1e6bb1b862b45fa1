package color

import (
	"math/bits"
	"slices"

	"github.com/huedex/huedex/method/color/internal/kernel"
)

// planeSet has a bit for each plane.
type planeSet uint16

// planes returns those that measuring a term reads.
func (t *term) planes() (planes planeSet) {
	if t.isTrait {
		return 0
	}
	for _, m := range t.matchers() {
		if m.box != everyColor {
			planes |= 1<<lightnessPlane | 1<<chromaPlane | 1<<huePlane
		}
		if m.named {
			planes |= 1<<firstNamePlane | 1<<secondNamePlane
		}
	}
	if t.skipsSkin {
		planes |= 1 << skinPlane
	}
	if !t.onlyInside() {
		planes |= 1 << t.weights
	}
	for _, c := range t.cells {
		planes |= 1 << c.plane
	}
	return planes
}

const (
	// earlyPlanes are read as soon as a batch's turn comes. The covers can arrive a little later.
	earlyPlanes planeSet = 1<<coverPlanes - 1
	// steadyPace is about as many planes of a block as memory delivers while one block is matched.
	steadyPace = 3
)

// fetchAhead has the kernels fetch some planes of the batch ahead, while they measure so many blocks.
func (m *measurer) fetchAhead(planes planeSet, ahead batch, blocks int) {
	w := &m.wanted
	// What is left of the last call is for the batch whose turn it is now. Anything older comes too late.
	w.Offsets = slices.Delete(w.Offsets, 0, max(w.Next, m.overdue))
	w.Next = 0
	m.overdue = len(w.Offsets)
	m.want(planes&earlyPlanes, ahead)
	// There may be no second term to measure, so the first must fetch all that cannot wait.
	w.PerBlock = max(steadyPace, (len(w.Offsets)+blocks-1)/blocks)
	m.want(planes&^earlyPlanes, ahead)
}

// want adds some planes of a batch to what the kernels fetch, block by block.
func (m *measurer) want(planes planeSet, blocks batch) {
	count := bits.OnesCount16(uint16(planes))
	start := len(m.wanted.Offsets)
	m.wanted.Offsets = append(m.wanted.Offsets, make([]int32, count*len(blocks))...)
	for ; planes != 0; planes &= planes - 1 {
		offset, stride := m.accelerator.place(bits.TrailingZeros16(uint16(planes)))
		for i, block := range blocks {
			m.wanted.Offsets[start+i*count] = int32(offset) + block*int32(stride)
		}
		start++
	}
}

// forgetWanted leaves nothing to fetch, and no pointer into a segment.
func (m *measurer) forgetWanted() {
	m.wanted = kernel.Wanted{Offsets: m.wanted.Offsets[:0]}
	m.overdue = 0
}
