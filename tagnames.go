package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/store"
)

// TagNames lists, in order, the names under which some picture has a tag.
func (ix *Index) TagNames(ctx context.Context) ([]string, error) {
	return store.Read(ctx, ix.store, store.View.TagNames)
}
