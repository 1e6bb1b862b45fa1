package segment

import (
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// wordTerm is 'w' for a word of the tags or 'p' for one of the path, and then the word.
func wordTerm(term []byte, word string, inPath bool) []byte {
	if inPath {
		return append(append(term, 'p'), word...)
	}
	return append(append(term, 'w'), word...)
}

// addWords also gives the first row the empty word, which marks a segment that has terms for words.
func (d *dictionary) addWords(row int, r *store.Record) {
	if row == 0 {
		d.add(row, wordTerm(d.term[:0], "", false))
	}
	r.EachWord(func(word string, inPath bool) { d.add(row, wordTerm(d.term[:0], word, inPath)) })
}

func (r *Reader) matchWord(c store.HasWord, mask method.Mask) {
	words := strings.Fields(c.AnyOf)
	if r.exactly(wordTerm(nil, "", false)) == (termRange{}) {
		// A segment of format 1 has only its records to tell.
		for row := range r.Count {
			record := r.Record(row)
			record.EachWord(func(word string, inPath bool) {
				if (c.InPaths || !inPath) && slices.Contains(words, word) {
					mask.Add(row)
				}
			})
		}
		return
	}
	for _, word := range words {
		r.addRows(r.exactly(wordTerm(nil, word, false)), mask)
		if c.InPaths {
			r.addRows(r.exactly(wordTerm(nil, word, true)), mask)
		}
	}
}

// addRows adds the postings of a run of terms to a mask.
func (r *Reader) addRows(run termRange, mask method.Mask) {
	from, to := r.span(postingStarts, run.first, run.end)
	rows := r.sections[postings].numbers(from, to)
	for i := range to - from {
		row := rows.at(i)
		r.require(row < uint64(r.Count))
		mask[row/64] |= 1 << (row % 64)
	}
}

func (r *Reader) matchTagContains(c store.TagContains, mask method.Mask) {
	contains := store.Contains(c.Text)
	prefix := keyTerm(nil, c.Key)
	run := r.withPrefix(prefix)
	for i := run.first; i < run.end; i++ {
		term := r.item(termStarts, i)
		r.require(len(term) > len(prefix))
		if text, _ := r.valueOf(term[len(prefix):]); contains(text) {
			r.addRows(termRange{i, i + 1}, mask)
		}
	}
}

// valueOf decodes what follows the key in a tag's term.
func (r *Reader) valueOf(encoded []byte) (text []byte, isNumber bool) {
	d := wire.Decoder{Rest: encoded}
	isNumber = string(d.Take(1)) == string(numberKind)
	if isNumber {
		d.Word()
	}
	r.require(!d.Failed)
	return d.Rest, isNumber
}

func (r *Reader) matchNameContains(c store.NameContains, mask method.Mask) {
	contains := store.Contains(c.Text)
	for row := range r.Count {
		if head := r.Head(row); contains(store.Name(head.Folder, head.Key)) {
			mask.Add(row)
		}
	}
}
