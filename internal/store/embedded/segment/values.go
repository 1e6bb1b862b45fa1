package segment

import (
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// ValueCursor walks, in the order of [store.CompareValues], the values that some rows have for a key.
type ValueCursor struct {
	// Order is the current value as bytes that sort as the values do.
	Order []byte
	// Pictures counts the rows that have it.
	Pictures int

	reader    *Reader
	among     method.Mask
	keyLength int
	// next counts the key's terms up to the current one.
	next int
	// These have the starts of the key's terms and of their postings, with one more for the end.
	termStarts, postingStarts numbers
	// rows are the current term's postings.
	rows numbers
	// ids are those of all rows, once they are needed.
	ids numbers
}

// Values returns a cursor that stands before the first value.
func (r *Reader) Values(key string, among method.Mask) *ValueCursor {
	prefix := keyTerm(nil, key)
	run := r.withPrefix(prefix)
	return &ValueCursor{
		reader: r, among: among, keyLength: len(prefix),
		termStarts:    r.sections[termStarts].numbers(run.first, run.end+1),
		postingStarts: r.sections[postingStarts].numbers(run.first, run.end+1),
	}
}

// Next moves on, and reports whether there is another value.
func (c *ValueCursor) Next() bool {
	r := c.reader
	for c.next+1 < c.termStarts.len() {
		term := c.next
		c.next++
		c.rows = r.sections[postings].numbers(int(c.postingStarts.at(term)), int(c.postingStarts.at(term+1)))
		if c.Pictures = r.countAmong(c.rows, c.among); c.Pictures > 0 {
			start := int(c.termStarts.at(term)) + c.keyLength
			c.Order = r.sections[terms].slice(start, int(c.termStarts.at(term+1))-start)
			return true
		}
	}
	return false
}

// Value decodes the current value.
func (c *ValueCursor) Value() store.Value {
	text, isNumber := c.reader.valueOf(c.Order)
	return store.Value{Text: string(text), IsNumber: isNumber}
}

// AppendIDs adds the pictures that have the current value to a list.
func (c *ValueCursor) AppendIDs(list []store.ID) []store.ID {
	r := c.reader
	if c.ids.data == nil {
		c.ids = r.sections[ids].numbers(0, r.Count)
	}
	base := store.ID(r.sections[ids].base)
	list = slices.Grow(list, c.Pictures)
	for i := range c.rows.len() {
		row := int(c.rows.at(i))
		r.require(uint(row) < uint(r.Count))
		if c.among.Has(row) {
			list = append(list, base+store.ID(c.ids.at(row)))
		}
	}
	return list
}
