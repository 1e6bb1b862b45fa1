package ingest

import (
	"path"
	"slices"
	"sync"
	"time"

	"github.com/huedex/huedex/internal/store"
)

// copyRest is how long after the last copy the deletion of an original still completes a move.
const copyRest = time.Hour

// recentCopies are the files that a watch has added as copies of indexed pictures.
// A move to another drive copies a whole folder before it deletes anything, so a
// watch sees its two halves in different passes.
type recentCopies struct {
	mu     sync.Mutex
	places map[place]bool
	last   time.Time
}

func (c *recentCopies) add(at place) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.places == nil {
		c.places = map[place]bool{}
	}
	c.places[at], c.last = true, time.Now()
}

// expire and succeed run while nothing adds.
func (c *recentCopies) expire() {
	if time.Since(c.last) > copyRest {
		c.places = nil
	}
}

// succeed returns the batch in which each gone picture takes the place of its recent copy, or else is missing.
func (c *recentCopies) succeed(view store.View, gone []store.Record, vanished map[store.ID]place) (*store.Batch, error) {
	if len(c.places) == 0 {
		return &store.Batch{Gone: store.RecordIDs(gone)}, nil
	}
	var batch store.Batch
	taken := map[store.ID]bool{}
	for _, original := range gone {
		twins, err := view.WithHash(original.Hash, maxTwins)
		if err != nil {
			return nil, err
		}
		twins = slices.DeleteFunc(twins, func(twin store.Record) bool {
			_, goneToo := vanished[twin.ID]
			// A copy with tags of its own has become a picture of its own.
			return !c.places[placeOf(twin)] || twin.Missing || goneToo || twin.ID <= original.ID || len(twin.Tags) > 0 || taken[twin.ID]
		})
		if len(twins) == 0 {
			batch.Gone = append(batch.Gone, original.ID)
			continue
		}
		heir := twins[max(0, slices.IndexFunc(twins, func(twin store.Record) bool { return path.Base(twin.Key) == path.Base(original.Key) }))]
		batch.Puts = append(batch.Puts, *moveTo(original, placeOf(heir), heir.Stamp))
		batch.Delete, taken[heir.ID] = append(batch.Delete, heir.ID), true
	}
	return &batch, nil
}
