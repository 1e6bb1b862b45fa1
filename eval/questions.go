package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/huedex/huedex/method"
)

// question is a query with its right answers: the members of its groups, but
// for the example itself. Sharing the groups keeps memory linear.
type question struct {
	name    string
	example int
	groups  []*group
}

func (q question) request() request {
	if q.example == none {
		return request{text: q.groups[0].text}
	}
	return request{likes: []int{q.example}}
}

// parseNames turns each group's name into a query, and keeps the methods that answer all of them.
func (e *experiment) parseNames(t *truth) (err error) {
	for _, g := range t.groups {
		if g.text, err = e.ByName(g.name); err != nil {
			return fmt.Errorf("the name of group %q is not a query: %w", g.name, err)
		}
	}
	var able []method.Configured
	var unable []string
	for _, m := range e.methods {
		if answersNames(m, t.groups) {
			able = append(able, m)
		} else {
			unable = append(unable, m.Spec)
		}
	}
	if len(able) == 0 {
		return fmt.Errorf("%s: %w", strings.Join(unable, ", "), method.ErrUnanswerable)
	}
	if len(unable) > 0 {
		e.notef("Left out, as they cannot answer these names: %s.", strings.Join(unable, ", "))
	}
	e.methods = able
	return nil
}

func answersNames(m method.Configured, groups []*group) bool {
	for _, g := range groups {
		for _, part := range m.Parts() {
			if _, err := part.Prepare(g.text); errors.Is(err, method.ErrUnanswerable) {
				return false
			}
		}
	}
	return true
}

// makeQuestions puts the questions in an order that does not depend on the table's.
func (e *experiment) makeQuestions(t *truth) error {
	slices.SortFunc(t.groups, func(a, b *group) int { return strings.Compare(a.name, b.name) })
	groupsOf := make([][]*group, len(e.files))
	alone := 0
	for _, g := range t.groups {
		slices.Sort(g.members)
		g.members = slices.DeleteFunc(slices.Compact(g.members), func(file int) bool { return file == g.example })
		switch {
		case len(g.members) == len(e.pictures) && len(t.groups) == 1:
			return fmt.Errorf("every picture is in the group %q, so no hit could be wrong", g.name)
		case len(g.members) == 0:
		case e.ByName != nil || g.example != none:
			e.questions = append(e.questions, question{g.name, g.example, []*group{g}})
		case len(g.members) == 1:
			alone++
		default:
			for _, file := range g.members {
				groupsOf[file] = append(groupsOf[file], g)
			}
		}
	}
	for file, groups := range groupsOf {
		if groups != nil {
			e.questions = append(e.questions, question{e.files[file], file, groups})
		}
	}
	if len(e.questions) == 0 {
		return ErrNoTruth
	}
	if alone > 0 {
		e.notef("Groups of one picture, which make no query: %d.", alone)
	}
	e.noteDistractors(t)
	return nil
}

func (e *experiment) noteDistractors(t *truth) {
	labeled := map[int]bool{}
	for _, g := range t.groups {
		for _, file := range g.members {
			labeled[file] = true
		}
		if g.example != none {
			labeled[g.example] = true
		}
	}
	if distractors := len(e.pictures) - len(labeled); distractors > 0 {
		e.notef("Pictures in no group, which count as wrong hits: %d.", distractors)
	}
}
