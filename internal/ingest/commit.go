package ingest

import (
	"context"
	"fmt"
	"time"

	"github.com/huedex/huedex/internal/store"
)

// A kill loses at most one commit's work, and a page sees new pictures within commitDelay.
const (
	commitSize   = 4096
	commitDelay  = time.Second
	progressTick = 100 * time.Millisecond
)

// change is what one file does to the index. The zero value does nothing.
type change struct {
	put *store.Put
	// count adds the put to the report, once it is committed.
	count  func(*Report)
	tags   *store.TagChange
	gone   store.ID
	skip   *store.Skip
	unskip *store.Skip
}

func (c change) addTo(batch *store.Batch) {
	if c.put != nil {
		batch.Puts = append(batch.Puts, *c.put)
	}
	if c.tags != nil {
		batch.Tags = append(batch.Tags, *c.tags)
	}
	if c.gone != 0 {
		batch.Gone = append(batch.Gone, c.gone)
	}
	if c.skip != nil {
		batch.Skips = append(batch.Skips, *c.skip)
	}
	if c.unskip != nil {
		batch.Unskip = append(batch.Unskip, *c.unskip)
	}
}

func countAdded(report *Report)     { report.Added++ }
func countUpdated(report *Report)   { report.Updated++ }
func countMoved(report *Report)     { report.Moved++ }
func countUnchanged(report *Report) { report.Unchanged++ }

// commitAll gathers changes into commits until the channel closes, and reports progress.
func (r *run) commitAll(ctx context.Context, changes <-chan change) error {
	ticker := time.NewTicker(progressTick)
	defer ticker.Stop()
	var pending []change
	lastCommit := time.Now()
	if r.hints != nil {
		lastCommit = time.Time{} // a page may be waiting for the first pictures
	}
	for open := true; open; {
		due := false
		select {
		case c, received := <-changes:
			if open = received; c.put != nil || c.tags != nil || c.gone != 0 || c.skip != nil || c.unskip != nil {
				pending = append(pending, c)
			}
		case <-ticker.C:
			r.showProgress()
			due = time.Since(lastCommit) >= commitDelay || r.wouldHoldUpTheEnd(pending)
		}
		if len(pending) > 0 && (due || !open || len(pending) >= commitSize) {
			if err := r.commit(ctx, pending); err != nil {
				return fmt.Errorf("writing the index: %w", err)
			}
			clear(pending)
			pending, lastCommit = pending[:0], time.Now()
		}
	}
	r.showProgress()
	return nil
}

// wouldHoldUpTheEnd reports whether changes have enough reduced copies to be worth
// writing while the last few pictures are still being decoded.
func (r *run) wouldHoldUpTheEnd(changes []change) bool {
	const manyBytes = 2 << 20
	size, progress := 0, r.tally.currentProgress()
	for _, c := range changes {
		if c.put != nil {
			size += len(c.put.ReducedCopy)
		}
	}
	return size >= manyBytes && !progress.Counting && progress.Total-progress.Done < 2*len(changes)
}

func (r *run) showProgress() {
	if r.progress != nil {
		r.progress(r.tally.currentProgress())
	}
}

func (r *run) commit(ctx context.Context, changes []change) error {
	batch := store.Batch{Puts: make([]store.Put, 0, len(changes))}
	for _, c := range changes {
		c.addTo(&batch)
	}
	if _, err := r.apply(ctx, &batch); err != nil {
		return err
	}
	r.tally.update(func(report *Report, _ *Progress) {
		report.Missing += len(batch.Gone)
		for _, c := range changes {
			if c.count != nil {
				c.count(report)
			}
		}
	})
	return nil
}
