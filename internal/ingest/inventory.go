package ingest

import (
	"context"
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
)

const (
	// hashesPerLookup is about how many hashes a database lists in the time that it takes to look one up.
	hashesPerLookup = 400
	fewestLookups   = 50
	// mostHashes keeps an inventory within 40 MB.
	mostHashes = 10_000_000
)

// inventory spares a run a round trip to a database for each new file. Once the look-ups have cost
// as much as listing all hashes would, it lists them. It is safe for concurrent use.
type inventory struct {
	// records is the size of the index.
	records int
	lookups atomic.Int64
	// prefixes has the start of every record's hash, in order. It is nil until they are listed.
	prefixes atomic.Pointer[[]uint32]
}

func prefixOf(hash store.Hash) uint32 { return binary.LittleEndian.Uint32(hash[:]) }

// lacks reports whether it is known that no record has some content. A nil inventory knows nothing.
func (i *inventory) lacks(ctx context.Context, db store.Store, hash store.Hash) (bool, error) {
	if i == nil || i.records > mostHashes {
		return false, nil
	}
	if prefixes := i.prefixes.Load(); prefixes != nil {
		_, found := slices.BinarySearch(*prefixes, prefixOf(hash))
		return !found, nil
	}
	if i.lookups.Add(1) != int64(fewestLookups+i.records/hashesPerLookup) {
		return false, nil
	}
	prefixes, err := read(ctx, db, listPrefixes)
	if err == nil {
		i.prefixes.Store(&prefixes)
	}
	return false, err
}

func listPrefixes(view store.View) (prefixes []uint32, err error) {
	err = view.Hashes(store.Selection{}, func(_ store.ID, hash store.Hash) {
		prefixes = append(prefixes, prefixOf(hash))
	})
	missing := store.Listing{Missing: true, Limit: commitSize}
	for more := true; more && err == nil; {
		var page []store.Record
		page, err = view.List(missing)
		for _, record := range page {
			prefixes = append(prefixes, prefixOf(record.Hash))
			missing.After = record.ID
		}
		more = len(page) == missing.Limit
	}
	slices.Sort(prefixes)
	return prefixes, err
}
