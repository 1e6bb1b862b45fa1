package rank

import (
	"context"
	"sync/atomic"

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
	var taken atomic.Int64
	inParallel(workers, func() {
		for i := int(taken.Add(1)) - 1; i < len(segments); i = int(taken.Add(1)) - 1 {
			masks[i], _ = Select(ctx, selection, segments[i]) // It fails only with the context.
		}
	})
	return masks, ctx.Err()
}
