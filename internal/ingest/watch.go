package ingest

import (
	"context"
	"os"
	"time"

	"github.com/huedex/huedex/internal/ingest/crawl"
)

const (
	// gatherTime lets a burst of events end before it is looked at.
	gatherTime = 300 * time.Millisecond
	// Rescans find what events miss. They come sooner where directories cannot be
	// watched, and never take more than a twentieth of the time.
	rescanWatched   = 30 * time.Second
	rescanUnwatched = 5 * time.Second
	rescanRest      = 20
)

// Pass is the outcome of one look at the folders during a watch.
type Pass struct {
	Report
	// Whole is set when every folder was scanned, rather than only what events named.
	Whole bool
	// Err is why the pass ended early. The next one tries again.
	Err error
}

// Watch syncs, and then follows changes until the context ends. It calls columns
// before each pass, since another process may add a method meanwhile. Only a bad
// request ends it early.
func (p *Pipeline) Watch(ctx context.Context, request Request, columns func(context.Context) ([]Column, error), passed func(Pass)) error {
	everything, err := p.register(ctx, request)
	if err != nil {
		return err
	}
	hints := crawl.NewHints()
	defer hints.Close()
	var copies recentCopies
	rescan := time.NewTimer(0)
	defer rescan.Stop()
	for scopes, whole := everything, true; ; {
		start := time.Now()
		copies.expire()
		pass := Pass{Whole: whole}
		if p.Columns, pass.Err = columns(ctx); pass.Err == nil {
			pass.Report, pass.Err = (&run{Pipeline: p, progress: request.Progress, hints: hints, copies: &copies}).sync(ctx, scopes)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		passed(pass)
		if whole {
			interval := rescanWatched
			if hints.Partial() || len(pass.Offline) > 0 {
				interval = rescanUnwatched
			}
			rescan.Reset(max(interval, min(rescanRest*time.Since(start), 20*rescanWatched)))
		} else if len(pass.Offline) > 0 {
			rescan.Reset(rescanUnwatched) // No event will tell of its return.
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-rescan.C:
			hints.Add("")
		case <-hints.Arrived:
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(gatherTime):
		}
		paths, lost := hints.Take()
		roots, err := p.roots(ctx)
		if scopes, whole = everything, lost || err != nil; !whole {
			scopes = hinted(roots, paths)
		}
	}
}

// hinted returns the scopes that cover changed paths.
func hinted(roots crawl.Roots, paths map[string]bool) []scope {
	var scopes []scope
	for path := range paths {
		folder, key, found := roots.Locate(path)
		tree := roots.Tree(folder)
		if !found || !tree.Reaches(crawl.Parent(key)) {
			continue
		}
		scopes = append(scopes, scope{folder: folder.ID, dir: crawl.Parent(key), shallow: true})
		// What is not a file is a directory, or may have been one.
		if info, err := os.Lstat(path); (err != nil || info.IsDir()) && tree.Reaches(key) {
			scopes = append(scopes, scope{folder: folder.ID, dir: key})
		}
	}
	return withoutOverlap(scopes)
}
