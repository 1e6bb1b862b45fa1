package segment

import (
	"fmt"
	"math/bits"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// maxMatches bounds the cached masks, to 20 MB in all for ten million pictures.
const maxMatches = 16

// Match returns the rows that pass a condition on a tag, a word, an attribute or the
// place. The mask is never nil, and must not be changed.
func (r *Reader) Match(condition store.Filter) method.Mask {
	r.mutex.Lock()
	mask, cached := r.matches[condition]
	r.mutex.Unlock()
	if cached {
		return mask
	}
	mask = method.NewMask(r.Count)
	r.match(condition, mask)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.matches == nil || len(r.matches) >= maxMatches {
		r.matches = map[store.Filter]method.Mask{}
	}
	r.matches[condition] = mask
	return mask
}

// IsValueList reports whether a filter is a list of tags' values that is too long to cache each.
func IsValueList(list store.Or) bool {
	for _, condition := range list {
		switch condition.(type) {
		case store.TagText, store.TagRange:
		default:
			return false
		}
	}
	return len(list) > maxMatches/2
}

// MatchValues returns the rows that pass a filter for which [IsValueList] holds.
func (r *Reader) MatchValues(list store.Or) method.Mask {
	mask := method.NewMask(r.Count)
	for _, condition := range list {
		r.match(condition, mask)
	}
	return mask
}

func (r *Reader) match(condition store.Filter, mask method.Mask) {
	add := func(run termRange) { r.addRows(run, mask) }
	switch c := condition.(type) {
	case store.HasTag:
		add(r.withPrefix(keyTerm(nil, c.Key)))
	case store.TagText:
		add(r.exactly(tagTerm(nil, c.Key, store.Value{Text: c.Text})))
		add(r.exactly(tagTerm(nil, c.Key, store.Value{Text: c.Text, IsNumber: true})))
	case store.TagRange:
		if c.Min <= c.Max {
			add(r.between(numberTerm(keyTerm(nil, c.Key), c.Min), numberTerm(keyTerm(nil, c.Key), c.Max)))
		}
	case store.Under:
		if c.Dir == "" {
			add(r.withPrefix(folderTerm(nil, c.Folder)))
		} else {
			add(r.withPrefix(dirTerm(nil, c.Folder, c.Dir)))
		}
	case store.AttributeRange:
		r.matchAttribute(c, mask)
	case store.HasWord:
		r.matchWord(c, mask)
	case store.TagContains:
		r.matchTagContains(c, mask)
	case store.NameContains:
		r.matchNameContains(c, mask)
	default:
		panic(fmt.Sprintf("segment: unknown filter %T", condition))
	}
}

func (r *Reader) matchAttribute(c store.AttributeRange, mask method.Mask) {
	if sectionID(c.Attribute) >= attributeCount {
		return
	}
	section := &r.sections[attributes+sectionID(c.Attribute)]
	low := max(c.Min, section.base)
	if c.Attribute == store.Taken {
		low = max(low, section.base+1)
	}
	if low > c.Max {
		return
	}
	values := section.numbers(0, r.Count)
	from, span := uint64(low-section.base), uint64(c.Max-low)
	for i := range mask {
		var word uint64
		for row := min(r.Count, i*64+64) - 1; row >= i*64; row-- {
			// The borrow of a subtraction compares without a branch.
			_, outside := bits.Sub64(span, values.at(row)-from, 0)
			word = word<<1 | outside ^ 1
		}
		mask[i] = word
	}
}
