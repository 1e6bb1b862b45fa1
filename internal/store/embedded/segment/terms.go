package segment

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"sort"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// A segment has an inverted index: a sorted list of terms, and for each its postings, the rows that have it.
// Terms sort so that the rows of a folder, a directory tree, a tag's key, or a range
// of its numbers are one run of postings.
const (
	dirKind    = 'd'
	tagKind    = 't'
	numberKind = 'n'
	textKind   = 's'
	// folderPrefix is the length of a folderTerm.
	folderPrefix = 9
)

func folderTerm(term []byte, folder store.FolderID) []byte {
	return binary.BigEndian.AppendUint64(append(term, dirKind), uint64(folder))
}

// dirTerm is 'd', the folder in 8 big-endian bytes, the directory, and a slash.
func dirTerm(term []byte, folder store.FolderID, dir string) []byte {
	return append(append(folderTerm(term, folder), dir...), '/')
}

func keyTerm(term []byte, key string) []byte {
	e := wire.Encoder(append(term, tagKind))
	e.Text(key)
	return e
}

// tagTerm is 't', the key after its length, 's' for text or else 'n' and 8 bytes
// that sort as the number does, and the value as it was written.
func tagTerm(term []byte, key string, value store.Value) []byte {
	term = keyTerm(term, key)
	if !value.IsNumber {
		return append(append(term, textKind), value.Text...)
	}
	number, ok := value.Number()
	if !ok {
		// It sorts after infinity, where no range reaches.
		number = math.NaN()
	}
	return append(numberTerm(term, number), value.Text...)
}

func numberTerm(term []byte, number float64) []byte {
	bits := math.Float64bits(number)
	if number < 0 {
		bits = ^bits
	} else {
		bits |= 1 << 63
	}
	return binary.BigEndian.AppendUint64(append(term, numberKind), bits)
}

// termRange is a run of terms, by position.
type termRange struct{ first, end int }

func (r *Reader) termCount() int {
	return max(0, r.sections[termStarts].length/r.sections[termStarts].width-1)
}

func (r *Reader) termsFrom(low []byte) int {
	return sort.Search(r.termCount(), func(i int) bool { return bytes.Compare(r.item(termStarts, i), low) >= 0 })
}

// between returns the terms from low up to the last that starts with high.
func (r *Reader) between(low, high []byte) termRange {
	first := r.termsFrom(low)
	count := sort.Search(r.termCount()-first, func(i int) bool {
		term := r.item(termStarts, first+i)
		return bytes.Compare(term[:min(len(term), len(high))], high) > 0
	})
	return termRange{first, first + count}
}

func (r *Reader) withPrefix(prefix []byte) termRange { return r.between(prefix, prefix) }

func (r *Reader) exactly(term []byte) termRange {
	first := r.termsFrom(term)
	if first < r.termCount() && bytes.Equal(r.item(termStarts, first), term) {
		return termRange{first, first + 1}
	}
	return termRange{}
}

// rows yields the postings of a run of terms.
func (r *Reader) rows(run termRange) iter.Seq[int] {
	return func(yield func(int) bool) {
		from, to := r.span(postingStarts, run.first, run.end)
		rows := r.sections[postings].numbers(from, to)
		for i := range to - from {
			// Row 0 is in some directory, so the base is 0.
			row := rows.at(i)
			r.require(row < uint64(r.Count))
			if !yield(int(row)) {
				return
			}
		}
	}
}

func (r *Reader) countRows(run termRange, among method.Mask) int {
	from, to := r.span(postingStarts, run.first, run.end)
	if among == nil {
		return to - from
	}
	return r.countAmong(r.sections[postings].numbers(from, to), among)
}

// countAmong counts the postings that are in a mask.
func (r *Reader) countAmong(rows numbers, among method.Mask) int {
	if among == nil {
		return rows.len()
	}
	var count uint64
	for i := range rows.len() {
		row := rows.at(i)
		r.require(row < uint64(r.Count))
		count += among[row/64] >> (row % 64) & 1
	}
	return int(count)
}

// InDir yields the rows directly in a directory.
func (r *Reader) InDir(folder store.FolderID, dir string) iter.Seq[int] {
	return r.rows(r.exactly(dirTerm(nil, folder, dir)))
}

// Dirs adds to a set the directories of a folder that directly hold one of these rows.
func (r *Reader) Dirs(folder store.FolderID, among method.Mask, dirs map[string]bool) {
	run := r.withPrefix(folderTerm(nil, folder))
	for i := run.first; i < run.end; i++ {
		if r.countRows(termRange{i, i + 1}, among) > 0 {
			term := r.item(termStarts, i)
			r.require(len(term) > folderPrefix)
			dirs[string(term[folderPrefix:len(term)-1])] = true
		}
	}
}

// CountFolders counts these rows by their folder.
func (r *Reader) CountFolders(among method.Mask) map[store.FolderID]int {
	counts := map[store.FolderID]int{}
	for all := r.withPrefix([]byte{dirKind}); all.first < all.end; {
		term := r.item(termStarts, all.first)
		r.require(len(term) > folderPrefix)
		run := r.withPrefix(term[:folderPrefix])
		r.require(run.end > all.first)
		if count := r.countRows(run, among); count > 0 {
			counts[store.FolderID(binary.BigEndian.Uint64(term[1:]))] = count
		}
		all.first = run.end
	}
	return counts
}

// TagNames adds to a set the tag keys that one of these rows has. It takes a few
// steps for each key, however many values there are.
func (r *Reader) TagNames(among method.Mask, names map[string]bool) {
	for all := r.withPrefix([]byte{tagKind}); all.first < all.end; {
		d := wire.Decoder{Rest: r.item(termStarts, all.first)}
		d.Take(1)
		name := d.Text()
		run := r.withPrefix(keyTerm(nil, name))
		r.require(run.end > all.first)
		all.first = run.end
		if names[name] || store.IsProperty(name) {
			continue
		}
		for row := range r.rows(run) {
			if among.Has(row) {
				names[name] = true
				break
			}
		}
	}
}
