package ingest

import (
	"strings"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/ingest/identity"
	"github.com/huedex/huedex/internal/store"
)

// parked is an undecided task in half the memory, since a run in which all files have moved holds one for each.
type parked struct {
	hash    store.Hash
	stamp   store.Stamp
	taken   int64
	fileIDs [2]uint32
	name    string
	// rest is a task with the other fields, and with the directory for its key. Neighbors share one.
	rest *task
}

// parkingLot holds the undecided tasks.
type parkingLot struct {
	// rows are full but for the last, so that growth copies nothing.
	rows [][]parked
	// recent has the rests of the latest tasks.
	recent map[task]*task
}

const parkedPerRow = 4096

func (l *parkingLot) add(t *task) {
	dir, name := store.SplitKey(t.Key)
	rest := *t
	rest.File = identity.File{Place: place{Folder: t.Folder, Key: dir}, Partner: t.Partner, WasSkipped: t.WasSkipped}
	rest.stamp = 0
	if l.recent == nil || len(l.recent) == parkedPerRow {
		l.recent = map[task]*task{}
	}
	if l.recent[rest] == nil {
		l.recent[rest] = new(rest)
	}
	if len(l.rows) == 0 || len(l.rows[len(l.rows)-1]) == parkedPerRow {
		l.rows = append(l.rows, nil)
	}
	row := &l.rows[len(l.rows)-1]
	*row = append(*row, parked{t.Hash, t.stamp, t.Taken, t.FileIDs, strings.Clone(name), l.recent[rest]})
}

// takeAll empties the lot.
func (l *parkingLot) takeAll() []*parked {
	all := make([]*parked, 0, len(l.rows)*parkedPerRow)
	for _, row := range l.rows {
		for i := range row {
			all = append(all, &row[i])
		}
	}
	*l = parkingLot{}
	return all
}

func (p *parked) task() *task {
	t := *p.rest
	t.Key = crawl.Join(p.rest.Key, p.name)
	t.Hash = p.hash
	t.Taken = p.taken
	t.FileIDs = p.fileIDs
	t.stamp = p.stamp
	return &t
}
