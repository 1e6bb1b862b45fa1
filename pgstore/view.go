package pgstore

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/huedex/huedex/internal/store"
)

type view struct {
	*tx
	contents
}

func (s *pgStore) View(ctx context.Context, read func(store.View) error) error {
	return s.transact(ctx, beginRead, func(t *tx) error { return read(&view{t, newContents()}) })
}

func (v *view) Folders() ([]store.Folder, error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	return slices.Clone(l.folders), nil
}

func (v *view) Columns() ([]store.Column, error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	columns := make([]store.Column, len(l.columns))
	for i, c := range l.columns {
		columns[i] = c.Column
	}
	return columns, nil
}

func (v *view) records(sql string, args ...any) (records []store.Record, err error) {
	v.eachPicture(sql, args, func(p picture) {
		v.meet(p.ID)
		records, v.lacks[p.ID] = append(records, p.Record), p.lacks
	})
	err = v.send()
	return records, err
}

const selectPictures = "SELECT " + pictureFields + " FROM huedex.pictures WHERE "

func (v *view) Records(ids []store.ID) ([]store.Record, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := v.records(selectPictures+"id = ANY($1)", numbers(ids))
	slices.SortFunc(found, func(a, b store.Record) int { return cmp.Compare(a.ID, b.ID) })
	records := make([]store.Record, 0, len(found))
	for _, id := range ids {
		if i, exists := slices.BinarySearchFunc(found, id, func(r store.Record, id store.ID) int { return cmp.Compare(r.ID, id) }); exists {
			records = append(records, found[i])
		}
	}
	return records, err
}

func (v *view) Find(folder store.FolderID, key string) (store.Record, bool, error) {
	// Each half of the condition has its own index.
	found, err := v.records(selectPictures+"(place = $1 AND missing OR place = $1 AND NOT missing) AND folder = $2 AND key = $3 ORDER BY missing, id DESC LIMIT 1",
		placeOf(folder, key), folder, []byte(key))
	if len(found) == 0 {
		return store.Record{}, false, err
	}
	return found[0], true, err
}

func limitTo(limit int) string {
	if limit <= 0 {
		return ""
	}
	return " LIMIT " + strconv.Itoa(limit)
}

func (v *view) WithHash(hash store.Hash, limit int) ([]store.Record, error) {
	return v.records(selectPictures+"hash = $1 ORDER BY missing DESC, id"+limitTo(limit), [16]byte(hash))
}

func (v *view) List(listing store.Listing) ([]store.Record, error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	args, order := arguments{listing.After, listing.Missing}, " ORDER BY id"+limitTo(listing.Limit)
	query := "SELECT " + pictureFields + " FROM node.entries WHERE id > $1 AND missing = $2 AND " + l.condition(listing.Filter, &args) + order
	return v.records("SELECT * FROM ("+l.onEachNode(query)+") AS pages"+order, args...)
}

func (v *view) Dirs(folder store.FolderID) (dirs []string, err error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	var dir name
	v.each("SELECT dir FROM ("+l.onEachNode("SELECT dir FROM node.entries WHERE folder = $1 GROUP BY dir")+") AS dirs UNION SELECT dir FROM huedex.skips WHERE folder = $1",
		arguments{folder}, []any{&dir}, func() error {
			dirs = append(dirs, string(dir))
			return nil
		})
	err = v.send()
	return dirs, err
}

func (v *view) Files(folder store.FolderID, dir string) (files []store.File, err error) {
	var file store.File
	var key name
	var stamp int64
	const inDir = "folder = $1 AND dir_place = $2 AND dir = $3"
	v.each("SELECT key, stamp, id, missing FROM huedex.pictures WHERE "+inDir+" UNION ALL SELECT key, stamp, 0, false FROM huedex.skips WHERE "+inDir,
		arguments{folder, placeOf(folder, dir), []byte(dir)}, []any{&key, &stamp, (*int64)(&file.ID), &file.Missing}, func() error {
			_, file.Name = splitKey(string(key))
			file.Stamp = store.Stamp(stamp)
			files = append(files, file)
			return nil
		})
	err = v.send()
	return files, err
}

func (v *view) Skips(limit int) (skips []store.Skip, err error) {
	var skip store.Skip
	var stamp int64
	v.each("SELECT folder, key, stamp, kind, reason FROM huedex.skips WHERE kind <> '' ORDER BY folder, key"+limitTo(limit), nil,
		[]any{&skip.Folder, (*name)(&skip.Key), &stamp, (*name)(&skip.Kind), (*name)(&skip.Reason)}, func() error {
			skip.Stamp = store.Stamp(stamp)
			skips = append(skips, skip)
			return nil
		})
	err = v.send()
	return skips, err
}
