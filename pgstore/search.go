package pgstore

import (
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/rank"
)

func (v *view) Search(plan store.Plan) (result store.Result, err error) {
	l, err := v.layout()
	if err != nil {
		return result, err
	}
	s := l.source(plan.Selection)
	uncovered := "SELECT count(*) FROM node.pictures WHERE " + s.passing
	if !s.stored {
		v.count(uncovered, s.args, &result.Uncovered)
		err = v.send()
		return result, err
	}
	if len(plan.Terms) > 0 {
		v.count(uncovered+" AND "+lacksAny(bitsOf(s.columns)), s.args, &result.Uncovered)
	}
	hits, settled, err := v.searchNearby(plan, s)
	if err == nil && !settled {
		hits, err = v.searchAll(plan, s)
	}
	result.Hits = hits
	return result, err
}

// searchAll scores every picture, so its answer is exact.
func (v *view) searchAll(plan store.Plan, s source) ([]store.Hit, error) {
	suffix := ""
	if len(plan.Terms) == 0 {
		// All score 1, so the page is the next ids.
		if s.args = s.args.clone(); plan.After != nil && plan.After.Score == 1 {
			suffix = " AND id > " + s.args.add(plan.After.ID, "bigint")
		}
		suffix += " ORDER BY id" + limitTo(max(plan.Top, 1))
	}
	ranking := rank.New(plan)
	err := v.stream(s, suffix, func(c *chunk) error { return ranking.Scan(v.ctx, c.segment()) })
	return ranking.Hits(), err
}
