package embedded

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
)

var errOutdated = errors.New("the index changed while it was being read")

// view reads a snapshot. Most views never need the catalog's tables, so the transaction
// on those starts at the first query.
type view struct {
	*snapshot
	ctx   context.Context
	store *diskStore
	tx    *transaction
	// outdated is set if the tables had changed by then, so that the view must be made again.
	outdated bool
}

func (s *diskStore) View(ctx context.Context, read func(store.View) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	first := &view{ctx: ctx, store: s}
	if first.snapshot, err = s.latest(); err != nil {
		return err
	}
	err = first.run(read)
	if !first.outdated {
		return err
	}
	// This one has its transaction from the start, so no commit can outdate it.
	second := &view{ctx: ctx, store: s}
	if second.tx, second.snapshot, err = s.begin(readOnly); err != nil {
		return err
	}
	return second.run(read)
}

func (v *view) run(read func(store.View) error) error {
	defer func() {
		v.release()
		if v.tx != nil {
			v.tx.end()
		}
	}()
	return read(v)
}

// guard runs a call that reads segments.
func (v *view) guard(call func() error) error {
	if err := v.ctx.Err(); err != nil {
		return err
	}
	return segment.Guard(call)
}

// openTables starts the transaction, unless the view has one.
func (v *view) openTables() error {
	if err := v.ctx.Err(); err != nil || v.tx != nil {
		return err
	}
	tx, seen, err := v.store.begin(readOnly)
	if err != nil {
		return err
	}
	defer seen.release()
	if seen.tablesVersion != v.tablesVersion {
		tx.end()
		v.outdated = true
		return errOutdated
	}
	v.tx = tx
	return nil
}

// query is [transaction.each] on the tables as they were at the snapshot's commit.
func (v *view) query(query string, args, fields []any, visit func() error) error {
	if err := v.openTables(); err != nil {
		return err
	}
	return v.tx.each(query, args, fields, visit)
}

func (v *view) Folders() ([]store.Folder, error) {
	folders := slices.Clone(v.folders)
	for i := range folders {
		folders[i].Exclude = slices.Clone(folders[i].Exclude)
	}
	return folders, nil
}

func (v *view) Columns() ([]store.Column, error) { return v.storeColumns(), nil }

func (v *view) Totals() (store.Totals, error) {
	totals := store.Totals{
		Pictures:    map[store.FolderID]int{},
		Described:   map[store.Column]int{},
		ColumnBytes: map[store.Column]int64{},
		Skipped:     maps.Clone(v.skipped),
		LastID:      v.lastID,
		Identity:    v.identity,
		Revision:    int64(v.version),
	}
	delete(totals.Skipped, "")
	for _, file := range []string{catalogFile, logFile} {
		info, err := os.Stat(v.store.path(file))
		if err == nil {
			totals.Bytes += info.Size()
		} else if !errors.Is(err, fs.ErrNotExist) {
			return totals, err
		}
	}
	err := v.guard(func() error {
		for _, p := range v.parts {
			p.addTo(&totals, v.columns)
		}
		return nil
	})
	return totals, err
}

func (p *part) addTo(totals *store.Totals, columns []column) {
	totals.Missing += p.liveCount - p.presentCount
	for folder, count := range p.presentByFolder() {
		totals.Pictures[folder] += count
	}
	if p.inline == nil {
		totals.Bytes += int64(p.Size())
	}
	for _, c := range columns {
		stored := p.reader.Column(c.serial)
		if stored == nil {
			continue
		}
		spans := stored.Spans()
		totals.ColumnBytes[c.Column] += int64(spans[2].To - spans[0].From)
		if stored.Complete() {
			totals.Described[c.Column] += p.presentCount
		} else {
			totals.Described[c.Column] += intersect(p.present, stored.Has()).Count(p.Count)
		}
	}
}
