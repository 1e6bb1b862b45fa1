package huedex

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
)

// MaxKeyBytes is the length limit of a caller's key: 1,024.
const MaxKeyBytes = ingest.MaxKeyBytes

// Upload is a picture to keep under the caller's own key.
type Upload struct {
	Key string
	// Picture is a [File] or [Bytes]. The index keeps a reduced copy, not the file.
	Picture Source
	// Tags replace the picture's. If they are nil, a replaced picture keeps its own.
	Tags Tags
}

// Added says what became of an upload.
type Added struct {
	ID string
	// New is set when the key was not in use. Unchanged is set when it had this very file.
	New, Unchanged bool
	// Err is why the picture was not stored.
	Err error
}

// Add stores pictures under their keys, replacing those that are there. They are
// durable and searchable when it returns. A bad upload fails by itself, in its
// own result; if the context ends, those that were ready are stored.
func (ix *Index) Add(ctx context.Context, uploads ...Upload) ([]Added, error) {
	pipeline, err := ix.indexer(ctx, uploadsOnly)
	if err != nil {
		return nil, err
	}
	outcomes, err := pipeline.Upload(ctx, slices.Collect(ix.jobsOf(slices.Values(uploads))))
	results := make([]Added, len(outcomes))
	for i, outcome := range outcomes {
		results[i].Err = outcome.Err
		if outcome.Err == nil {
			results[i] = Added{ID: outcome.ID.String(), New: outcome.Added, Unchanged: outcome.Unchanged}
		}
	}
	return results, err
}

// Import is [Index.Add] for any number of pictures. As [Index.Sync] does, it commits
// about once a second, keeps what was done if the context ends, and fills in a method
// that was added. A skipped upload has its key as its path. Progress may be nil.
func (ix *Index) Import(ctx context.Context, uploads iter.Seq[Upload], progress func(Progress)) (SyncReport, error) {
	pipeline, err := ix.indexer(ctx, uploadsOnly)
	if err != nil {
		return SyncReport{}, err
	}
	report, err := pipeline.Import(ctx, ix.jobsOf(uploads), forward(progress))
	if err == nil && ix.reader.Scope == nil {
		err = pipeline.Fill(ctx)
	}
	return publicReport(report), err
}

// jobsOf gives an invalid upload a read that fails, so that it fails alone.
func (ix *Index) jobsOf(uploads iter.Seq[Upload]) iter.Seq[ingest.Upload] {
	return func(yield func(ingest.Upload) bool) {
		keys := map[string]bool{}
		for upload := range uploads {
			invalid := cmp.Or(ingest.CheckKey(upload.Key), ingest.CheckTags(upload.Tags))
			if keys[upload.Key] {
				invalid = store.Invalidf("the key %q is given twice", upload.Key)
			}
			keys[upload.Key] = true
			read := func(ctx context.Context, use func([]byte) error) error {
				if invalid != nil {
					return invalid
				}
				return upload.Picture.named.Read(ctx, ix.reader.Decoder, use)
			}
			tags := maps.Clone(upload.Tags)
			maps.DeleteFunc(tags, func(_ string, values []Value) bool { return len(values) == 0 })
			if !yield(ingest.Upload{Key: upload.Key, Tags: tags, Read: read}) {
				return
			}
		}
	}
}

// Delete forgets added pictures, named by [Key] or [ID], and returns how many of
// them existed. Files leave the index with their folder or by [Index.Prune].
func (ix *Index) Delete(ctx context.Context, pictures ...Source) (int, error) {
	ids, err := search.Read(ctx, ix.reader, func(s *search.Snapshot) ([]store.ID, error) {
		var ids []store.ID
		for _, source := range pictures {
			record, found, err := s.LookUp(source.named)
			switch {
			case err != nil:
				return nil, err
			case found && record.Folder != store.Uploads:
				return nil, store.Invalidf("%s is a file in an indexed folder, and would come back; "+
					"exclude it or remove its folder", source)
			case found:
				ids = append(ids, record.ID)
			}
		}
		slices.Sort(ids)
		return slices.Compact(ids), nil
	})
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	if _, err := ix.store.Apply(ctx, &store.Batch{Delete: ids}); err != nil {
		return 0, err
	}
	return len(ids), nil
}
