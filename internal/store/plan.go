package store

import "github.com/huedex/huedex/method"

// Term scores one column.
type Term struct {
	Column Column
	Scorer method.Scorer
}

// Selection picks the present pictures that pass Filter, have every term's column,
// are rejected by no term, and score at least MinScore.
type Selection struct {
	// Terms multiply to a picture's score. The first drives the scan. With no
	// terms, every picture scores 1.
	Terms    []Term
	Filter   Filter
	MinScore float64
	// Workers is the most goroutines that may score all of it, as for a count; 0 means one.
	Workers int
}

// Plan asks for the best of a selection: highest score first, ties by id.
type Plan struct {
	Selection
	Top int
	// After is the last hit of the page before, or nil.
	After *Hit
	// Threads limits the goroutines that scan; 0 means one for each core.
	Threads int
}

// Hit is one ranked picture.
type Hit struct {
	ID    ID
	Score float64
	// Raw is the first term's.
	Raw float64
}

// Result is the answer to a plan.
type Result struct {
	Hits []Hit
	// Uncovered counts the pictures that pass the filter but lack a term's column.
	Uncovered int
}
