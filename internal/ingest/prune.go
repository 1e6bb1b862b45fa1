package ingest

import (
	"context"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// Prune forgets what [Pipeline.Prunable] lists, and returns the number of pictures.
func (p *Pipeline) Prune(ctx context.Context) (pruned int, _ error) {
	err := p.Prunable(ctx, func(_ crawl.Roots, page []store.Record) error {
		_, err := p.Store.Apply(ctx, &store.Batch{Delete: store.RecordIDs(page)})
		if err == nil {
			pruned += len(page)
		}
		return err
	})
	return pruned, err
}

// Prunable visits, a page at a time, the missing pictures of online folders whose files are not back.
func (p *Pipeline) Prunable(ctx context.Context, visit func(crawl.Roots, []store.Record) error) error {
	roots, err := p.readRoots(ctx)
	if err != nil {
		return err
	}
	online := store.Or{}
	for _, folder := range roots.Local() {
		if _, err := crawl.Empty(folder.Path); err == nil && !folder.Offline {
			online = append(online, store.Under{Folder: folder.ID})
		}
	}
	for page, err := range store.Pages(ctx, p.Store, store.Listing{Filter: online, Missing: true, Limit: commitSize}) {
		if err != nil {
			return err
		}
		var gone []store.Record
		for _, record := range page {
			back, err := p.isBack(ctx, roots, record)
			if err != nil {
				return err
			}
			if !back {
				gone = append(gone, record)
			}
		}
		if err := visit(roots, gone); err != nil {
			return err
		}
	}
	return nil
}

// isBack reports whether the next sync may find a missing picture in its place. For the sake
// of tags, any file that is not yet indexed counts, since it may be an edit.
func (p *Pipeline) isBack(ctx context.Context, roots crawl.Roots, record store.Record) (bool, error) {
	folder, _ := roots.Folder(record.Folder)
	tree := roots.Tree(folder)
	stat, _ := crawl.StatFile(tree.Path(record.Key))
	if !stat.Regular && !stat.Placeholder || !tree.Admits(record.Key) {
		return false, nil
	}
	taken, err := store.Read(ctx, p.Store, func(view store.View) (bool, error) {
		occupant, found, err := view.Find(record.Folder, record.Key)
		return found && !occupant.Missing, err
	})
	if taken || err != nil {
		return false, err
	}
	return len(record.Tags) > 0 || holds(ctx, p.Decoder, tree.Path(record.Key), record.Hash), nil
}
