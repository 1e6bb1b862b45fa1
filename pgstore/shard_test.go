package pgstore

import (
	"context"
	"testing"

	"github.com/huedex/huedex/internal/index"
	"github.com/huedex/huedex/internal/index/indextest"
)

func TestContractOnShards(t *testing.T) {
	// An index gets its shards when it is created.
	unused := map[string][]string{}
	indextest.Run(t, func(ctx context.Context, url string, options index.Options) (index.Store, error) {
		if shards := unused[url]; shards != nil && options.Create {
			delete(unused, url)
			if err := Shard(ctx, url, shards...); err != nil {
				return nil, err
			}
		}
		return Open(ctx, url, options)
	}, func(t *testing.T) string {
		url := database(t, 0)
		unused[url] = []string{database(t, 1), database(t, 2)}
		return url
	})
}
