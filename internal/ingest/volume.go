package ingest

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

const (
	// volumeNotes keep, under each folder's id, the [crawl.Volume] at which it was last indexed.
	volumeNotes = "volume"
	// otherVolume is the stamp of the records of a card or drive whose path another one has taken.
	// Cameras give the same names on every card, so a name says nothing about these records.
	otherVolume store.Stamp = 0
	// volumeSamples is about half the number of pictures that are read to recognize a drive.
	volumeSamples = 12
)

// checkVolumes finds the folders at which another drive is now mounted, and widens their scopes to all of them.
func (r *run) checkVolumes(ctx context.Context, scopes []scope) ([]scope, error) {
	for _, folder := range r.roots.Folders {
		if !slices.ContainsFunc(scopes, in(folder)) {
			continue
		}
		swapped, err := r.checkVolume(ctx, folder)
		if err != nil {
			return nil, err
		}
		if swapped {
			scopes = withoutOverlap(append(scopes, scope{folder: folder.ID}))
		}
	}
	return scopes, nil
}

func (r *run) checkVolume(ctx context.Context, folder store.Folder) (swapped bool, _ error) {
	volume, err := crawl.Volume(folder.Path)
	if err != nil {
		return false, nil //nolint:nilerr // The walk reports what is wrong with the folder.
	}
	note := store.Note{
		Kind:  volumeNotes,
		Key:   strconv.FormatInt(int64(folder.ID), 10),
		Value: binary.LittleEndian.AppendUint64(nil, volume),
	}
	notes, err := read(ctx, r.Store, func(view store.View) (map[string][]byte, error) {
		return view.Notes(note.Kind, []string{note.Key})
	})
	if err != nil || bytes.Equal(notes[note.Key], note.Value) {
		return false, err
	}
	if notes[note.Key] != nil {
		if swapped, err = r.lacksItsPictures(ctx, folder); err != nil {
			return false, err
		}
	}
	if swapped {
		err := r.rewrite(ctx, store.Under{Folder: folder.ID}, func(_ store.View, record store.Record) (change, error) {
			record.Stamp = otherVolume
			return change{put: &store.Put{Record: record, Restore: true}}, nil
		})
		if err != nil {
			return false, err
		}
	}
	_, err = r.Store.Apply(ctx, &store.Batch{Notes: []store.Note{note}})
	return swapped, err
}

// lacksItsPictures tells another drive from the same one mounted anew, by a sample of the folder's pictures.
func (r *run) lacksItsPictures(ctx context.Context, folder store.Folder) (bool, error) {
	sample, err := read(ctx, r.Store, func(view store.View) ([]store.Record, error) { return sampleOf(view, folder) })
	found := 0
	for _, record := range sample {
		if holds(ctx, r.files, r.path(folder.ID, record.Key), record.Hash) {
			found++
		}
	}
	if err == nil {
		err = ctx.Err()
	}
	return found == 0 || 2*found < len(sample), err
}

// sampleOf returns a folder's oldest pictures, and others from across the rest of its ids.
func sampleOf(view store.View, folder store.Folder) ([]store.Record, error) {
	listing := store.Listing{Filter: store.Under{Folder: folder.ID}, Limit: volumeSamples}
	sample, err := view.List(listing)
	if err != nil || len(sample) < volumeSamples {
		return sample, err
	}
	totals, err := view.Totals()
	if err != nil {
		return nil, err
	}
	step := (totals.LastID - sample[0].ID) / volumeSamples
	for range volumeSamples {
		next, err := view.List(store.Listing{Filter: listing.Filter, After: sample[len(sample)-1].ID + step, Limit: 1})
		if err != nil || len(next) == 0 {
			return sample, err
		}
		sample = append(sample, next...)
	}
	return sample, nil
}
