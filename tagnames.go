package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/index"
)

// TagNames lists, in order, the names under which some picture has a tag.
func (ix *Index) TagNames(ctx context.Context) ([]string, error) {
	return index.Read(ctx, ix.store, index.View.TagNames)
}
