package eval

import (
	"math"
	"slices"
	"sort"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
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

// request is what a ranking looks for: a group's name, an altered picture, or some of the files.
type request struct {
	text           method.Query
	altered        *picture.Picture
	likes, unlikes []int
}

// query puts a request in the terms of one column.
func (q request) query(c *column) method.Query {
	query := q.text
	if q.altered != nil {
		query.Likes = [][]byte{method.Descriptor(c.method, q.altered)}
	}
	for _, file := range q.likes {
		query.Likes = append(query.Likes, c.descriptor(file))
	}
	for _, file := range q.unlikes {
		query.Unlikes = append(query.Unlikes, c.descriptor(file))
	}
	return query
}

// score compares a request with every candidate, as a search does. Rejected ones come last.
func (e *experiment) score(r ranking, m method.Configured, q request) error {
	for i := range r {
		r[i].score = 1
	}
	for _, part := range m.Parts() {
		c := e.columns[part.Column().Spec]
		query := q.query(c)
		if part.Weight < 1 {
			query.Sample = c.sample(e.pictures)
		}
		scorer, err := sized(part, c).Prepare(query)
		if err != nil {
			return err
		}
		if part.Weight < 1 {
			scorer = method.Balance(scorer, part.Weight, query.Sample)
		}
		for i := range r {
			score := scorer.Score(c.descriptor(r[i].file))
			r[i].score *= score.Value
			if score.Rejected || math.Signbit(r[i].score) {
				r[i].score = -1
			}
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
	files = lists.Map(found, func(c candidate) int { return c.file })
	at = make(ranks, len(found))
	rank := 0
	for i := range found {
		rank += wrongJustBefore[i] + 1
		at[i] = rank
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
