package storetest

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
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

func (r *Random) propertyKey() string { return pick(r, "file.color", "file.keyword") }

// anyKey is the name of a tag or of a property.
func (r *Random) anyKey() string { return pick(r, r.tagKey(), r.tagKey(), r.propertyKey()) }

func (r *Random) note() store.Note {
	value := pick(r, nil, []byte{}, r.bytes(9), r.bytes(3))
	return store.Note{Kind: pick(r, "a", "ab", "\xff"), Key: r.dir(), Value: value}
}

func (r *Random) value() store.Value {
	if r.oneIn(10) {
		return pick(r, store.Value{Text: "5"}, store.Value{Text: "1e2", IsNumber: true})
	}
	return tag.ParseValue(pick(r, "fall", "Fall", "fal", "", "007", "5", "5.0", "-2.5", "-0", "0", "49.99", "-100"))
}

func (r *Random) tags(name func() string) store.Tags {
	tags := store.Tags{}
	for range r.IntN(3) {
		tags[name()] = several(r, 3, r.value)
	}
	return tags
}

func (r *Random) hash() store.Hash { return store.Hash{byte(r.IntN(30)), 15: byte(r.IntN(2))} }

func (r *Random) bytes(n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func (r *Random) column() store.Column {
	column := Column(r.IntN(3))
	if r.oneIn(8) {
		// The resolver does not know this one.
		column.Version = 0
	}
	return column
}

// id is mostly that of a picture, and else one that is deleted or was never given.
func (r *Random) id(ids []store.ID) store.ID {
	if len(ids) == 0 {
		return math.MaxInt32
	} else if r.oneIn(8) {
		return max(1, pick(r, ids...)-1)
	}
	return pick(r, ids...)
}

func (r *Random) folder(m *Model) store.FolderID {
	if r.oneIn(40) {
		return math.MaxInt32
	}
	return pick(r, append(slices.Sorted(maps.Keys(m.folders)), store.Uploads)...)
}

// Batch draws a valid batch with up to this many puts.
func (r *Random) Batch(m *Model, puts int) *store.Batch {
	ids := m.ids()
	batch := &store.Batch{}
	id := func() store.ID { return r.id(ids) }
	skip := func() store.Skip {
		return store.Skip{
			Folder: r.folder(m), Key: r.key(), Stamp: store.Stamp(r.Uint64()),
			Kind: pick(r, "", "RAW", "damaged"), Reason: pick(r, "", "cut short"),
		}
	}
	if len(m.columns) < 2 || r.oneIn(10) {
		batch.AddColumns = []store.Column{r.column(), r.column()}
	} else if r.oneIn(20) {
		batch.DropColumns = []store.Column{r.column()}
	}
	if len(m.folders) == 0 || r.oneIn(6) {
		folder := store.Folder{Path: pick(r, "/a", "/\xff\n", "/b"), Host: pick(r, "", "nas"), Offline: r.oneIn(2)}
		folder.Exclude = several(r, 2, r.dir)
		if known := r.folder(m); r.oneIn(3) && m.folders[known].ID != 0 {
			folder.ID, folder.Path = known, fmt.Sprint("/moved/", known)
		}
		batch.Folders = []store.Folder{folder}
	}
	columns, _ := m.After(&store.Batch{AddColumns: batch.AddColumns, DropColumns: batch.DropColumns}, store.Applied{})
	batch.Puts = several(r, puts, func() store.Put { return r.put(m, ids, columns.columns) })
	if r.oneIn(2) {
		batch.Tags = several(r, 3, func() store.TagChange {
			return store.TagChange{ID: id(), Clear: r.oneIn(4), Set: r.tags(r.tagKey)}
		})
		batch.Properties = several(r, 3, func() store.TagChange {
			return store.TagChange{ID: id(), Clear: r.oneIn(4), Set: r.tags(r.propertyKey)}
		})
		for _, column := range columns.columns {
			descriptor := store.Descriptor{Column: column, Bytes: r.bytes(column.Width)}
			cell := store.Cell{ID: id(), Hash: r.hash(), Descriptor: descriptor}
			if r.oneIn(2) {
				cell.Hash = m.pictures[cell.ID].Hash
			}
			batch.Cells = append(batch.Cells, cell)
		}
		batch.Notes = several(r, 6, r.note)
		batch.Gone, batch.Delete = several(r, 3, id), several(r, pick(r, 1, 1, 1, len(ids)/2), id)
		batch.Skips, batch.Unskip = several(r, 4, skip), several(r, 2, skip)
	}
	if folder := r.folder(m); r.oneIn(25) && folder != store.Uploads {
		batch.DropFolders = []store.FolderID{folder}
	}
	if r.oneIn(25) {
		batch.ReserveIDs = m.lastID + pick[store.ID](r, -1, 7, 70000, 1<<33)
	}
	return batch
}

func (r *Random) put(m *Model, ids []store.ID, columns []store.Column) store.Put {
	put := store.Put{Record: store.Record{
		Folder: r.folder(m), Key: r.key(), Hash: r.hash(), Stamp: store.Stamp(r.Uint64()),
		Bytes:  pick[int64](r, 0, 300, 70000, 1<<33),
		Format: pick(r, store.Formats...), Width: pick(r, 1, 300, 70000), Height: pick(r, 1, 300), Missing: r.oneIn(5),
	}}
	if r.oneIn(2) {
		put.Record.Taken = time.Unix(pick[int64](r, -1e9, 0, 300, 1.7e9), 0).UTC()
	}
	if r.oneIn(2) {
		put.Record.Tags = r.tags(r.tagKey)
	}
	if r.oneIn(2) {
		put.Record.Properties = r.tags(r.propertyKey)
	}
	id := r.id(ids)
	if len(ids) > 0 && r.oneIn(5) {
		put.Record.ID, put.Restore = id, r.oneIn(3)
		put.Replace = r.oneIn(4)
		if known, exists := m.pictures[id]; exists && r.oneIn(3) {
			put.Record = known.Record
			return put
		} else if exists && r.oneIn(2) {
			put.Record.Hash = known.Hash
		}
	}
	for _, column := range columns {
		if !r.oneIn(12) {
			put.Descriptors = append(put.Descriptors, store.Descriptor{Column: column, Bytes: r.bytes(column.Width)})
		}
	}
	if r.oneIn(10) {
		put.ReducedCopy = r.bytes(pick(r, 0, 1, 20, 40))
	}
	return put
}

func (r *Random) filter(m *Model, ids []store.ID, depth int) store.Filter {
	part := func() store.Filter { return r.filter(m, ids, depth-1) }
	number := func() float64 { return pick(r, math.Inf(-1), -100, -2.5, 0, 5, 50, 100, math.Inf(1)) }
	bound := func() int64 { return pick[int64](r, math.MinInt64, -1, 0, 1, 3, 300, 70000, math.MaxInt64) }
	if r.oneIn(5) {
		return r.textFilter()
	}
	switch r.IntN(8 + 4*min(depth, 1)) {
	case 0:
		return store.HasTag{Key: r.anyKey()}
	case 1:
		return store.TagText{Key: r.anyKey(), Text: r.value().Text}
	case 2:
		return store.TagRange{Key: r.anyKey(), Min: number(), Max: number()}
	case 3, 4:
		attribute := store.Attribute(r.IntN(int(store.Taken) + 1))
		return store.AttributeRange{Attribute: attribute, Min: bound(), Max: bound()}
	case 5:
		return store.Under{Folder: r.folder(m), Dir: r.dir()}
	case 6:
		return store.IDs(several(r, 9, func() store.ID { return r.id(ids) }))
	case 7:
		return store.Lacks{Column: r.column()}
	case 8:
		return store.And(several(r, 2, part))
	case 9:
		if r.oneIn(3) {
			value := func() store.Filter { return store.TagText{Key: r.anyKey(), Text: r.value().Text} }
			return store.Or(several(r, 20, value))
		}
		return store.Or(several(r, 3, part))
	}
	return store.Not{Filter: part()}
}

func (r *Random) textFilter() store.Filter {
	text := pick(r, "FAL", "ll", ".", "5.", "É", "e", " ", "20", "/", "a", "1.JPG", "\xfe'", "%", "")
	return pick[store.Filter](r,
		store.HasWord{AnyOf: pick(r, "fall", "fal 007", "e", "a", "b 5", "jpg", "1"), InPaths: r.oneIn(2)},
		store.TagContains{Key: r.anyKey(), Text: text},
		store.NameContains{Text: text},
	)
}

func (r *Random) selection(m *Model, ids []store.ID) store.Selection {
	selection := store.Selection{MinScore: pick(r, 0, 0, 0.5)}
	selection.Terms = several(r, 2, func() store.Term {
		return Term(pick(r, append(slices.Clone(m.columns), r.column())...), r.AcceleratorVersion, byte(r.Uint32()))
	})
	if !r.oneIn(3) {
		selection.Filter = r.filter(m, ids, 2)
	}
	return selection
}
