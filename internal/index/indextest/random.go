package indextest

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/huedex/huedex/internal/index"
)

// Random draws batches and questions from small pools, so that they often collide.
type Random struct {
	*rand.Rand
	// AcceleratorVersion is the one that the store's [Resolver] was given.
	AcceleratorVersion int
}

// NewRandom returns a source that gives the same for the same seed and models.
func NewRandom(seed uint64) *Random { return &Random{Rand: rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](r *Random, choices ...T) T { return choices[r.IntN(len(choices))] }

func (r *Random) oneIn(n int) bool { return r.IntN(n) == 0 }

func several[T any](r *Random, most int, draw func() T) (list []T) {
	for range r.IntN(most + 1) {
		list = append(list, draw())
	}
	return list
}

func (r *Random) dir() string {
	return pick(r, "", "", "a", "a/b", "a/b/c", "ab", "a.", "a0", "A", "100%_\\", "\xff\x00\n", "\xff")
}

func (r *Random) key() string {
	name := fmt.Sprintf(pick(r, "%d.jpg", "%d.jpg", "\x00\xfe'%d", "é %d"), r.IntN(12))
	if dir := r.dir(); dir != "" {
		return dir + "/" + name
	}
	return name
}

func (r *Random) tagKey() string { return pick(r, "price", "p", "season", "é\" '") }

func (r *Random) value() index.Value {
	if r.oneIn(10) {
		return pick(r, index.Value{Text: "5"}, index.Value{Text: "1e2", IsNumber: true})
	}
	return index.ParseValue(pick(r, "fall", "Fall", "fal", "", "007", "5", "5.0", "-2.5", "-0", "0", "49.99", "-100"))
}

func (r *Random) tags() index.Tags {
	tags := index.Tags{}
	for range r.IntN(3) {
		tags[r.tagKey()] = several(r, 3, r.value)
	}
	return tags
}

func (r *Random) hash() index.Hash { return index.Hash{byte(r.IntN(30)), 15: byte(r.IntN(2))} }

func (r *Random) bytes(n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func (r *Random) column() index.Column {
	column := Column(r.IntN(3))
	if r.oneIn(8) {
		// The resolver does not know this one.
		column.Version = 0
	}
	return column
}

// id is mostly that of a picture, and else one that is deleted or was never given.
func (r *Random) id(ids []index.ID) index.ID {
	if len(ids) == 0 {
		return math.MaxInt32
	} else if r.oneIn(8) {
		return max(1, pick(r, ids...)-1)
	}
	return pick(r, ids...)
}

func (r *Random) folder(m *Model) index.FolderID {
	if r.oneIn(40) {
		return math.MaxInt32
	}
	return pick(r, append(slices.Sorted(maps.Keys(m.folders)), index.Uploads)...)
}

// Batch draws a valid batch with up to this many puts.
func (r *Random) Batch(m *Model, puts int) *index.Batch {
	ids, batch := m.ids(), &index.Batch{}
	id := func() index.ID { return r.id(ids) }
	skip := func() index.Skip {
		return index.Skip{Folder: r.folder(m), Key: r.key(), Stamp: index.Stamp(r.Uint64()), Kind: pick(r, "", "RAW", "damaged"), Reason: pick(r, "", "cut short")}
	}
	if len(m.columns) < 2 || r.oneIn(10) {
		batch.AddColumns = []index.Column{r.column(), r.column()}
	} else if r.oneIn(20) {
		batch.DropColumns = []index.Column{r.column()}
	}
	if len(m.folders) == 0 || r.oneIn(6) {
		folder := index.Folder{Path: pick(r, "/a", "/\xff\n", "/b"), Host: pick(r, "", "nas"), Offline: r.oneIn(2), Exclude: several(r, 2, r.dir)}
		if known := r.folder(m); r.oneIn(3) && m.folders[known].ID != 0 {
			folder.ID, folder.Path = known, fmt.Sprint("/moved/", known)
		}
		batch.Folders = []index.Folder{folder}
	}
	columns, _ := NewModel().After(&index.Batch{AddColumns: append(slices.Clone(m.columns), batch.AddColumns...), DropColumns: batch.DropColumns}, index.Applied{})
	batch.Puts = several(r, puts, func() index.Put { return r.put(m, ids, columns.columns) })
	if r.oneIn(2) {
		batch.Tags = several(r, 3, func() index.TagChange { return index.TagChange{ID: id(), Clear: r.oneIn(4), Set: r.tags()} })
		batch.Gone, batch.Delete = several(r, 3, id), several(r, pick(r, 1, 1, 1, len(ids)/2), id)
		batch.Skips, batch.Unskip = several(r, 4, skip), several(r, 2, skip)
	}
	if folder := r.folder(m); r.oneIn(25) && folder != index.Uploads {
		batch.DropFolders = []index.FolderID{folder}
	}
	if r.oneIn(25) {
		batch.ReserveIDs = m.lastID + pick[index.ID](r, -1, 7, 70000, 1<<33)
	}
	return batch
}

func (r *Random) put(m *Model, ids []index.ID, columns []index.Column) index.Put {
	put := index.Put{Record: index.Record{
		Folder: r.folder(m), Key: r.key(), Hash: r.hash(), Stamp: index.Stamp(r.Uint64()), Bytes: pick[int64](r, 0, 300, 70000, 1<<33),
		Format: pick(r, index.Formats...), Width: pick(r, 1, 300, 70000), Height: pick(r, 1, 300), Missing: r.oneIn(5),
	}}
	if r.oneIn(2) {
		put.Record.Taken = time.Unix(pick[int64](r, -1e9, 0, 300, 1.7e9), 0).UTC()
	}
	if r.oneIn(2) {
		put.Record.Tags = r.tags()
	}
	if id := r.id(ids); len(ids) > 0 && r.oneIn(5) {
		put.Record.ID, put.Restore = id, r.oneIn(3)
		if known, exists := m.pictures[id]; exists && r.oneIn(3) {
			put.Record = known.Record
			return put
		} else if exists && r.oneIn(2) {
			put.Record.Hash = known.Hash
		}
	}
	for _, column := range columns {
		if !r.oneIn(12) {
			put.Descriptors = append(put.Descriptors, index.Descriptor{Column: column, Bytes: r.bytes(column.Width)})
		}
	}
	if r.oneIn(10) {
		put.ReducedCopy = r.bytes(1 + r.IntN(40))
	}
	return put
}

func (r *Random) filter(m *Model, ids []index.ID, depth int) index.Filter {
	part := func() index.Filter { return r.filter(m, ids, depth-1) }
	number := func() float64 { return pick(r, math.Inf(-1), -100, -2.5, 0, 5, 50, 100, math.Inf(1)) }
	bound := func() int64 { return pick[int64](r, math.MinInt64, -1, 0, 1, 3, 300, 70000, math.MaxInt64) }
	switch r.IntN(8 + 4*min(depth, 1)) {
	case 0:
		return index.HasTag{Key: r.tagKey()}
	case 1:
		return index.TagText{Key: r.tagKey(), Text: r.value().Text}
	case 2:
		return index.TagRange{Key: r.tagKey(), Min: number(), Max: number()}
	case 3, 4:
		return index.AttributeRange{Attribute: index.Attribute(r.IntN(int(index.Taken) + 1)), Min: bound(), Max: bound()}
	case 5:
		return index.Under{Folder: r.folder(m), Dir: r.dir()}
	case 6:
		return index.IDs(several(r, 9, func() index.ID { return r.id(ids) }))
	case 7:
		return index.Lacks{Column: r.column()}
	case 8:
		return index.And(several(r, 2, part))
	case 9:
		return index.Or(several(r, 3, part))
	}
	return index.Not{Filter: part()}
}

func (r *Random) selection(m *Model, ids []index.ID) index.Selection {
	selection := index.Selection{MinScore: pick(r, 0, 0, 0.5)}
	selection.Terms = several(r, 2, func() index.Term {
		return Term(pick(r, append(slices.Clone(m.columns), r.column())...), r.AcceleratorVersion, byte(r.Uint32()))
	})
	if !r.oneIn(3) {
		selection.Filter = r.filter(m, ids, 2)
	}
	return selection
}
