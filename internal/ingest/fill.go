package ingest

import (
	"context"
	"slices"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// Fill describes again the pictures that lack a column, as after a method was
// added, a new version was installed, or a repair dropped something. Every sync ends so.
func (p *Pipeline) Fill(ctx context.Context) error {
	r := &run{Pipeline: p}
	if err := r.readSettings(ctx); err != nil {
		return err
	}
	return r.fill(ctx, nil)
}

func (r *run) fill(ctx context.Context, surveyed []scope) error {
	// An upload's reduced copy would give worse descriptors than the outdated ones.
	isFile := store.Not{Filter: store.Under{Folder: store.Uploads}}
	lacking := store.Or{store.And{isFile, store.HasTag{Key: outdated}}, store.HasTag{Key: converted}}
	for _, column := range r.Columns {
		lacking = append(lacking, store.Lacks{Column: column.Column})
	}
	readable := store.Or{store.Under{Folder: store.Uploads}}
	for _, folder := range r.roots.Local() {
		if !folder.Offline {
			readable = append(readable, store.Under{Folder: folder.ID})
		}
	}
	refill := func(ctx context.Context, record *store.Record) (change, error) {
		c, err := r.refill(ctx, *record)
		covers := func(s scope) bool { return s.folder == record.Folder && s.covers(crawl.Parent(record.Key)) }
		switch {
		case c.put == nil || r.tally.wasCounted(record.ID):
		case slices.ContainsFunc(surveyed, covers):
			c.outcome = completed
		default:
			c.outcome = updated
		}
		return c, err
	}
	return process(ctx, r, refill, func(ctx context.Context, out outlet[*store.Record]) error {
		listing := store.Listing{Filter: store.And{lacking, readable}, Limit: commitSize}
		for page, err := range store.Pages(ctx, r.Store, listing) {
			for i := 0; i < len(page) && err == nil; i++ {
				page[i].Tags = nil
				err = out.queue(&page[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *run) refill(ctx context.Context, record store.Record) (change, error) {
	working, err := r.reload(ctx, record)
	if err := endOfRun(ctx, err); err != nil || working == nil {
		// It stays uncovered, which searches report. Its file is left to its own folder's sync.
		return change{}, err
	}
	if isOutdated(record) && record.Folder != store.Uploads {
		delete(record.Properties, outdated)
		return change{put: &store.Put{Record: record, Descriptors: Describe(working, r.Columns)}}, nil
	}
	stored, err := read(ctx, r.Store, func(view store.View) ([]store.Descriptor, error) {
		return r.storedDescriptors(view, record.ID)
	})
	lacking := slices.DeleteFunc(slices.Clone(r.Columns), func(column Column) bool {
		if IsColor(column.Column) && len(record.Properties[converted]) > 0 {
			return false
		}
		return descriptorIn(stored, column.Column) != nil
	})
	return change{put: &store.Put{Record: record, Descriptors: Describe(working, lacking)}}, err
}

// reload returns a picture as it was indexed, or nil if it can no longer be had.
func (r *run) reload(ctx context.Context, record store.Record) (working *picture.Picture, err error) {
	if record.Folder != store.Uploads {
		path := r.path(record.Folder, record.Key)
		err = ReadUnchanged(ctx, r.files, path, record.Hash, func(data []byte) (err error) {
			working, _, err = r.files.Decode(ctx, data, picture.WorkingSide)
			return err
		})
		return working, err
	}
	data, err := read(ctx, r.Store, func(view store.View) ([]byte, error) { return view.ReducedCopy(record.ID) })
	if err == nil {
		working, _, err = r.Decoder.Decode(ctx, data, picture.WorkingSide)
	}
	return working, err
}
