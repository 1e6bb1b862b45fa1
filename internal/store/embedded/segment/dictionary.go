package segment

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/store"
)

// dictionary gathers the rows of each term. It numbers the terms as they come, and keeps
// all postings in one list, since most terms have only one row.
type dictionary struct {
	numbers  map[string]int32
	terms    []gatheredTerm
	postings []posting
	// term is a buffer for the one being made.
	term []byte
}

type gatheredTerm struct {
	text          string
	rows, lastRow int32
}

type posting struct{ term, row int32 }

func newDictionary(rows int) *dictionary {
	return &dictionary{numbers: make(map[string]int32, rows)}
}

func (d *dictionary) addRecord(row int, r *store.Record) {
	dir, _ := store.SplitKey(r.Key)
	d.add(row, dirTerm(d.term[:0], r.Folder, dir))
	d.addWords(row, r)
	for _, tags := range []store.Tags{r.Tags, r.Properties} {
		for key, values := range tags {
			for _, value := range values {
				d.add(row, tagTerm(d.term[:0], key, value))
			}
		}
	}
}

func (d *dictionary) add(row int, term []byte) {
	d.term = term
	number, known := d.numbers[string(term)]
	if !known {
		number = int32(len(d.terms))
		d.terms = append(d.terms, gatheredTerm{text: string(term), lastRow: -1})
		d.numbers[d.terms[number].text] = number
	}
	if t := &d.terms[number]; t.lastRow != int32(row) {
		t.lastRow = int32(row)
		t.rows++
		d.postings = append(d.postings, posting{number, int32(row)})
	}
}

// order returns the terms' numbers, by their text. Most comparisons need only a copy of
// its first 16 bytes, which spares a wait for memory.
func (d *dictionary) order() []int32 {
	type entry struct {
		high, low uint64
		number    int32
	}
	entries := make([]entry, len(d.terms))
	for number, t := range d.terms {
		var start [16]byte
		copy(start[:], t.text)
		entries[number] = entry{binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint64(start[8:]), int32(number)}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		switch {
		case a.high != b.high:
			return cmp.Compare(a.high, b.high)
		case a.low != b.low:
			return cmp.Compare(a.low, b.low)
		}
		return strings.Compare(d.terms[a.number].text, d.terms[b.number].text)
	})
	numbers := make([]int32, len(entries))
	for i, e := range entries {
		numbers[i] = e.number
	}
	return numbers
}

func (w *Writer) dictionary(d *dictionary) {
	sorted := make([][]byte, len(d.terms))
	starts := make([]int64, len(d.terms)+1)
	// next has, by number, where a term's next posting goes.
	next := make([]int64, len(d.terms))
	for i, number := range d.order() {
		sorted[i] = []byte(d.terms[number].text)
		next[number] = starts[i]
		starts[i+1] = starts[i] + int64(d.terms[number].rows)
	}
	rows := make([]int64, len(d.postings))
	for _, p := range d.postings {
		rows[next[p.term]] = int64(p.row)
		next[p.term]++
	}
	w.items(termStarts, sorted)
	w.numbers(postingStarts, starts, 0)
	w.numbers(postings, rows, 0)
}
