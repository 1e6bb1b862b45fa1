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

// view reads a snapshot. Only skips and reduced copies need the catalog, so its
// transaction starts when one of those is asked for.
type view struct {
	*snapshot
	ctx   context.Context
	store *diskStore
	tx    *transaction
	// moved is set once something that the snapshot needs is found to be gone.
	moved bool
}

func (s *diskStore) View(ctx context.Context, read func(store.View) error) error {
	for again := false; ; again = true {
		if err := ctx.Err(); err != nil {
			return err
		}
		v := &view{ctx: ctx, store: s}
		if err := v.run(read, again); !v.moved {
			return err
		}
	}
}

// run calls read. With pin, it first takes hold of all that a commit could take away.
func (v *view) run(read func(store.View) error, pin bool) (err error) {
	if pin {
		v.tx, v.snapshot, err = v.store.begin(readOnly)
	} else {
		v.snapshot, err = v.store.latest()
	}
	if err != nil {
		return err
	}
	defer func() {
		if v.release(); v.tx != nil {
			v.tx.end()
		}
	}()
	if pin {
		if err := v.do(v.mapAll); err != nil {
			return err
		}
	}
	return read(v)
}

// do runs one of the view's calls, and returns what it failed with.
func (v *view) do(call func()) (err error) {
	defer func() { v.moved = v.moved || errors.Is(err, errMoved) }()
	defer segment.Catch(&err, segment.Guard())
	must(v.ctx.Err())
	call()
	return nil
}

func must(err error) {
	if err != nil {
		panic(segment.Abort{Err: err})
	}
}

func (s *snapshot) mapAll() {
	for _, p := range s.parts {
		p.reader()
	}
}

// catalog returns a transaction that sees the snapshot's skips and copies.
func (v *view) catalog() *transaction {
	if v.tx == nil {
		tx, seen, err := v.store.begin(readOnly)
		must(err)
		defer seen.release()
		if seen.sideVersion != v.sideVersion {
			tx.end()
			must(errMoved)
		}
		v.tx = tx
	}
	return v.tx
}

func (v *view) Folders() ([]store.Folder, error) {
	folders := slices.Clone(v.folders)
	for i := range folders {
		folders[i].Exclude = slices.Clone(folders[i].Exclude)
	}
	return folders, nil
}

func (v *view) Columns() ([]store.Column, error) {
	columns := make([]store.Column, len(v.columns))
	for i, c := range v.columns {
		columns[i] = c.Column
	}
	return columns, nil
}

func (v *view) Totals() (store.Totals, error) {
	totals := store.Totals{
		Pictures:    map[store.FolderID]int{},
		Described:   map[store.Column]int{},
		ColumnBytes: map[store.Column]int64{},
		Skipped:     maps.Clone(v.skipped),
		LastID:      v.lastID,
		Identity:    v.identity,
	}
	delete(totals.Skipped, "")
	err := v.do(func() {
		for _, p := range v.parts {
			totals.Missing += p.liveCount - p.presentCount
			for folder, count := range p.presentByFolder() {
				totals.Pictures[folder] += count
			}
			for _, c := range v.columns {
				layout := p.layoutOf(c.serial)
				if layout == nil {
					continue
				}
				spans := layout.Spans()
				from, to := spans[0].From, spans[2].To
				totals.ColumnBytes[c.Column] += int64(to - from)
				if layout.Complete() {
					totals.Described[c.Column] += p.presentCount
				} else {
					totals.Described[c.Column] += intersect(p.present, p.having(c.serial)).Count(p.Count)
				}
			}
			if p.inline == nil {
				totals.Bytes += int64(p.Size())
			}
		}
		for _, suffix := range []string{"", "-wal"} {
			if info, err := os.Stat(v.store.path(catalogFile + suffix)); !errors.Is(err, fs.ErrNotExist) {
				must(err)
				totals.Bytes += info.Size()
			}
		}
	})
	return totals, err
}
