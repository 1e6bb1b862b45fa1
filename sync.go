package huedex

import (
	"context"
	"errors"

	"github.com/huedex/huedex/internal/ingest"
)

// maxWorkers keeps the indexing of camera JPEGs under 300 MB. So many already outrun most disks.
const maxWorkers = 16

// SyncOptions says what [Index.Sync] and [Index.Watch] index.
type SyncOptions struct {
	// Folders are added if they are new. With none, all known ones are updated.
	Folders []string
	// Exclude are globs of files and folders to leave out, such as "*.png" or
	// "drafts/old". They are remembered for these folders.
	Exclude []string
	// ClearExclude forgets the remembered globs first.
	ClearExclude bool
	// Progress, if set, is called about ten times a second, from one goroutine at a time.
	Progress func(Progress)
}

type (
	// SyncReport counts the pictures that a sync found Added, Updated, Moved,
	// Unchanged and Missing, and lists the Skipped files and the Offline folders.
	SyncReport = ingest.Report
	// Skipped is a file that gave no picture: its Path, its Kind of failure and the Reason.
	Skipped = ingest.Skipped
	// Progress has the files Done and their Total, which grows while Counting is set.
	Progress = ingest.Progress
	// Pass is the report of one look at the folders during a watch, with its Err.
	Pass = ingest.Pass
)

// Sync brings the index in step with folders, reading only the files that have
// changed. A file that cannot be read is reported, and the run goes on. When the
// context is canceled, what was done is kept, and reported with the error.
func (ix *Index) Sync(ctx context.Context, options SyncOptions) (SyncReport, error) {
	pipeline, err := ix.pipeline(ctx)
	if err != nil {
		return SyncReport{}, err
	}
	// Even with nothing to commit, a merge may have been cut off, or accelerators be outdated.
	ix.upkeep.request()
	report, err := pipeline.Sync(ctx, ingest.Request(options))
	return report, markBadGlob(err)
}

// Watch syncs, and then follows changes until the context ends, calling passed,
// if it is not nil, after each pass. It waits for files that are still being written.
func (ix *Index) Watch(ctx context.Context, options SyncOptions, passed func(Pass)) error {
	pipeline, err := ix.pipeline(ctx)
	if err != nil {
		return err
	}
	if passed == nil {
		passed = func(Pass) {}
	}
	ix.upkeep.request()
	return markBadGlob(pipeline.Watch(ctx, ingest.Request(options), ix.writtenColumns, passed))
}

func (ix *Index) pipeline(ctx context.Context) (*ingest.Pipeline, error) {
	columns, err := ix.writtenColumns(ctx)
	return &ingest.Pipeline{
		Store: ix.store, Decoder: ix.decoder, Columns: columns, Workers: min(ix.threads, maxWorkers),
		Host: ix.host, IndexDir: ix.dir, Committed: ix.upkeep.request,
	}, err
}

func markBadGlob(err error) error {
	if _, bad := errors.AsType[ingest.GlobError](err); bad {
		return mark(ErrInvalid, err)
	}
	return err
}
