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
	_, err := (&run{Pipeline: p}).sync(ctx, nil)
	return err
}

func (r *run) fill(ctx context.Context, scopes []scope) error {
	lacking, readable := store.Or{}, store.Or{store.Under{Folder: store.Uploads}}
	for _, column := range r.Columns {
		lacking = append(lacking, store.Lacks{Column: column.Column})
	}
	for _, folder := range r.roots.Local() {
		if !folder.Offline {
			readable = append(readable, store.Under{Folder: folder.ID})
		}
	}
	listing := store.Listing{Filter: store.And{lacking, readable}, Limit: commitSize}
	refill := func(ctx context.Context, record *store.Record) (change, error) { return r.refill(ctx, record, scopes) }
	return process(ctx, r, refill, func(ctx context.Context, queue func(*store.Record) error, _ func(change) error) error {
		for page, err := range store.Pages(ctx, r.Store, listing) {
			for i := 0; i < len(page) && err == nil; i++ {
				page[i].Tags = nil
				err = queue(&page[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *run) refill(ctx context.Context, record *store.Record, scopes []scope) (change, error) {
	working, err := r.reload(ctx, record)
	if err := endOfRun(ctx, err); err != nil {
		return change{}, err
	}
	if working == nil {
		// It stays uncovered, which searches report. Its file is left to its own folder's sync.
		return change{}, nil
	}
	lacking, err := read(ctx, r.Store, func(view store.View) ([]Column, error) { return r.lacking(view, record.ID) })
	c := change{put: &store.Put{Record: *record, Descriptors: Describe(working, lacking)}, count: countUpdated}
	surveyed := slices.ContainsFunc(scopes, func(s scope) bool { return s.folder == record.Folder && s.covers(crawl.Parent(record.Key)) })
	if r.claimed[record.ID] { // nothing claims any more, so this needs no lock
		c.count = nil
	} else if surveyed {
		c.count = func(report *Report) { report.Updated, report.Unchanged = report.Updated+1, max(0, report.Unchanged-1) }
	}
	return c, err
}

func (p *Pipeline) lacking(view store.View, id store.ID) ([]Column, error) {
	columns := make([]store.Column, len(p.Columns))
	for i, column := range p.Columns {
		columns[i] = column.Column
	}
	descriptors, err := view.Descriptors(id, columns)
	var lacking []Column
	for i, descriptor := range descriptors {
		if descriptor == nil {
			lacking = append(lacking, p.Columns[i])
		}
	}
	return lacking, err
}

// reload returns a picture as it was indexed, or nil if it can no longer be had.
func (r *run) reload(ctx context.Context, record *store.Record) (working *picture.Picture, err error) {
	if record.Folder == store.Uploads {
		data, err := read(ctx, r.Store, func(view store.View) ([]byte, error) { return view.ReducedCopy(record.ID) })
		if err == nil {
			working, _, err = r.Decoder.Decode(ctx, data, picture.WorkingSide)
		}
		return working, err
	}
	path := r.path(record.Folder, record.Key)
	if stat, err := crawl.StatFile(path); err != nil || !stat.Regular {
		return nil, err
	}
	err = r.Decoder.Read(ctx, path, func(data []byte) (err error) {
		if hashOf(data) == record.Hash {
			working, _, err = r.Decoder.Decode(ctx, data, picture.WorkingSide)
		}
		return err
	})
	return working, err
}
