package segment

import (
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
	// rest are the terms after the current one.
	rest termRange
	// starts has the start of the postings of each term of the key, from the term first on.
	starts numbers
	first  int
	// rows are the current term's postings.
	rows numbers
}

// Values returns a cursor that stands before the first value.
func (r *Reader) Values(key string, among method.Mask) *ValueCursor {
	prefix := keyTerm(nil, key)
	run := r.withPrefix(prefix)
	return &ValueCursor{
		reader: r, among: among, keyLength: len(prefix), rest: run,
		starts: r.sections[postingStarts].numbers(run.first, run.end+1), first: run.first,
	}
}

// Next moves on, and reports whether there is another value.
func (c *ValueCursor) Next() bool {
	r := c.reader
	for c.rest.first < c.rest.end {
		term := c.rest.first
		c.rest.first++
		c.rows = r.sections[postings].numbers(int(c.starts.at(term-c.first)), int(c.starts.at(term-c.first+1)))
		if c.Pictures = r.countAmong(c.rows, c.among); c.Pictures > 0 {
			whole := r.item(termStarts, term)
			r.require(len(whole) > c.keyLength)
			c.Order = whole[c.keyLength:]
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
	hasGaps := int(r.LastID-r.FirstID) >= r.Count
	for i := range c.rows.len() {
		row := int(c.rows.at(i))
		r.require(row < r.Count)
		switch {
		case !c.among.Has(row):
		case hasGaps:
			list = append(list, r.ID(row))
		default:
			list = append(list, r.FirstID+store.ID(row))
		}
	}
	return list
}
