package ingest

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// Sync brings the index in step with folders. When it is canceled it keeps what
// was done, and reports that with the error.
func (p *Pipeline) Sync(ctx context.Context, request Request) (Report, error) {
	paths, err := p.register(ctx, request)
	if err != nil {
		return Report{}, err
	}
	r := &run{Pipeline: p, progress: request.Progress, retry: true}
	return r.sync(ctx, func(roots crawl.Roots) []scope { return scopesOf(roots, paths) })
}

// run is one pass over some folders. It has three phases:
//
//  1. survey.go compares names and stamps, and examine.go reads the files that differ.
//     Files that are plainly new, merely touched, or moved with their folder are committed at once.
//  2. resolve.go has package identity match the other files with records, and carry.go
//     commits the outcome.
//  3. fill.go adds the descriptors that pictures lack.
type run struct {
	*Pipeline
	progress func(Progress)
	// hints is set while watching: it learns of directories, and of files still being written.
	hints *crawl.Hints
	// retry is set when the files that met a limit are to be tried again.
	retry bool

	roots crawl.Roots
	// files decodes the files in folders. Uploads have the pipeline's own decoder.
	files *picture.Decoder
	// fresh is set when the index has no pictures, so that nothing can have moved.
	fresh bool
	// inventory is nil for an embedded index, whose look-ups cost next to nothing.
	inventory *inventory
	tally     tally
	// mounts are the paths at which the walk has met other drives.
	mounts []string

	mu sync.Mutex
	// undecided and departures are what the first phase leaves to the second.
	undecided  []*task
	departures []departure
	// claimed has the records that a file has taken along in the first phase.
	claimed store.IDSet
	// repeated has the contents that several records share, which are slow to look up.
	repeated sync.Map
	// plainFacts has the facts that tasks share.
	plainFacts sync.Map
}

func (r *run) sync(ctx context.Context, choose func(crawl.Roots) []scope) (Report, error) {
	err := r.phases(ctx, choose)
	return r.tally.final(), err
}

func (r *run) phases(ctx context.Context, choose func(crawl.Roots) []scope) error {
	walked, err := r.scan(ctx, choose)
	// A drive becomes a folder of its own, so that it can go offline by itself.
	for err == nil && len(r.mounts) > 0 {
		var paths []string
		if paths, err = r.register(ctx, Request{Folders: r.mounts}); err != nil {
			return err
		}
		r.mounts = nil
		var more []scope
		more, err = r.scan(ctx, func(roots crawl.Roots) []scope {
			return slices.DeleteFunc(scopesOf(roots, paths), func(s scope) bool { return slices.Contains(walked, s) })
		})
		walked = append(walked, more...)
	}
	if err != nil {
		return err
	}
	if err := r.resolve(ctx); err != nil {
		return err
	}
	if err := r.dropVacatedRoots(ctx); err != nil {
		return err
	}
	return r.fill(ctx, walked)
}

// readSettings reads the folders, and how their files are decoded.
func (r *run) readSettings(ctx context.Context) (err error) {
	if r.roots, err = r.readRoots(ctx); err != nil {
		return err
	}
	r.files, err = store.Read(ctx, r.Store, func(view store.View) (*picture.Decoder, error) {
		return FileDecoder(view, r.Decoder)
	})
	return err
}

// scan runs the first phase on those of the chosen scopes that are online, and returns them.
func (r *run) scan(ctx context.Context, choose func(crawl.Roots) []scope) (scopes []scope, err error) {
	if err := r.readSettings(ctx); err != nil {
		return nil, err
	}
	totals, err := read(ctx, r.Store, store.View.Totals)
	if err != nil {
		return nil, err
	}
	records := totals.Missing
	for _, count := range totals.Pictures {
		records += count
	}
	r.fresh = records == 0
	if r.Host != "" {
		r.inventory = &inventory{records: records}
	}
	if scopes, err = r.checkOnline(ctx, choose(r.roots), totals); err != nil {
		return nil, err
	}
	if scopes, err = r.checkVolumes(ctx, scopes); err != nil || len(scopes) == 0 {
		return nil, err
	}
	return scopes, process(ctx, r, r.examine, func(ctx context.Context, out outlet[*task]) error {
		return r.survey(ctx, scopes, out)
	})
}

// checkOnline marks folders as offline or back, and returns the scopes that can be walked.
func (r *run) checkOnline(ctx context.Context, scopes []scope, totals store.Totals) ([]scope, error) {
	var batch store.Batch
	for i, folder := range r.roots.Folders {
		if !slices.ContainsFunc(scopes, in(folder)) {
			continue
		}
		empty, err := crawl.Empty(folder.Path)
		if errors.Is(err, crawl.ErrPrivacy) {
			r.tally.skip(skippedFor(folder.Path, err))
		}
		offline := err != nil || empty && totals.Pictures[folder.ID] > 0
		if offline {
			scopes = slices.DeleteFunc(scopes, in(folder))
			r.tally.report.Offline = append(r.tally.report.Offline, folder.Path)
		}
		if offline != folder.Offline {
			r.roots.Folders[i].Offline = offline
			batch.Folders = append(batch.Folders, r.roots.Folders[i])
		}
	}
	if len(batch.Folders) == 0 {
		return scopes, nil
	}
	_, err := r.Store.Apply(ctx, &batch)
	return scopes, err
}

func (r *run) path(folder store.FolderID, key string) string {
	root, _ := r.roots.Folder(folder)
	return crawl.Tree{Root: root.Path}.Path(key)
}
