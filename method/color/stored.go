package color

import (
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/query"
)

// storedNames are the terms of the basic names with no amount or place. They are asked for so
// often that the accelerator stores their measures, as it does traits.
var storedNames = sync.OnceValue(func() []term {
	terms := make([]term, colorspace.NameCount)
	for name := range terms {
		part := query.Part{Color: query.Basic{Name: colorspace.Name(name)}}
		terms[name] = plentyTerm(part, 1, method.IgnoreBackground)
	}
	return terms
})

func sectionsOfName(name int) []int { return []int{nameSections + 2*name, nameSections + 2*name + 1} }

// storedSections returns the sections that have the buckets of the term's first measures, if any do.
func (t *term) storedSections() []int {
	if t.isTrait {
		return []int{traitSections + t.trait}
	}
	plain := &storedNames()[t.name]
	if t.matcher == plain.matcher && t.tally == plain.tally && t.weights == plain.weights && len(t.others) == 0 {
		return sectionsOfName(int(t.name))
	}
	return nil
}

// storeNames writes the measures of the plain names for a batch without gaps.
func (m *measurer) storeNames(blocks batch) {
	for name := range storedNames() {
		m.measure(&bound{term: &storedNames()[name]}, blocks)
		for measure, section := range sectionsOfName(name) {
			copy(m.accelerator.span(section, blocks), m.buckets[measure][:len(blocks)*lanes])
		}
	}
}

// load is [measurer.measure] for a term whose measures are stored.
func (m *measurer) load(sections []int, blocks batch) {
	for measure, section := range sections {
		stored := m.accelerator.span(section, blocks)
		for i, block := range blocks {
			*(*[lanes]uint8)(m.buckets[measure][i*lanes:]) = [lanes]uint8(stored[(block-blocks[0])*lanes:])
		}
	}
}
