package search

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// ParseID reads an id as records show it.
func ParseID(text string) (store.ID, bool) {
	id, err := strconv.ParseInt(text, 10, 64)
	return store.ID(id), err == nil && id > 0
}

// LookUp returns the record that a source names, or false.
func (s *Snapshot) LookUp(source Source) (store.Record, bool, error) {
	switch source.Kind {
	case ByID:
		id, valid := ParseID(source.Name)
		if !valid {
			return store.Record{}, false, nil
		}
		records, err := s.Records([]store.ID{id})
		if len(records) == 0 {
			return store.Record{}, false, err
		}
		return records[0], true, err
	case ByKey:
		return s.Find(store.Uploads, source.Name)
	case ByPath:
		return s.lookUpPath(source.Name)
	}
	return store.Record{}, false, nil
}

// lookUpPath tries a link under its own name first, and then its target.
func (s *Snapshot) lookUpPath(path string) (store.Record, bool, error) {
	for _, resolve := range []func(string) (string, error){crawl.ResolveParent, crawl.Resolve} {
		resolved, err := resolve(path)
		if err != nil {
			return store.Record{}, false, err
		}
		folder, key, inside := s.Roots.Locate(resolved)
		if !inside {
			continue
		}
		if record, found, err := s.findFile(folder.ID, key); found || err != nil {
			return record, found, err
		}
	}
	return store.Record{}, false, nil
}

// findFile finds a RAW file that has a JPEG beside it under that JPEG.
func (s *Snapshot) findFile(folder store.FolderID, key string) (store.Record, bool, error) {
	record, found, err := s.Find(folder, key)
	if found && !record.Missing || err != nil || !picture.IsRAWName(key) {
		return record, found, err
	}
	for _, extension := range ingest.JPEGExtensions {
		jpeg, _, err := s.Find(folder, strings.TrimSuffix(key, filepath.Ext(key))+extension)
		if err != nil || ingest.RAWKey(jpeg) == key {
			return jpeg, err == nil, err
		}
	}
	return record, found, nil
}

// Require is LookUp with an error for a picture that is not in the index.
func (s *Snapshot) Require(source Source) (store.Record, error) {
	record, found, err := s.LookUp(source)
	if err == nil && !found {
		err = fmt.Errorf("%s is %w", source, store.ErrNotFound)
	}
	return record, err
}

// RequireAll returns the records of some pictures, up to the first that is not in the index.
func (r *Reader) RequireAll(ctx context.Context, sources []Source) ([]store.Record, error) {
	return Read(ctx, r, func(s *Snapshot) ([]store.Record, error) {
		var records []store.Record
		for _, source := range sources {
			record, err := s.Require(source)
			if err != nil {
				return records, err
			}
			records = append(records, record)
		}
		return records, nil
	})
}

// Content returns where the pixels of an indexed picture are: its file, or an upload's reduced
// copy. It never leads outside the indexed folders or the scope, even if a link does.
func (s *Snapshot) Content(record store.Record) (Source, error) {
	folder, inFolder := s.Roots.Folder(record.Folder)
	if !inFolder {
		data, err := s.ReducedCopy(record)
		return Source{Kind: ByBytes, Data: data}, err
	}
	unavailable := func(why string) (Source, error) {
		err := fmt.Errorf("the file of id %q is %s", record.ID, why)
		return Source{}, store.Mark(store.ErrUnavailable, err)
	}
	if folder.Host != s.Roots.Host {
		return unavailable("on another host")
	}
	target, err := filepath.EvalSymlinks(crawl.Tree{Root: folder.Path}.Path(record.Key))
	if err != nil || record.Missing {
		return unavailable("offline or gone")
	}
	if !s.Reaches(target) {
		return unavailable("a link that leads out of the indexed folders")
	}
	stat, err := crawl.StatFile(target)
	if stat.Placeholder {
		return unavailable("offline, in the cloud")
	}
	if err != nil || !stat.Regular {
		return unavailable("no longer a file")
	}
	return Source{Kind: ByPath, Name: target}, nil
}

