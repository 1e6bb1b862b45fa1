package duplicates

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/search/duplicates/pixels"
	"github.com/huedex/huedex/internal/store"
)

// PruneNotes forgets the verdicts on contents that no picture has any more. A missing picture
// may come back, so its verdicts stay.
func PruneNotes(ctx context.Context, db store.Store) error {
	changed, err := store.Read(ctx, db, func(view store.View) ([]store.Note, error) {
		current, stale, err := currentDigests(view)
		if err != nil {
			return nil, err
		}
		notes, err := view.ListNotes(contentNotes)
		for _, note := range notes {
			if value, changed := prunedContent(note, current); changed {
				stale = append(stale, store.Note{Kind: note.Kind, Key: note.Key, Value: value})
			}
		}
		return stale, err
	})
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(changed, 10*chunkSize) {
		if _, err := db.Apply(ctx, &store.Batch{Notes: chunk}); err != nil {
			return err
		}
	}
	return nil
}

// currentDigests returns the digests in the file notes that still hold, and deletions of the other notes.
func currentDigests(view store.View) (current map[digest]bool, deletions []store.Note, err error) {
	notes, err := view.ListNotes(fileNotes)
	if err != nil {
		return nil, nil, err
	}
	current = map[digest]bool{}
	for chunk := range slices.Chunk(notes, chunkSize) {
		ids := make([]store.ID, len(chunk))
		for i, note := range chunk {
			ids[i], _ = search.ParseID(note.Key)
		}
		records, err := store.RecordsByID(view, ids)
		if err != nil {
			return nil, nil, err
		}
		for i, note := range chunk {
			var file fileNote
			record, exists := records[ids[i]]
			if exists && json.Unmarshal(note.Value, &file) == nil && file.Hash == hashText(record) {
				current[file.Digest] = true
			} else {
				deletions = append(deletions, store.Note{Kind: note.Kind, Key: note.Key})
			}
		}
	}
	return current, deletions, nil
}

// prunedContent returns a content's note without what it says of contents that are gone.
// The value is nil if all of the note is to go.
func prunedContent(stored store.Note, current map[digest]bool) (value []byte, changed bool) {
	var note contentNote
	if !current[digest(stored.Key)] || json.Unmarshal(stored.Value, &note) != nil || note.Versions != currentVersions {
		return nil, true
	}
	before := len(note.Matches) + len(note.Edits)
	maps.DeleteFunc(note.Matches, func(other digest, _ pixels.Match) bool { return !current[other] })
	maps.DeleteFunc(note.Edits, func(other digest, _ pixels.Edit) bool { return !current[other] })
	if len(note.Matches)+len(note.Edits) == before {
		return nil, false
	}
	value, _ = json.Marshal(note) // It was just read from JSON.
	return value, true
}
