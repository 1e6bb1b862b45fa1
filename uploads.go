package huedex

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/feed"
	"github.com/huedex/huedex/internal/ingest/fetch"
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
			if !yield(ingest.Upload{Key: upload.Key, Tags: upload.Tags, Read: read}) {
				return
			}
		}
	}
}

// Feed is a catalog that has been read, and is ready for [Index.ImportFeed].
type Feed struct {
	// Notes tell how columns were read, where that may be a surprise.
	Notes []string
	// Gaps say what the feed is known to lack, such as a manifest that did not load.
	Gaps []string

	read *feed.Feed
}

// FeedOptions says how to read a feed.
type FeedOptions struct {
	// Content, if set, is read in place of the location, which may then be empty.
	Content io.Reader
	// Name tells this feed's pictures from others, for pruning. The default stands for its
	// location, so give a name if that changes from one export to the next.
	Name string
	// Root is the folder that a local feed's paths start from. The default is the feed's own,
	// or else the current one.
	Root string
	// Text are the columns whose cells are never numbers. Split are those whose cells hold
	// several values.
	Text, Split []string
}

// ReadFeed reads a catalog from a path or an http(s) URL, gzipped or not: a plain table, a
// Google Merchant feed, an export from Shopify, WooCommerce or exiftool, or a IIIF manifest or
// collection. A feed from a URL reaches no local file, and no address more private than its own.
func ReadFeed(ctx context.Context, location string, options FeedOptions) (*Feed, error) {
	read, err := feed.Read(ctx, location, feed.Options(options), fetch.Options{})
	if err != nil {
		return nil, err
	}
	return &Feed{Notes: read.Notes, Gaps: read.Gaps, read: read}, nil
}

// ImportOptions says what [Index.ImportFeed] does besides adding and updating.
type ImportOptions struct {
	// Prune deletes the pictures that an earlier import of the feed had, and that it now lacks.
	// If the feed is empty or looks cut short, nothing at all is changed.
	Prune bool
	// Force prunes by a feed that only looks cut short.
	Force    bool
	Progress func(Progress)
}

// FeedReport is a [SyncReport] with the number of pictures that were pruned.
type FeedReport struct {
	SyncReport
	Pruned int
}

// ImportFeed is [Index.Import] for a feed. It downloads only the pictures that have changed.
// A row that fails is reported, and keeps its earlier picture. Tags that are not the feed's stay.
func (ix *Index) ImportFeed(ctx context.Context, f *Feed, options ImportOptions) (FeedReport, error) {
	pipeline, err := ix.indexer(ctx, wholeIndex)
	if err != nil {
		return FeedReport{}, err
	}
	report, pruned, err := f.read.Import(ctx, pipeline, feed.ImportOptions{
		Prune: options.Prune, Force: options.Force, Progress: forward(options.Progress),
	})
	return FeedReport{SyncReport: publicReport(report), Pruned: pruned}, err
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
