package huedex

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
)

// MaxKeyBytes is the length limit of a caller's key.
const MaxKeyBytes = 1024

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
	pipeline, err := ix.pipeline(ctx)
	if err != nil {
		return nil, err
	}
	outcomes, err := pipeline.Upload(ctx, slices.Collect(ix.jobsOf(slices.Values(uploads))))
	results := make([]Added, len(outcomes))
	for i, outcome := range outcomes {
		if results[i].Err = outcome.Err; outcome.Err == nil {
			results[i] = Added{ID: outcome.ID.String(), New: outcome.Added, Unchanged: outcome.Unchanged}
		}
	}
	return results, err
}

// Import is [Index.Add] for any number of pictures. As [Index.Sync] does, it commits
// about once a second, keeps what was done if the context ends, and fills in a method
// that was added. A skipped upload has its key as its path. Progress may be nil.
func (ix *Index) Import(ctx context.Context, uploads iter.Seq[Upload], progress func(Progress)) (SyncReport, error) {
	pipeline, err := ix.pipeline(ctx)
	if err != nil {
		return SyncReport{}, err
	}
	report, err := pipeline.Import(ctx, ix.jobsOf(uploads), progress)
	if err != nil {
		return report, err
	}
	return report, pipeline.Fill(ctx)
}

// jobsOf gives an invalid upload a read that fails, so that it fails alone.
func (ix *Index) jobsOf(uploads iter.Seq[Upload]) iter.Seq[ingest.Upload] {
	return func(yield func(ingest.Upload) bool) {
		keys := map[string]bool{}
		for upload := range uploads {
			invalid := upload.check()
			if keys[upload.Key] {
				invalid = invalidf("the key %q is given twice", upload.Key)
			}
			keys[upload.Key] = true
			read := func(ctx context.Context, use func([]byte) error) error {
				if invalid != nil {
					return invalid
				}
				return upload.Picture.read(ctx, ix.decoder, use)
			}
			if !yield(ingest.Upload{Key: upload.Key, Tags: withoutEmpty(upload.Tags), Read: read}) {
				return
			}
		}
	}
}

func (u Upload) check() error {
	if u.Key == "" {
		return invalidf("the key is empty")
	}
	if err := checkText("a key", u.Key, MaxKeyBytes); err != nil {
		return err
	}
	return checkTags(u.Tags)
}

func checkText(what, text string, limit int) error {
	if len(text) > limit {
		return invalidf("%s has %d bytes; the limit is %d", what, len(text), limit)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return invalidf("%s must be UTF-8 text with no NUL, unlike %q", what, text)
	}
	return nil
}

// Delete forgets added pictures, named by [Key] or [ID], and returns how many of
// them existed. Files leave the index with their folder or by [Index.Prune].
func (ix *Index) Delete(ctx context.Context, pictures ...Source) (int, error) {
	ids, err := inSnapshot(ctx, ix, func(s snapshot) (ids []store.ID, _ error) {
		seen := map[store.ID]bool{}
		for _, source := range pictures {
			record, found, err := s.lookUp(source)
			if err != nil {
				return nil, err
			}
			if found && record.Folder != store.Uploads {
				return nil, invalidf("%s is a file in an indexed folder, and would come back; exclude it or remove its folder", source)
			}
			if found && !seen[record.ID] {
				ids, seen[record.ID] = append(ids, record.ID), true
			}
		}
		return ids, nil
	})
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	if err := ix.apply(ctx, &store.Batch{Delete: ids}); err != nil {
		return 0, err
	}
	return len(ids), nil
}
