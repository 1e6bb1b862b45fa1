package ingest

import (
	"context"

	"github.com/huedex/huedex/internal/store"
)

// InCloud is the property of the pictures whose files only iCloud or OneDrive had at the last sync.
const InCloud = "file.cloud"

// picturesInCloud returns those that have the property.
func picturesInCloud(view store.View) (*store.IDTable[bool], error) {
	found := &store.IDTable[bool]{}
	marked := store.Selection{Filter: store.HasTag{Key: InCloud}}
	_, err := view.Counts(marked, store.Tally{Keys: []string{InCloud}, WithIDs: true, Visit: func(p store.Posting) {
		for _, id := range p.IDs {
			*found.At(id) = true
		}
	}})
	return found, err
}

// markInCloud gives a picture the property or takes it away. The id may be 0, for no picture.
func (s *surveyor) markInCloud(id store.ID, inCloud bool) error {
	if id == 0 || *s.inCloud.At(id) == inCloud {
		return nil
	}
	mark := store.Tags{InCloud: nil}
	if inCloud {
		mark[InCloud] = []store.Value{{Text: "yes"}}
	}
	return s.out.commit(change{properties: &store.TagChange{ID: id, Set: mark}})
}

// markDirInCloud marks the pictures of a directory that cannot be listed without a download.
func (s *surveyor) markDirInCloud(ctx context.Context, folder store.FolderID, dir string) error {
	entries, err := s.entries(ctx, folder, dir)
	for _, e := range entries {
		if err == nil {
			err = s.markInCloud(e.present, true)
		}
	}
	return err
}
