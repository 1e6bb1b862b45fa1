package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search/duplicates"
	"github.com/huedex/huedex/internal/store"
)

// SyncOptions says what [Index.Sync] and [Index.Watch] index.
type SyncOptions struct {
	// Folders are added if they are new. With none, all known ones are updated.
	Folders []string
	// Exclude are globs of files and folders to leave out, such as "*.png" or
	// "drafts/old". They are remembered for these folders.
	Exclude []string
	// ClearExclude forgets the remembered globs first.
	ClearExclude bool
	// Vips, unless it is nil, says whether the installed vips program reads the rarer formats,
	// such as JPEG XL and PSD. The index remembers it. Uploads never go to vips.
	Vips *bool
	// Progress, if set, is called about ten times a second, from one goroutine at a time.
	Progress func(Progress)
}

func (o SyncOptions) internal() ingest.Request {
	return ingest.Request{
		Folders: o.Folders, Exclude: o.Exclude, ClearExclude: o.ClearExclude,
		Vips: o.Vips, Progress: forward(o.Progress),
	}
}

// Progress says how many of the files that need reading have been read.
type Progress struct {
	Done, Total int
	// Counting is set while folders are still being listed, so Total may grow.
	Counting bool
}

// forward passes the write side's progress to a caller's function, which may be nil.
func forward(tell func(Progress)) func(ingest.Progress) {
	if tell == nil {
		return nil
	}
	return func(progress ingest.Progress) { tell(Progress(progress)) }
}

// SyncReport says what a sync or an import did.
type SyncReport struct {
	// Added counts new pictures. Updated counts those that were edited, came back
	// to their place, or were given the descriptors that they lacked.
	Added, Updated, Moved, Unchanged int
	// Missing counts the pictures whose files this run found to be gone.
	Missing int
	// Placeholders counts the files and folders that are offline because only iCloud or
	// OneDrive has them. They are never downloaded, and stay in the index if they are in it.
	Placeholders int
	// Skipped are the files that gave no picture, in this run or an earlier one.
	Skipped []Skipped
	// Offline are the folders that are absent, unreadable or suddenly empty.
	Offline []string
}

// Changed reports whether searches may now give other results.
func (r SyncReport) Changed() bool { return r.Added+r.Updated+r.Moved+r.Missing > 0 }

func publicReport(r ingest.Report) SyncReport {
	return SyncReport{
		Added: r.Added, Updated: r.Updated, Moved: r.Moved, Unchanged: r.Unchanged,
		Missing: r.Missing, Placeholders: r.Placeholders, Offline: r.Offline,
		Skipped: convertAll(r.Skipped, func(skipped ingest.Skipped) Skipped { return Skipped(skipped) }),
	}
}

// Skipped is a file that gave no picture.
type Skipped struct {
	Path string
	// Kind groups files that failed alike, such as "damaged".
	Kind   string
	Reason string
	// Known is set when an earlier run found this out, so the file was not read again.
	Known bool
}

// Report is the [SyncReport] of a [Pass].
type Report = SyncReport

// Pass is the outcome of one look at the folders during a watch.
type Pass struct {
	Report
	// Whole is set when every folder was scanned, rather than only what events named.
	Whole bool
	// Err is why the pass ended early. The next one tries again.
	Err error
}

// Sync brings the index in step with folders, reading only the files that have
// changed. A file that cannot be read is reported, and the run goes on. When the
// context is canceled, what was done is kept, and reported with the error.
func (ix *Index) Sync(ctx context.Context, options SyncOptions) (SyncReport, error) {
	pipeline, err := ix.indexer(ctx, wholeIndex)
	if err != nil {
		return SyncReport{}, err
	}
	// Even with nothing to commit, a merge may have been cut off, or accelerators be outdated.
	ix.store.RequestUpkeep()
	report, err := pipeline.Sync(ctx, options.internal())
	return publicReport(report), err
}

// Watch syncs, and then follows changes until the context ends, calling passed,
// if it is not nil, after each pass. It waits for files that are still being written.
func (ix *Index) Watch(ctx context.Context, options SyncOptions, passed func(Pass)) error {
	pipeline, err := ix.indexer(ctx, wholeIndex)
	if err != nil {
		return err
	}
	ix.store.RequestUpkeep()
	return pipeline.Watch(ctx, options.internal(), ix.prepareColumns, func(pass ingest.Pass) {
		if passed != nil {
			passed(Pass{Report: publicReport(pass.Report), Whole: pass.Whole, Err: pass.Err})
		}
	})
}

// Prune forgets the pictures whose files are gone, with their tags, and returns their number.
// It leaves alone offline folders, those of other hosts, and files that are back.
func (ix *Index) Prune(ctx context.Context) (int, error) {
	pipeline, err := ix.writer(wholeIndex)
	if err != nil {
		return 0, err
	}
	pruned, err := pipeline.Prune(ctx)
	if err != nil {
		return pruned, err
	}
	return pruned, duplicates.PruneNotes(ctx, pipeline.Store)
}

// Prunable lists the pictures that [Index.Prune] would forget, and changes nothing.
func (ix *Index) Prunable(ctx context.Context) (records []Record, _ error) {
	pipeline, err := ix.writer(wholeIndex)
	if err != nil {
		return nil, err
	}
	err = pipeline.Prunable(ctx, func(roots crawl.Roots, page []store.Record) error {
		records = append(records, publicRecords(roots, page)...)
		return nil
	})
	return records, err
}

// Remove takes a folder out of the index, with its pictures' tags, and returns the
// number of pictures. A part of an indexed folder is also excluded from later syncs.
func (ix *Index) Remove(ctx context.Context, folder string) (int, error) {
	pipeline, err := ix.writer(wholeIndex)
	if err != nil {
		return 0, err
	}
	return pipeline.Remove(ctx, folder)
}

// Relocate points the indexed folders at or under one path to another, keeping
// ids and tags, and returns their new paths. No picture is read.
func (ix *Index) Relocate(ctx context.Context, from, to string) ([]string, error) {
	pipeline, err := ix.writer(wholeIndex)
	if err != nil {
		return nil, err
	}
	return pipeline.Relocate(ctx, from, to)
}
