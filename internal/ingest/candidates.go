package ingest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/ingest/identity"
	"github.com/huedex/huedex/internal/store"
)

// departure is a record whose name the survey found gone, or given to a changed file.
type departure struct {
	id store.ID
	// from is a digest of the place, since a run may hold a million departures.
	from  uint64
	state identity.State
	// loaded is set once it has been among the candidates.
	loaded bool
}

func digestOf(at place) uint64 { return xxh3.HashStringSeed(at.Key, uint64(at.Folder)) }

func (r *run) depart(id store.ID, from place, state identity.State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.departures = append(r.departures, departure{id: id, from: digestOf(from), state: state})
}

// candidates gathers the records that [identity.Decide] needs.
type candidates struct {
	*run
	// departures is sorted by id.
	departures []departure
	records    []identity.Record
	// present lists the departed records that the index does not yet have as missing.
	present []store.ID
	// misspelled and unplugged remember what was found out about directories and folders.
	misspelled map[string]bool
	unplugged  map[store.FolderID]bool
}

func (r *run) newCandidates(departures []departure) *candidates {
	slices.SortFunc(departures, func(a, b departure) int { return cmp.Compare(a.id, b.id) })
	return &candidates{
		run: r, departures: departures, misspelled: map[string]bool{}, unplugged: map[store.FolderID]bool{},
	}
}

// contentsOf returns the hashes of those departed records that are wanted and have not been loaded.
func (c *candidates) contentsOf(
	ctx context.Context, departures []departure, wanted func(departure) bool,
) (hashes []store.Hash, _ error) {
	for chunk := range slices.Chunk(departures, commitSize) {
		var ids []store.ID
		for _, d := range chunk {
			if !d.loaded && wanted(d) {
				ids = append(ids, d.id)
			}
		}
		records, err := read(ctx, c.Store, func(view store.View) ([]store.Record, error) { return view.Records(ids) })
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			hashes = append(hashes, record.Hash)
		}
	}
	return hashes, nil
}

// load replaces the candidates with the records that have one of the hashes.
func (c *candidates) load(ctx context.Context, hashes []store.Hash) error {
	c.records, c.present = nil, nil
	slices.SortFunc(hashes, identity.CompareHashes)
	for chunk := range slices.Chunk(slices.Compact(hashes), commitSize) {
		records, err := read(ctx, c.Store, func(view store.View) (records []store.Record, _ error) {
			for _, hash := range chunk {
				equal, err := view.WithHash(hash, 0)
				if err != nil {
					return nil, err
				}
				records = append(records, equal...)
			}
			return records, nil
		})
		if err != nil {
			return err
		}
		for _, record := range records {
			c.add(record)
		}
	}
	return nil
}

func (c *candidates) add(record store.Record) {
	folder, inFolder := c.roots.Folder(record.Folder)
	if !inFolder || folder.Host != c.Host && !record.Missing {
		return
	}
	candidate := identity.Record{
		ID: record.ID, Place: placeOf(record), Hash: record.Hash, Taken: seconds(record.Taken),
		FileID: crawl.FileID(record.Stamp), Tagged: len(record.Tags) > 0, OtherVolume: record.Stamp == otherVolume,
	}
	at, departed := slices.BinarySearchFunc(c.departures, record.ID, func(d departure, id store.ID) int {
		return cmp.Compare(d.id, id)
	})
	if departed {
		c.departures[at].loaded = true
	}
	switch {
	// Another writer may have found it in a new place since the survey.
	case departed && c.departures[at].from == digestOf(candidate.Place):
		candidate.State = c.departures[at].state
		if !record.Missing && candidate.State != identity.Missing {
			c.present = append(c.present, record.ID)
		}
	case record.Missing:
		candidate.State = identity.Missing
	default:
		candidate.State = c.lookFor(record, folder)
	}
	c.records = append(c.records, candidate)
}

// lookFor checks on the file of a record that may lie outside what was surveyed.
func (c *candidates) lookFor(record store.Record, folder store.Folder) identity.State {
	path := crawl.Tree{Root: folder.Path}.Path(record.Key)
	stat, err := crawl.StatFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// On an unplugged drive the picture still exists, and what was found is its backup.
		if remember(c.unplugged, folder.ID, func() bool { return isEmpty(folder) }) {
			return identity.Unseen
		}
		return identity.Left
	case err != nil:
		return identity.Unseen
	case stat.Placeholder:
		return identity.Staying
	}
	// Where case is ignored, a folder that was renamed by case alone still opens under its old name.
	dir := filepath.Dir(path)
	if remember(c.misspelled, dir, func() bool { return crawl.Spelled(dir) != dir }) {
		return identity.Left
	}
	if id := crawl.FileID(record.Stamp); id != crawl.FileID(stat.Stamp) && id != stat.InodeID {
		return identity.Unseen
	}
	return identity.Staying
}

func isEmpty(folder store.Folder) bool {
	empty, _ := crawl.Empty(folder.Path)
	return empty
}

func remember[K comparable](answers map[K]bool, key K, find func() bool) bool {
	answer, known := answers[key]
	if !known {
		answer = find()
		answers[key] = answer
	}
	return answer
}
