// Package method says what a method is: a way to turn a picture into a
// descriptor of fixed width, and to compare descriptors with a query.
package method

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

// Method is one method with its options set. It is safe for concurrent use.
type Method interface {
	// Column says how the descriptors are stored.
	Column() Column
	// Extract writes all Column().Width bytes of a picture's descriptor to dst.
	Extract(p *picture.Picture, dst []byte)
	// Describe decodes a descriptor into a value that encodes as readable JSON.
	Describe(descriptor []byte) any
	// Accelerate builds what speeds up a scan of these descriptors, or nil.
	// It serves every method that has the same Column.
	Accelerate(rows []byte) []byte
	// Prepare returns a query's scorer. For a kind of query that the method
	// cannot answer, the error wraps ErrUnanswerable.
	Prepare(q Query) (Scorer, error)
}

// ErrUnanswerable marks a query of a kind that the method does not answer.
var ErrUnanswerable = errors.New("the method cannot answer this kind of query")

// NotIndexedError is the error for a method whose descriptors an index does not store.
type NotIndexedError struct {
	// Spec is the method to add.
	Spec string
}

func (e *NotIndexedError) Error() string {
	if name, isVector := strings.CutPrefix(e.Spec, "vector:name="); isVector {
		const advice = "the index has no vectors named %s; add them with: huedex vectors %[1]s FILE.npy --rows TABLE.csv"
		return fmt.Sprintf(advice, name)
	}
	return fmt.Sprintf("the index lacks the method %s; add it with: huedex index --method %[1]s", e.Spec)
}

// Column identifies a set of comparable descriptors.
type Column struct {
	// Spec is the method's name with all the options that affect extraction,
	// and no others, such as "hist:bins=16x4x4".
	Spec string
	// Version changes whenever the same picture would give another descriptor.
	Version int
	// AcceleratorVersion changes with the layout of what Accelerate returns.
	AcceleratorVersion int
	// Width is a descriptor's size in bytes.
	Width int
	// Supplied is set when users give the descriptors, which no picture yields. The method is
	// then a [Sizer].
	Supplied bool
}

// Sizer is a method that learns the width of its descriptors from an index.
type Sizer interface {
	WithWidth(width int) Method
}

// Query is what a scorer looks for: either examples, or colors.
type Query struct {
	// Likes are the descriptors of the wanted pictures. A search by example has
	// one, and more are relevance feedback.
	Likes [][]byte
	// Unlikes are the descriptors of unwanted pictures.
	Unlikes [][]byte
	// Vector is a further wanted example, for a method that searches users' vectors.
	Vector []float32
	// Sample has descriptors from all over the collection, when other methods rank with this one.
	Sample [][]byte

	// Colors are named in words.
	Colors *query.Query
	// Sketch is a rough painting, in which transparent means anything.
	Sketch *picture.Picture
	// Background is how much of a plain backdrop counts among a picture's colors.
	Background Background
}

// CheckExamples is for a method that answers only queries by example, and whose
// descriptors have width bytes.
func (q Query) CheckExamples(width int) error {
	if len(q.Likes) == 0 || q.Colors != nil || q.Sketch != nil {
		return fmt.Errorf("%w: it needs an example picture", ErrUnanswerable)
	}
	for _, descriptor := range slices.Concat(q.Likes, q.Unlikes) {
		if len(descriptor) != width {
			return fmt.Errorf("a descriptor has %d bytes, not %d", len(descriptor), width)
		}
	}
	return nil
}

// Background says how much of a plain backdrop counts among a picture's colors.
type Background uint8

const (
	// IgnoreBackground counts none of it.
	IgnoreBackground Background = iota
	// KeepBackground counts all of it.
	KeepBackground
	// KeepInterior counts the areas of its color that the subject encloses, such as white print on a shirt.
	KeepInterior
)

// Scorer compares descriptors with one query. It is safe for concurrent use.
type Scorer interface {
	// Score is the method's formula, and alone decides a picture's rank.
	Score(descriptor []byte) Score
	// Scan offers every allowed row whose score could reach the collector's
	// threshold, ties included, at most once. It may offer any other row too.
	Scan(segment Segment, collector Collector)
}

// ScanAll is the Scan of a scorer that has no shortcut. Embed it.
type ScanAll struct{}

// Scan offers every allowed row.
func (ScanAll) Scan(segment Segment, collector Collector) {
	for row := range segment.Allowed.Rows(segment.Count) {
		collector.Offer(row)
	}
}

// Score says how well a picture matches.
type Score struct {
	// Value is in [0, 1], and higher is better.
	Value float64
	// Raw is the paper's own distance or similarity; see [Definition.Raw].
	Raw float64
	// Rejected means that the picture fails a condition, such as "no green". Only a query
	// with a condition may reject pictures, since counts skip the scan for any other.
	Rejected bool
}

// Collector receives the candidate rows of a scan.
type Collector interface {
	// Threshold is the lowest score that can still become a hit. It never falls.
	Threshold() float64
	// Offer scores a row, which may raise the threshold. It ignores rows that are not allowed.
	Offer(row int)
}

// Noter is a collector that scores later, if at all. A scan that knows how well a
// row can score at most may tell it so, in place of an offer.
type Noter interface {
	Collector
	// Note is Offer for a row whose score is at most ceiling.
	Note(row int, ceiling float64)
}

// SparseScanner is a scorer whose scan rules out so much that it pays even under a narrow filter.
type SparseScanner interface {
	// Sparsest is the n for which scoring one row in n takes as long as a scan.
	Sparsest() int
}

// Batcher is a method that finds the neighbors of many pictures faster than by a search for each.
type Batcher interface {
	// Collect prepares descriptors, which lie end to end.
	Collect(rows []byte) Collection
}

// Collection is a set of descriptors. It is safe for concurrent use.
type Collection interface {
	// Nearest returns, for each of some rows, the k others that score best, with ties in order.
	Nearest(rows []int, k int) [][]int
}

// Drawer is a method that can show what it sees in a picture.
type Drawer interface {
	Draw(p *picture.Picture) image.Image
}

// Descriptor returns a picture's descriptor in a new slice.
func Descriptor(m Method, p *picture.Picture) []byte {
	descriptor := make([]byte, m.Column().Width)
	m.Extract(p, descriptor)
	return descriptor
}
