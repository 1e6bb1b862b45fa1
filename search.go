package huedex

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/query"
)

// The limits of a search.
const (
	DefaultTop  = 20
	MaxTop      = 1_000_000
	MaxExamples = 1000
)

// Query says what to look for. Its parts combine as a product of scores. With
// only a filter, every picture that passes scores 1.
type Query struct {
	// Like are the wanted pictures: one is an example, and more are feedback.
	// Unlike are the unwanted ones. None of them is among the hits, but their copies are.
	Like, Unlike []Source
	// Text names colors, shares, places and moods, such as "teal 60%, coral 20%".
	Text string
	// Colors is a typed query, to use instead of Text.
	Colors *query.Query
	// Sketch is a rough painting, in which transparent means anything.
	Sketch Source
	// Background is how much of a plain backdrop counts among a picture's colors. The default is none.
	Background Background
	// Method is a spec such as "dsch" or "hist:metric=l2". The default is look for
	// examples, or the index's first method if it lacks look, and color for the rest.
	Method string

	Filter Filter
	// MinScore leaves out the pictures that score less.
	MinScore float64

	// Top is the number of hits; 0 means DefaultTop.
	Top int
	// After is the Next of the page before.
	After string
	// Explain makes each hit say which of its colors answered which part of the query.
	Explain bool
	// Palette gives each hit up to this many of its main colors, if the index has the method color.
	Palette int
}

// Results is one page of hits, best first, with ties in order of id.
type Results struct {
	Hits []Hit
	// Next continues the search, as [Query.After]. It is empty on the last page.
	Next string
	// Method is the spec that ranked the examples, or else the colors.
	Method string
	// Raw names what [Hit.Raw] holds, if anything.
	Raw method.RawKind
	// Uncovered counts the pictures that could not be compared, because they have
	// no descriptor for the method yet. [Index.Sync] gives them one.
	Uncovered int
}

// Hit is a picture that was found.
type Hit struct {
	Record
	// Score is in [0, 1], and higher is better.
	Score float64
	// Raw is a paper's own distance or similarity.
	Raw     float64
	Why     []Reason
	Palette []Swatch
}

// Search returns the pictures that best match a query. In an embedded index the
// answer is exact: the same as comparing the query with every picture.
func (ix *Index) Search(ctx context.Context, q Query) (Results, error) {
	top, err := pageSize(q.Top)
	if err != nil {
		return Results{}, err
	}
	after, err := parseCursor(q.After)
	if err != nil {
		return Results{}, err
	}
	return withSelection(ctx, ix, q, func(s snapshot, selected selection) (Results, error) {
		// One more than asked shows whether there is another page.
		found, err := s.Search(store.Plan{Selection: selected.Selection, Top: top + 1, After: after, Threads: ix.threads})
		if err != nil {
			return Results{}, err
		}
		results := Results{Method: selected.lead.Spec, Raw: selected.lead.Raw, Uncovered: found.Uncovered}
		if len(found.Hits) > top {
			found.Hits = found.Hits[:top]
			results.Next = formatCursor(found.Hits[top-1])
		}
		if results.Hits, err = s.hits(found.Hits); err != nil {
			return Results{}, err
		}
		return results, s.annotate(results.Hits, q, selected)
	})
}

func (s snapshot) hits(found []store.Hit) ([]Hit, error) {
	ids := make([]store.ID, len(found))
	for i, hit := range found {
		ids[i] = hit.ID
	}
	records, err := s.Records(ids)
	hits := make([]Hit, 0, len(records))
	for _, hit := range found {
		// A shared index may have lost a picture since it ranked it.
		if len(records) > 0 && records[0].ID == hit.ID {
			hits = append(hits, Hit{Record: publicRecord(s.roots, records[0]), Score: hit.Score, Raw: hit.Raw})
			records = records[1:]
		}
	}
	return hits, err
}

func pageSize(asked int) (int, error) {
	if asked < 0 || asked > MaxTop {
		return 0, invalidf("the number of results must be from 1 to %d, not %d", MaxTop, asked)
	}
	return cmp.Or(asked, DefaultTop), nil
}

// A cursor is the last hit's exact score and its id, so a page costs the same at any depth.
func formatCursor(last store.Hit) string {
	return fmt.Sprintf("%s_%s", strconv.FormatFloat(last.Score, 'g', -1, 64), last.ID)
}

func parseCursor(cursor string) (*store.Hit, error) {
	if cursor == "" {
		return nil, nil
	}
	scoreText, idText, _ := strings.Cut(cursor, "_")
	score, err := strconv.ParseFloat(scoreText, 64)
	id, valid := parseID(idText)
	if err != nil || !valid || !isScore(score) {
		return nil, invalidf("%q is not the next of a page", cursor)
	}
	return &store.Hit{ID: id, Score: score}, nil
}

func isScore(score float64) bool { return score >= 0 && score <= 1 }
