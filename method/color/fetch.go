package color

import (
	"math/bits"
	"slices"

	"github.com/huedex/huedex/method/color/internal/kernel"
)

// sectionSet has a bit for each section of the accelerator.
type sectionSet uint32

// sections returns those that measuring a term reads, but for a trait's, which is small.
func (t *term) sections() (sections sectionSet) {
	if t.isTrait {
		return 0
	}
	for _, m := range t.matchers() {
		if m.box != everyColor {
			sections |= 1 << colorSection
		}
		if m.named {
			sections |= 1<<firstNameSection | 1<<secondNameSection
		}
	}
	if t.skipsSkin {
		sections |= 1 << skinSection
	}
	if !t.onlyInside() {
		sections |= 1 << t.weightSection()
	}
	for _, c := range t.cells {
		sections |= 1 << (bandSections + c.Number/gridSide)
	}
	return sections
}

// fetcher hands out the memory that the next batch needs, for the kernels to fetch while they work.
// Each takes about as much as it reads, since a processor drops the requests that come in a burst.
type fetcher struct {
	// base is the start of the accelerator, and pieces are offsets from it.
	base   []byte
	pieces []int32
	// taken is how many of the pieces have been handed out.
	taken int
	share kernel.Fetch
}

// add adds some sections of a batch.
func (f *fetcher) add(a *accelerator, sections sectionSet, blocks batch) {
	for ; sections != 0; sections &= sections - 1 {
		section := bits.TrailingZeros32(uint32(sections))
		size := sectionBytes(section)
		each := (size + kernel.PieceBytes - 1) / kernel.PieceBytes
		before := len(f.pieces)
		f.pieces = slices.Grow(f.pieces, each*len(blocks))[:before+each*len(blocks)]
		for piece := range each {
			// The pieces of a block overlap, rather than run past its end.
			start := a.offset(section, 0) + min(piece*kernel.PieceBytes, max(size-kernel.PieceBytes, 0))
			for i, block := range blocks {
				f.pieces[before+i*each+piece] = int32(start + int(block)*size)
			}
		}
	}
}

var noPieces [kernel.MatchPieces * batchBlocks]int32

// take hands out so many pieces. When there are no more, it repeats the accelerator's first.
func (f *fetcher) take(count int) *kernel.Fetch {
	f.share.Base = f.base
	if f.taken == len(f.pieces) {
		f.share.Pieces = noPieces[:count]
		return &f.share
	}
	f.pieces = append(f.pieces, noPieces[:max(f.taken+count-len(f.pieces), 0)]...)
	f.share.Pieces = f.pieces[f.taken:][:count]
	f.taken += count
	return &f.share
}

// finish fetches all that no kernel has taken.
func (f *fetcher) finish() {
	kernel.FetchAll(f.take(len(f.pieces) - f.taken))
	f.pieces = f.pieces[:0]
	f.taken = 0
}
