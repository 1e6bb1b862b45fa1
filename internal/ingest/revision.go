package ingest

import (
	"context"
	"strconv"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// settings is the kind of the notes that say how an index's files are read.
const settings = "setting"

// outdated is the property of the pictures that were described before the present
// [picture.Revision]. They stay searchable, and are described again when their files can be read.
const outdated = "file.outdated"

func isOutdated(record store.Record) bool { return len(record.Properties[outdated]) > 0 }

// markOutdated marks all pictures, the first time that this revision indexes.
func (p *Pipeline) markOutdated(ctx context.Context) error {
	note := store.Note{Kind: settings, Key: "revision", Value: []byte(strconv.Itoa(picture.Revision))}
	stored, err := read(ctx, p.Store, func(view store.View) (map[string][]byte, error) {
		return view.Notes(note.Kind, []string{note.Key})
	})
	revision, _ := strconv.Atoi(string(stored[note.Key]))
	if err != nil || revision >= picture.Revision {
		return err
	}
	mark := store.Tags{outdated: {{Text: "yes"}}}
	unmarked := store.Not{Filter: store.HasTag{Key: outdated}}
	err = p.rewrite(ctx, unmarked, func(_ store.View, record store.Record) (change, error) {
		return change{properties: &store.TagChange{ID: record.ID, Set: mark}}, nil
	})
	if err == nil {
		_, err = p.Store.Apply(ctx, &store.Batch{Notes: []store.Note{note}})
	}
	return err
}