// Load returns a picture's pixels, at most side on the long side. It holds no snapshot
// while it decodes.
func (r *Reader) Load(ctx context.Context, source Source, side int) (*picture.Picture, error) {
	if !source.isStored() {
		return r.decode(ctx, source, side)
	}
	var record store.Record
	content, err := Read(ctx, r, func(s *Snapshot) (_ Source, err error) {
		if record, err = s.Require(source); err != nil {
			return Source{}, err
		}
		return s.contentOf(record, source)
	})
	if err != nil {
		return nil, err
	}
	if original := r.loadOriginal(ctx, record, side); original != nil {
		return original, nil
	}
	decoded, err := r.decode(ctx, content, side)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return decoded, store.Mark(store.ErrUnavailable, err)
}

// decode turns to vips for a file in a rare format, if the index has asked for that.
func (r *Reader) decode(ctx context.Context, source Source, side int) (*picture.Picture, error) {
	decoded, err := source.Decode(ctx, r.Decoder, side)
	if !needsVips(source, err) {
		return decoded, err
	}
	decoder, err := Read(ctx, r, (*Snapshot).fileDecoder)
	if err != nil {
		return nil, err
	}
	return source.Decode(ctx, decoder, side)
}

// needsVips is never true for bytes, which may come from a stranger.
func needsVips(source Source, err error) bool {
	unsupported, ok := errors.AsType[*picture.UnsupportedError](err)
	return ok && unsupported.TryVips && source.Kind == ByPath
}

func (s *Snapshot) fileDecoder() (*picture.Decoder, error) { return ingest.FileDecoder(s, s.Decoder) }

// loadOriginal returns an imported picture from its local file, if the size is above that of
// its reduced copy. It returns nil unless the file still has the content that was imported.
func (r *Reader) loadOriginal(ctx context.Context, record store.Record, side int) (original *picture.Picture) {
	path := record.Properties.First(ingest.SourcePath)
	if path == "" || side <= gridSide {
		return nil
	}
	_ = ingest.ReadUnchanged(ctx, r.Decoder, path, record.Hash, func(data []byte) (err error) {
		original, _, err = r.Decoder.Decode(ctx, data, side)
		return err
	})
	return original
}

// gridSide is the largest size for which a reduced copy is good enough.
const gridSide = 480

var errNoVector = errors.New("has no current vector")

// Describe returns a picture's descriptor, from the index if that has a current one.
// The id is 0 for a picture that is not indexed.
func (s *Snapshot) Describe(ctx context.Context, m method.Method, source Source) (store.ID, []byte, error) {
	record, err := s.Require(source)
	indexed := err == nil
	if !indexed && (source.isStored() || !errors.Is(err, store.ErrNotFound)) {
		return 0, nil, err
	}
	if indexed && source.Region == nil && (source.isStored() || ingest.IsCurrent(ctx, s.Decoder, record, source.Name)) {
		stored, err := s.Descriptor(record, ingest.ColumnOf(m))
		if stored != nil || err != nil {
			return record.ID, stored, err
		}
	}
	if column := m.Column(); column.Supplied {
		_, name, _ := strings.Cut(column.Spec, "=")
		return 0, nil, store.Invalidf("%s %w named %s; store one, or give the vector itself", source, errNoVector, name)
	}
	if source.isStored() {
		if source, err = s.contentOf(record, source); err != nil {
			return 0, nil, err
		}
	}
	working, err := source.Decode(ctx, s.Decoder, picture.WorkingSide)
	if needsVips(source, err) {
		var decoder *picture.Decoder
		if decoder, err = s.fileDecoder(); err == nil {
			working, err = source.Decode(ctx, decoder, picture.WorkingSide)
		}
	}
	if err != nil {
		return 0, nil, err
	}
	defer working.Release()
	return record.ID, method.Descriptor(m, working), nil
}
