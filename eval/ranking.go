package eval

import (
	"slices"
	"sort"

	"github.com/huedex/huedex/method"
)

// candidate is a picture that a query may find.
type candidate struct {
	file  int
	score float64
	match bool
}

// before is the order of every ranking. Among equal scores the wrong hits come
// first, so a method gains nothing from ties, nor from the order of the files.
func (c candidate) before(other candidate) bool {
	if c.score != other.score {
		return c.score > other.score
	}
	return !c.match && other.match
}

// ranking is a query's candidates. They stay in file order, because no measure needs all of them sorted.
type ranking []candidate

// candidates returns every picture but the example, not yet scored.
func (e *experiment) candidates(q question) ranking {
	matches := make([]bool, len(e.files))
	for _, g := range q.groups {
		for _, file := range g.members {
			matches[file] = true
		}
	}
	r := make(ranking, 0, len(e.pictures))
	for _, file := range e.pictures {
		if file != q.example {
			r = append(r, candidate{file: file, match: matches[file]})
		}
	}
	return r
}

// score compares the query with every candidate. Those that it rejects come last.
func (r ranking) score(m method.Method, c *column, q method.Query) error {
	scorer, err := m.Prepare(q)
	if err != nil {
		return err
	}
	for i := range r {
		score := scorer.Score(c.descriptor(r[i].file))
		if r[i].score = score.Value; score.Rejected {
			r[i].score = -1
		}
	}
	return nil
}

// matches returns the matching files, best first, and their ranks from 1.
func (r ranking) matches() (files []int, at ranks) {
	var found ranking
	for _, c := range r {
		if c.match {
			found = append(found, c)
		}
	}
	sort.SliceStable(found, func(i, j int) bool { return found[i].before(found[j]) })
	wrongJustBefore := make([]int, len(found)+1)
	for _, c := range r {
		if !c.match {
			wrongJustBefore[found.place(c)]++
		}
	}
	files, at = make([]int, len(found)), make(ranks, len(found))
	rank := 0
	for i, c := range found {
		rank += wrongJustBefore[i] + 1
		files[i], at[i] = c.file, rank
	}
	return files, at
}

// top returns the first k candidates in order.
func (r ranking) top(k int) ranking {
	var best ranking
	for _, c := range r {
		if len(best) < k || c.before(best[k-1]) {
			best = slices.Insert(best, best.place(c), c)
			best = best[:min(k, len(best))]
		}
	}
	return best
}

// place is where a candidate belongs in a sorted ranking.
func (r ranking) place(c candidate) int {
	return sort.Search(len(r), func(i int) bool { return c.before(r[i]) })
}
