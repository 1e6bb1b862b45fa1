package rank

import (
	"context"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// SelectAll is [Select] for each of some segments, on the selection's workers.
func SelectAll(ctx context.Context, selection store.Selection, segments []Segment) ([]method.Mask, error) {
	workers := 1
	if len(selection.Terms) > 0 {
		workers = min(selection.Workers, len(segments))
	}
	masks := make([]method.Mask, len(segments))
	inParallel(workers, len(segments), func(i int) {
		masks[i], _ = Select(ctx, selection, segments[i]) // It fails only with the context.
	})
	return masks, ctx.Err()
}

// Select returns the allowed rows that no term rejects and that reach MinScore.
func Select(ctx context.Context, selection store.Selection, segment Segment) (method.Mask, error) {
	if len(selection.Terms) == 0 && selection.MinScore <= 1 {
		return segment.Allowed, ctx.Err()
	}
	s := &selectScan{
		scan:     newScan(ctx, selection.Terms, &segment),
		minScore: max(selection.MinScore, 0),
		selected: method.NewMask(segment.Count),
	}
	if s.minScore <= 1 {
		s.run(s)
	}
	return s.selected, ctx.Err()
}

// selectScan collects every row above a fixed threshold.
type selectScan struct {
	scan
	minScore float64
	selected method.Mask
}

func (s *selectScan) Threshold() float64 { return s.minScore }

func (s *selectScan) Offer(row int) {
	if s.admit(row) && !s.score(row, s.minScore).Rejected {
		s.selected.Add(row)
	}
}
