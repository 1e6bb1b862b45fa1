package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// Sync brings the index in step with folders. When it is canceled it keeps what
// was done, and reports that with the error.
func (p *Pipeline) Sync(ctx context.Context, request Request) (Report, error) {
	scopes, err := p.register(ctx, request)
	if err != nil {
		return Report{}, err
	}
	return (&run{Pipeline: p, progress: request.Progress}).sync(ctx, scopes)
}

// run is one pass over some scopes.
type run struct {
	*Pipeline
	progress func(Progress)
	// hints is set while watching: it learns of directories, and of files still being written.
	hints *crawl.Hints
	// copies is also set only while watching.
	copies *recentCopies

	roots crawl.Roots
	// fresh is set when the index has no pictures, so that nothing can have moved.
	fresh bool
	tally tally

	mu sync.Mutex
	// claimed has the pictures that this run has found again under some name, and
	// for each whether the report counts that as a change.
	claimed map[store.ID]bool
	// round is the weakest evidence that counts so far, and postponed has the files that wait for each later one.
	round     evidence
	postponed [sameNameOnly + 1][]*task
	// vanished pictures are missing from these places, unless they turn up elsewhere.
	vanished map[store.ID]place
}

// task is a file to read.
type task struct {
	place
	stamp store.Stamp
	// known is the picture that the index has under this name, or 0.
	known store.ID
	// hash is set once the file has been read.
	hash store.Hash
}

func (r *run) sync(ctx context.Context, scopes []scope) (Report, error) {
	err := r.phases(ctx, scopes)
	return r.report(), err
}

// report is for a run that has ended.
func (r *run) report() Report {
	report := r.tally.report
	slices.SortFunc(report.Skipped, func(a, b Skipped) int { return cmp.Compare(a.Path, b.Path) })
	return report
}

func (r *run) phases(ctx context.Context, scopes []scope) (err error) {
	if r.roots, err = r.Pipeline.roots(ctx); err != nil {
		return err
	}
	totals, err := read(ctx, r.Store, store.View.Totals)
	if err != nil {
		return err
	}
	r.fresh, r.claimed, r.vanished = totals.Missing == 0, map[store.ID]bool{}, map[store.ID]place{}
	for _, count := range totals.Pictures {
		r.fresh = r.fresh && count == 0
	}
	if scopes, err = r.reachable(ctx, scopes, totals); err != nil {
		return err
	}
	err = process(ctx, r, r.examine, func(ctx context.Context, queue func(*task) error, commit func(change) error) error {
		return r.survey(ctx, scopes, queue, commit)
	})
	if err != nil {
		return err
	}
	if err := r.laterRounds(ctx); err != nil {
		return err
	}
	if err := r.markMissing(ctx); err != nil {
		return err
	}
	return r.fill(ctx, scopes)
}

// reachable marks folders as offline or back, and returns the scopes that can be walked.
func (r *run) reachable(ctx context.Context, scopes []scope, totals store.Totals) ([]scope, error) {
	var batch store.Batch
	for i, folder := range r.roots.Folders {
		inFolder := func(s scope) bool { return s.folder == folder.ID }
		if !slices.ContainsFunc(scopes, inFolder) {
			continue
		}
		empty, err := crawl.Empty(folder.Path)
		offline := err != nil || empty && totals.Pictures[folder.ID] > 0
		if offline {
			scopes = slices.DeleteFunc(slices.Clone(scopes), inFolder)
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
	_, err := r.apply(ctx, &batch)
	return scopes, err
}

func (r *run) postpone(t *task, round evidence) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.postponed[round] = append(r.postponed[round], t)
	r.tally.update(func(_ *Report, progress *Progress) { progress.Done--; progress.Total-- })
}

func (r *run) laterRounds(ctx context.Context) error {
	for r.round < sameNameOnly {
		r.round++
		tasks := r.postponed[r.round]
		if len(tasks) == 0 {
			continue
		}
		err := process(ctx, r, r.examine, func(_ context.Context, queue func(*task) error, _ func(change) error) error {
			for _, t := range tasks {
				if err := queue(t); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) markMissing(ctx context.Context) error {
	for ids := range slices.Chunk(slices.DeleteFunc(slices.Sorted(maps.Keys(r.vanished)), r.isClaimed), commitSize) {
		batch, err := read(ctx, r.Store, func(view store.View) (*store.Batch, error) {
			gone, err := view.Records(ids)
			if err != nil {
				return nil, err
			}
			// Another writer may have found some of them meanwhile.
			gone = slices.DeleteFunc(gone, func(record store.Record) bool { return placeOf(record) != r.vanished[record.ID] })
			if r.copies != nil {
				return r.copies.succeed(view, gone, r.vanished)
			}
			return &store.Batch{Gone: store.RecordIDs(gone)}, nil
		})
		if err == nil {
			_, err = r.apply(ctx, batch)
		}
		if err != nil {
			return err
		}
		r.tally.report.Missing += len(batch.Gone)
		r.tally.report.Moved += len(batch.Puts)
	}
	return nil
}

// claim reserves a picture for one file, and reports whether it was still free.
func (r *run) claim(id store.ID, changed bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, taken := r.claimed[id]
	if !taken {
		r.claimed[id] = changed
	}
	return !taken
}

func (r *run) isClaimed(id store.ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, taken := r.claimed[id]
	return taken
}

func (r *run) path(folder store.FolderID, key string) string {
	root, _ := r.roots.Folder(folder)
	return crawl.Tree{Root: root.Path}.Path(key)
}
