package feed

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
)

const (
	// feedNote is the kind of note that has a feed's last import, under its name.
	feedNote = "feed"
	// fewRemovals is how many pictures a prune may always remove.
	fewRemovals = 20
	pageSize    = 4096
)

// lastImport is what an import must know of the one before.
type lastImport struct {
	// Tags are the names that the feed decided.
	Tags []string `json:"tags"`
	// ClosedEnd is set for a table whose last row has a line end.
	ClosedEnd bool `json:"closed_end"`
}

func (f *Feed) lastImport(ctx context.Context, db store.Store) (lastImport, error) {
	notes, err := store.Read(ctx, db, func(view store.View) (map[string][]byte, error) {
		return view.Notes(feedNote, []string{f.name})
	})
	var last lastImport
	if note := notes[f.name]; note != nil {
		err = json.Unmarshal(note, &last)
	}
	return last, err
}

// planPrune returns the pictures that the feed had and now lacks. It fails if the feed looks
// incomplete, unless that is only a suspicion and force is set.
func (f *Feed) planPrune(
	ctx context.Context, db store.Store, keys map[string]bool, last lastImport, force bool,
) ([]store.Record, error) {
	refuse := func(why string, args ...any) ([]store.Record, error) {
		return nil, fmt.Errorf("nothing was imported or pruned: "+why, args...)
	}
	switch {
	case f.name == "":
		return nil, store.Invalidf("to prune, a feed from standard input needs a name; give it with --name")
	case len(keys) == 0:
		return refuse("the feed is empty")
	case len(f.Gaps) > 0 && !force:
		return refuse("%s; if that is as it should be, add --force", f.Gaps[0])
	case f.OpenEnd && last.ClosedEnd && !force:
		return refuse("the feed may be cut short, since its last row has no line end, as it had before; " +
			"if it is whole, add --force")
	}
	var dropped []store.Record
	had := 0
	listing := store.Listing{Filter: store.TagText{Key: ingest.FeedName, Text: f.name}, Limit: pageSize}
	for page, err := range store.Pages(ctx, db, listing) {
		if err != nil {
			return nil, err
		}
		had += len(page)
		for _, record := range page {
			if !keys[record.Key] {
				dropped = append(dropped, store.Record{ID: record.ID, Key: record.Key})
			}
		}
	}
	if len(dropped) > max(fewRemovals, had/2) && !force {
		return refuse("the feed may be cut short, since it lacks %d of the %d pictures that it had; "+
			"if it is whole, add --force", len(dropped), had)
	}
	return dropped, nil
}

// finish deletes the pruned pictures, and remembers the import.
func (f *Feed) finish(ctx context.Context, db store.Store, now lastImport, dropped []store.Record) error {
	for page := range slices.Chunk(dropped, pageSize) {
		batch := store.Batch{Delete: store.RecordIDs(page)}
		for _, record := range page {
			batch.Notes = append(batch.Notes, store.Note{Kind: downloadNote, Key: record.Key})
		}
		if _, err := db.Apply(ctx, &batch); err != nil {
			return err
		}
	}
	value, err := json.Marshal(now)
	if err == nil {
		_, err = db.Apply(ctx, &store.Batch{Notes: []store.Note{{Kind: feedNote, Key: f.name, Value: value}}})
	}
	return err
}
