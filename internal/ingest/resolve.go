package ingest

import (
	"context"
	"slices"

	"github.com/huedex/huedex/internal/ingest/identity"
	"github.com/huedex/huedex/internal/store"
)

// decisionSize is about how many unrelated files are decided together. Tests lower it.
var decisionSize = commitSize

// resolve settles the files and records that the survey left undecided.
func (r *run) resolve(ctx context.Context) error {
	// A second round has only the records whose names turned out to hold other
	// pictures, and may still merge them with their copies.
	for len(r.undecided)+len(r.departures) > 0 {
		tasks := r.undecided
		c := r.newCandidates(r.departures)
		r.undecided, r.departures = nil, nil
		if err := c.settleAll(ctx, tasks); err != nil {
			return err
		}
	}
	return nil
}

// settleAll works in parts, to bound the memory. Files and records bear on each other only if
// they share a content or a name. So the contents that a name links are decided together,
// and all others a few at a time.
func (c *candidates) settleAll(ctx context.Context, tasks []*task) error {
	linked, err := c.linkedContents(ctx, tasks)
	if err != nil {
		return err
	}
	var together []*task
	tasks = slices.DeleteFunc(tasks, func(t *task) bool {
		_, isLinked := slices.BinarySearchFunc(linked, t.Hash, identity.CompareHashes)
		if isLinked {
			together = append(together, t)
		}
		return isLinked
	})
	if err := c.settle(ctx, together, linked); err != nil {
		return err
	}
	slices.SortFunc(tasks, func(a, b *task) int { return identity.CompareHashes(a.Hash, b.Hash) })
	for len(tasks) > 0 {
		end := min(decisionSize, len(tasks))
		for end < len(tasks) && tasks[end].Hash == tasks[end-1].Hash {
			end++
		}
		if err := c.settle(ctx, tasks[:end], nil); err != nil {
			return err
		}
		tasks = tasks[end:]
	}
	for part := range slices.Chunk(c.departures, decisionSize) {
		hashes, err := c.contentsOf(ctx, part, func(departure) bool { return true })
		if err == nil {
			err = c.settle(ctx, nil, hashes)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// linkedContents returns, in order, the hashes of the files that have a record's name or a partner, and of those.
func (c *candidates) linkedContents(ctx context.Context, tasks []*task) ([]store.Hash, error) {
	var hashes []store.Hash
	names := map[uint64]bool{}
	for _, t := range tasks {
		if t.nameIsKnown || t.Partner != nil {
			hashes = append(hashes, t.Hash)
			names[digestOf(t.Place)] = true
		}
		if t.Partner != nil {
			hashes = append(hashes, t.Partner.Hash)
			names[digestOf(place{Folder: t.Folder, Key: t.Partner.Key})] = true
		}
	}
	former, err := c.contentsOf(ctx, c.departures, func(d departure) bool { return names[d.from] })
	hashes = append(hashes, former...)
	slices.SortFunc(hashes, identity.CompareHashes)
	return hashes, err
}

// settle decides about some files and the records with their contents or others, and commits that.
func (c *candidates) settle(ctx context.Context, tasks []*task, hashes []store.Hash) error {
	files := make([]*identity.File, len(tasks))
	for i, t := range tasks {
		files[i] = &t.File
		hashes = append(hashes, t.Hash)
	}
	if err := c.load(ctx, hashes); err != nil {
		return err
	}
	return c.carryOut(ctx, tasks, identity.Decide(c.records, files), c.present)
}
