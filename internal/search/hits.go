package search

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
)

// The usual and the largest size of a page.
const (
	DefaultTop = 20
	MaxTop     = 1_000_000
)

// Page is one page of hits, best first.
type Page struct {
	Hits []Hit
	// Next is the cursor of the next page, or empty.
	Next string
	// Lead is the method that ranked the examples, or else the colors.
	Lead      method.Configured
	Uncovered int
}

// Hit is a picture that was found.
type Hit struct {
	Record     store.Record
	Score, Raw float64
	Others     int
	Why        []color.Reason
	Palette    []color.Swatch
}

// Page returns the page of hits that the query asks for.
func (p *Plan) Page(ctx context.Context) (Page, error) {
	top, err := PageSize(p.query.Top)
	if err != nil {
		return Page{}, err
	}
	after, err := parseCursor(p.query.After)
	if err != nil {
		return Page{}, err
	}
	// One more than asked shows whether there is another page.
	plan := store.Plan{Selection: p.Selection, Top: top + 1, After: after, Threads: p.Threads}
	var found store.Result
	var others map[store.ID]int
	if p.grouping != nil {
		found, others, err = p.grouping.search(plan, p.unranked())
	} else {
		found, err = p.Search(plan)
	}
	if err != nil {
		return Page{}, err
	}
	page := Page{Lead: p.lead, Uncovered: found.Uncovered}
	if len(found.Hits) > top {
		found.Hits = found.Hits[:top]
		page.Next = formatCursor(found.Hits[top-1])
	}
	if page.Hits, err = p.withRecords(found.Hits); err != nil {
		return Page{}, err
	}
	for i := range page.Hits {
		page.Hits[i].Others = others[page.Hits[i].Record.ID]
	}
	if err := p.arrange(page.Hits); err != nil {
		return Page{}, err
	}
	return page, p.annotate(ctx, page.Hits)
}

func (s *Snapshot) withRecords(found []store.Hit) ([]Hit, error) {
	ids := lists.Map(found, func(hit store.Hit) store.ID { return hit.ID })
	records, err := s.Records(ids)
	hits := make([]Hit, 0, len(records))
	for _, hit := range found {
		// A shared index may have lost a picture since it ranked it.
		if len(records) > 0 && records[0].ID == hit.ID {
			hits = append(hits, Hit{Record: records[0], Score: hit.Score, Raw: hit.Raw})
			records = records[1:]
		}
	}
	return hits, err
}

// PageSize checks the size that a caller asks for, in which 0 means the default.
func PageSize(asked int) (int, error) {
	if asked < 0 || asked > MaxTop {
		return 0, store.Invalidf("the number of results must be from 1 to %d, not %d", MaxTop, asked)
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
	id, valid := ParseID(idText)
	if err != nil || !valid || !isScore(score) {
		return nil, store.Invalidf("%q is not the next of a page", cursor)
	}
	return &store.Hit{ID: id, Score: score}, nil
}
