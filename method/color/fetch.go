package color

import (
	"math/bits"

	"github.com/huedex/huedex/method/color/internal/kernel"
)

// sectionSet has a bit for each section of the accelerator.
type sectionSet uint64

// sections returns those that measuring a term reads.
func (t *term) sections() (sections sectionSet) {
	if stored := t.storedSections(); stored != nil {
		for _, section := range stored {
			sections |= 1 << section
		}
		return sections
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
		sections |= 1 << sectionOf[t.weights]
	}
	for _, c := range t.cells {
		sections |= 1 << (bandSections + c.Number/gridSide)
	}
	return sections
}

// fetcher hands out the sections that the next batch needs, one for each kernel to fetch while it works.
type fetcher struct {
	// early are the sections that are needed first, and late the others.
	early, late sectionSet
	next        kernel.Fetch
}

// take returns a section to fetch. When all are taken, it has no blocks.
func (f *fetcher) take(a *accelerator) *kernel.Fetch {
	if f.early == 0 {
		f.early = f.late
		f.late = 0
	}
	if f.early == 0 {
		f.next.Blocks = nil
		return &f.next
	}
	section := bits.TrailingZeros64(uint64(f.early))
	f.early &^= 1 << section
	f.next.Offset = a.offset(section, 0)
	f.next.Size = sectionBytes(section)
	return &f.next
}

// finish fetches all that no kernel has taken.
func (f *fetcher) finish(a *accelerator) {
	for f.early|f.late != 0 {
		kernel.FetchAll(f.take(a))
	}
}
