package ingest

import (
	"context"
	"fmt"
	"slices"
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
	put        *store.Put
	cell       *store.Cell
	tags       *store.TagChange
	properties *store.TagChange
	note       *store.Note
	gone       store.ID
	deleted    []store.ID
	skip       *store.Skip
	unskip     *store.Skip
	// outcome is counted once the change is committed.
	outcome outcome
}

func (c change) writes() bool {
	return c.put != nil || c.cell != nil || c.tags != nil || c.properties != nil || c.note != nil ||
		c.gone != 0 || c.deleted != nil || c.skip != nil || c.unskip != nil
}

// apply commits changes. The outcome has an entry for each that has a put.
func (p *Pipeline) apply(ctx context.Context, changes []change) (store.Applied, error) {
	if !slices.ContainsFunc(changes, change.writes) {
		return store.Applied{}, nil
	}
	batch := store.Batch{Puts: make([]store.Put, 0, len(changes))}
	for _, c := range changes {
		batch.Puts = appendUnlessNil(batch.Puts, c.put)
		batch.Cells = appendUnlessNil(batch.Cells, c.cell)
		batch.Tags = appendUnlessNil(batch.Tags, c.tags)
		batch.Properties = appendUnlessNil(batch.Properties, c.properties)
		batch.Notes = appendUnlessNil(batch.Notes, c.note)
		batch.Skips = appendUnlessNil(batch.Skips, c.skip)
		batch.Unskip = appendUnlessNil(batch.Unskip, c.unskip)
		batch.Delete = append(batch.Delete, c.deleted...)
		if c.gone != 0 {
			batch.Gone = append(batch.Gone, c.gone)
		}
	}
	addColorProperties(&batch)
	return p.Store.Apply(ctx, &batch)
}

func appendUnlessNil[T any](list []T, item *T) []T {
	if item == nil {
		return list
	}
	return append(list, *item)
}

func (r *run) commit(ctx context.Context, changes []change) error {
	if _, err := r.apply(ctx, changes); err != nil {
		return fmt.Errorf("writing the index: %w", err)
	}
	r.tally.committed(changes)
	return nil
}

// commitEach commits a change for each item, worked out from the index alone.
func commitEach[T any](ctx context.Context, r *run, items []T, plan func(store.View, T) (change, error)) error {
	for chunk := range slices.Chunk(items, commitSize) {
		changes := make([]change, len(chunk))
		err := r.Store.View(ctx, func(view store.View) (err error) {
			for i := 0; i < len(chunk) && err == nil; i++ {
				changes[i], err = plan(view, chunk[i])
			}
			return err
		})
		if err == nil {
			err = r.commit(ctx, changes)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rewrite commits a change for each picture, missing or present, that passes a filter. No report counts them.
func (p *Pipeline) rewrite(
	ctx context.Context, filter store.Filter, plan func(store.View, store.Record) (change, error),
) error {
	for _, missing := range []bool{true, false} {
		listing := store.Listing{Filter: filter, Missing: missing, Limit: commitSize}
		for page, err := range store.Pages(ctx, p.Store, listing) {
			if err == nil {
				err = commitEach(ctx, &run{Pipeline: p}, page, plan)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// commitAll gathers changes into commits until the channel closes, and reports progress.
func (r *run) commitAll(ctx context.Context, changes <-chan change) error {
	ticker := time.NewTicker(progressTick)
	defer ticker.Stop()
	defer r.showProgress()
	var pending []change
	lastCommit := time.Now()
	if r.hints != nil {
		lastCommit = time.Time{} // A page may be waiting for the first pictures.
	}
	for {
		due := false
		select {
		case c, open := <-changes:
			if !open {
				return r.commit(ctx, pending)
			}
			if c.writes() {
				pending = append(pending, c)
			} else {
				r.tally.count(c.outcome, 1)
			}
			due = len(pending) >= commitSize
		case <-ticker.C:
			r.showProgress()
			due = time.Since(lastCommit) >= commitDelay || r.wouldHoldUpTheEnd(pending)
		}
		if due && len(pending) > 0 {
			if err := r.commit(ctx, pending); err != nil {
				return err
			}
			clear(pending)
			pending = pending[:0]
			lastCommit = time.Now()
		}
	}
}

// wouldHoldUpTheEnd reports whether changes have enough reduced copies to be worth
// writing while the last few pictures are still being decoded.
func (r *run) wouldHoldUpTheEnd(changes []change) bool {
	const manyBytes = 2 << 20
	size := 0
	for _, c := range changes {
		if c.put != nil {
			size += len(c.put.ReducedCopy)
		}
	}
	progress := r.tally.currentProgress()
	return size >= manyBytes && !progress.Counting && progress.Total-progress.Done < 2*len(changes)
}

func (r *run) showProgress() {
	if r.progress != nil {
		r.progress(r.tally.currentProgress())
	}
}
