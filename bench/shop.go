package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/query"
)

// The sizes of a shop's vectors and of its list of color names.
const shopDimensions, shopNames = 64, 2000

// buildShop makes a folder with an index of another's pictures, to which it adds what a shop has:
// tags, vectors, color names, and one missing picture for each hundred.
func buildShop(ctx context.Context, from, dir string) error {
	gone := filepath.Join(dir, "gone")
	if err := os.MkdirAll(gone, 0o700); err != nil {
		return err
	}
	location := filepath.Join(dir, "index")
	if err := createSynced(ctx, location); err != nil {
		return err
	}
	ids, err := copyAsShop(ctx, from, location, gone)
	if err != nil {
		return err
	}
	ix, err := huedex.Open(ctx, location)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	_, err = ix.SetVectors(ctx, "style", func(yield func(huedex.Vector, error) bool) {
		values := make([]float32, shopDimensions)
		for _, id := range ids {
			for i := range values {
				values[i] = float32(random.NormFloat64())
			}
			if !yield(huedex.Vector{Picture: huedex.ID(id.String()), Values: values}, nil) {
				return
			}
		}
	})
	names := make([]query.Named, shopNames)
	for i := range names {
		names[i] = query.Named{Name: fmt.Sprint("Paint ", 1000+i), Color: query.Exact{R: uint8(i), G: uint8(i / 8), B: 90}}
	}
	return errors.Join(err, ix.ChangeColorNames(ctx, huedex.NameChange{Set: names}), ix.Close())
}

// createSynced makes an empty index. A server would take one that was never synced for
// an older version's, and rewrite its records while it is being timed.
func createSynced(ctx context.Context, location string) error {
	ix, err := huedex.Open(ctx, location, huedex.WithMethods("color", "look", "fingerprint"))
	if err != nil {
		return err
	}
	return errors.Join(errorOf(ix.Sync(ctx, huedex.SyncOptions{})), ix.Close())
}

func copyAsShop(ctx context.Context, from, to, gone string) (ids []store.ID, err error) {
	source, err := openCorpus(ctx, from)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	shop, err := openCorpus(ctx, to)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()
	return ids, source.View(ctx, func(view store.View) error {
		folders, err := view.Folders()
		if err != nil {
			return err
		}
		// The folders keep their ids, since they are added in the same order.
		for i := range folders {
			folders[i].ID = 0
		}
		added, err := shop.Apply(ctx, &store.Batch{Folders: append(folders, store.Folder{Path: gone})})
		if err != nil {
			return err
		}
		for page, err := range store.Pages(ctx, source, store.Listing{Limit: method.MaxSegmentRows * 99 / 100}) {
			if err != nil {
				return err
			}
			written, err := shop.stock(ctx, view, page, len(ids), added.Folders[len(folders)])
			if err != nil {
				return err
			}
			ids = append(ids, written...)
		}
		return nil
	})
}

// stock adds a page of pictures, of which the first has some number, and returns their ids.
func (c *corpus) stock(
	ctx context.Context, source store.View, page []store.Record, first int, gone store.FolderID,
) (ids []store.ID, err error) {
	var batch, losses store.Batch
	for i, record := range page {
		cells, err := source.Descriptors(record.ID, c.stored())
		if err != nil {
			return nil, err
		}
		record.ID = 0
		record.Tags = shopTags(first + i)
		name, _ := color.MainName(cells[0])
		record.Properties = store.Tags{ingest.MainColor: {huedex.Text(name.String())}}
		batch.Puts = append(batch.Puts, store.Put{Record: record, Descriptors: c.copyOf(cells)})
		if i%100 == 0 {
			record.Folder, record.Key = gone, fmt.Sprintf("%d.jpg", first+i)
			batch.Puts = append(batch.Puts, store.Put{Record: record, Descriptors: c.copyOf(cells)})
		}
	}
	applied, err := c.Apply(ctx, &batch)
	for i, written := range applied.Puts {
		if batch.Puts[i].Record.Folder == gone {
			losses.Gone = append(losses.Gone, written.ID)
		} else {
			ids = append(ids, written.ID)
		}
	}
	return ids, errors.Join(err, c.commit(ctx, &losses))
}

// shopTags has a value for each picture (sku), for each four (product), 30 values (brand),
// numbers in two spellings (price), and a name in two spellings (client).
func shopTags(n int) store.Tags {
	random := rand.New(rand.NewPCG(uint64(n), 3))
	one := func(format string, value any) []huedex.Value {
		return []huedex.Value{huedex.ParseValue(fmt.Sprintf(format, value))}
	}
	either := func(a, b string) string { return []string{a, b}[random.IntN(2)] }
	return store.Tags{
		"sku":     one("S%012x", random.Int64N(1<<48)),
		"product": one("P%d", n/4),
		"brand":   one("Brand%d", random.IntN(30)),
		"price":   one(either("%d", "%d.00"), 5+random.IntN(200)),
		"type":    syntheticRecord(n).Tags["type"],

		either("client", "Client"): one("Client%d", random.IntN(50)),
	}
}
