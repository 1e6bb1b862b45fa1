package pgstore

import (
	"context"
	"slices"
	"strconv"

	"github.com/huedex/huedex/internal/store"
)

type view struct {
	*tx
	readCache
}

func (s *pgStore) View(ctx context.Context, read func(store.View) error) error {
	return s.ViewFeed(ctx, func(view store.FeedView) error { return read(view) })
}

func (s *pgStore) ViewFeed(ctx context.Context, read func(store.FeedView) error) error {
	return s.transact(ctx, beginRead, func(t *tx) error { return read(&view{t, newReadCache()}) })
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
	return l.storeColumns(), nil
}

func (v *view) records(sql string, args ...any) (records []store.Record, err error) {
	v.eachPicture(sql, args, func(p picture) {
		v.remember(p.ID)
		v.lacks[p.ID] = p.lacks
		records = append(records, p.Record)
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
	byID := make(map[store.ID]store.Record, len(found))
	for _, record := range found {
		byID[record.ID] = record
	}
	records := make([]store.Record, 0, len(found))
	for _, id := range ids {
		if record, exists := byID[id]; exists {
			records = append(records, record)
		}
	}
	return records, err
}

func (v *view) Find(folder store.FolderID, key string) (store.Record, bool, error) {
	// Each half of the condition has its own index.
	const query = selectPictures + `(place = $1 AND missing OR place = $1 AND NOT missing)
		AND folder = $2 AND key = $3 ORDER BY missing, id DESC LIMIT 1`
	found, err := v.records(query, placeOf(folder, key), folder, []byte(key))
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
	args := arguments{listing.After, listing.Missing}
	condition := "id > $1 AND missing = $2 AND " + l.condition(listing.Filter, &args)
	order := " ORDER BY id" + limitTo(listing.Limit)
	query := "SELECT " + pictureFields + " FROM node.entries WHERE " + condition + order
	return v.records("SELECT * FROM ("+l.onEachNode(query)+") AS pages"+order, args...)
}

func (v *view) Dirs(folder store.FolderID) (dirs []string, err error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	var dir name
	ofPictures := l.onEachNode("SELECT dir FROM node.entries WHERE folder = $1 GROUP BY dir")
	query := "SELECT dir FROM (" + ofPictures + ") AS dirs UNION SELECT dir FROM huedex.skips WHERE folder = $1"
	v.each(query, arguments{folder}, []any{&dir}, func() error {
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
	const query = "SELECT key, stamp, id, missing FROM huedex.pictures WHERE " + inDir +
		" UNION ALL SELECT key, stamp, 0, false FROM huedex.skips WHERE " + inDir
	args := arguments{folder, placeOf(folder, dir), []byte(dir)}
	v.each(query, args, []any{&key, &stamp, (*int64)(&file.ID), &file.Missing}, func() error {
		_, file.Name = store.SplitKey(string(key))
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
	const query = "SELECT folder, key, stamp, kind, reason FROM huedex.skips WHERE kind <> '' ORDER BY folder, key"
	fields := []any{&skip.Folder, (*name)(&skip.Key), &stamp, (*name)(&skip.Kind), (*name)(&skip.Reason)}
	v.each(query+limitTo(limit), nil, fields, func() error {
		skip.Stamp = store.Stamp(stamp)
		skips = append(skips, skip)
		return nil
	})
	err = v.send()
	return skips, err
}
