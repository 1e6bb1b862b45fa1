package ingest

import (
	"context"
	"time"

	"github.com/huedex/huedex/internal/ingest/crawl"
)

const (
	// gatherTime lets a burst of events end before it is looked at.
	gatherTime = 300 * time.Millisecond
	// Rescans find what events miss. They come sooner where directories cannot be
	// watched. A slow one is followed by a rest of rescanRest times its length.
	rescanWatched   = 30 * time.Second
	rescanUnwatched = 5 * time.Second
	rescanLatest    = 10 * time.Minute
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
func (p *Pipeline) Watch(
	ctx context.Context, request Request, columns func(context.Context) ([]Column, error), passed func(Pass),
) error {
	paths, err := p.register(ctx, request)
	if err != nil {
		return err
	}
	hints := crawl.NewHints()
	defer hints.Close()
	hints.Add("")
	rescan := time.NewTimer(rescanLatest)
	defer rescan.Stop()
	for first := true; ; first = false {
		start := time.Now()
		changed, lost := hints.Take()
		pass := Pass{Whole: lost}
		if p.Columns, pass.Err = columns(ctx); pass.Err == nil {
			r := &run{Pipeline: p, progress: request.Progress, hints: hints, retry: first}
			pass.Report, pass.Err = r.sync(ctx, func(roots crawl.Roots) []scope {
				if pass.Whole {
					return scopesOf(roots, paths)
				}
				return hinted(roots, changed)
			})
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		passed(pass)
		interval := rescanWatched
		if hints.Partial() || len(pass.Offline) > 0 { // No event tells of a drive's return.
			interval = rescanUnwatched
		}
		if pass.Whole || len(pass.Offline) > 0 {
			rescan.Reset(max(interval, min(rescanRest*time.Since(start), rescanLatest)))
		}
		if err := awaitChanges(ctx, hints, rescan); err != nil {
			return err
		}
	}
}

func awaitChanges(ctx context.Context, hints *crawl.Hints, rescan *time.Timer) error {
	select {
	case <-ctx.Done():
	case <-rescan.C:
		hints.Add("")
	case <-hints.Arrived:
	}
	select {
	case <-ctx.Done():
	case <-time.After(gatherTime):
	}
	return ctx.Err()
}
