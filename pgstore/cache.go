package pgstore

import (
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// readCache saves a view round trips. Whoever asks for some pictures, such as a
// page of hits, tends to ask for the descriptors or the copy of each in turn.
type readCache struct {
	// recent are the pictures that the view has returned.
	recent []store.ID
	// lacks has that field of the records that were read.
	lacks map[store.ID]int64
	// cells and copies were read ahead. The cells are those of columns.
	columns []store.Column
	cells   map[store.ID][][]byte
	copies  map[store.ID][]byte
}

func newReadCache() readCache {
	return readCache{lacks: map[store.ID]int64{}, cells: map[store.ID][][]byte{}, copies: map[store.ID][]byte{}}
}

// remember notes a picture, and forgets all others when they grow many.
func (c *readCache) remember(id store.ID) {
	if len(c.recent) >= 4096 {
		*c = newReadCache()
	}
	c.recent = append(c.recent, id)
}

type readMany[T any] func([]store.ID) (map[store.ID]T, error)

// readAhead returns a picture's entry in a cache. If it must read that, it reads those of recent pictures too.
func readAhead[T any](cache map[store.ID]T, id store.ID, recent []store.ID, read readMany[T]) (T, error) {
	const most = 256
	if value, known := cache[id]; known {
		return value, nil
	}
	ids := []store.ID{id}
	for i := 0; i < len(recent) && len(ids) < most; i++ {
		if _, known := cache[recent[i]]; !known && recent[i] != id {
			ids = append(ids, recent[i])
		}
	}
	found, err := read(ids)
	for i := 0; i < len(ids) && err == nil; i++ {
		cache[ids[i]] = found[ids[i]]
	}
	return found[id], err
}

func (v *view) Descriptors(id store.ID, columns []store.Column) ([][]byte, error) {
	if !slices.Equal(columns, v.columns) {
		v.columns = slices.Clone(columns)
		clear(v.cells)
	}
	stored, err := readAhead(v.cells, id, v.recent, v.readCells)
	if err != nil {
		return nil, err
	}
	cells := make([][]byte, len(columns))
	for i, cell := range stored {
		cells[i] = slices.Clone(cell)
		if cell != nil && len(cell) != columns[i].Width {
			return nil, damaged(id, columns[i])
		}
	}
	return cells, nil
}

// readCells asks the two tables apart, which goes to only the shards that have the pictures.
func (v *view) readCells(ids []store.ID) (map[store.ID][][]byte, error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ids, func(id store.ID) bool { _, known := v.lacks[id]; return !known }) {
		note := func(p picture) { v.lacks[p.ID] = p.lacks }
		v.eachPicture(selectPictures+"id = ANY($1)", arguments{numbers(ids)}, note)
	}
	fields := "id"
	bits := make([]int64, len(v.columns))
	for i, wanted := range v.columns {
		if c, stored := l.column(wanted); stored {
			fields += ", " + c.cell()
			bits[i] = c.bit()
		} else {
			fields += ", NULL"
		}
	}
	found := map[store.ID][][]byte{}
	query := "SELECT " + fields + " FROM huedex.descriptors WHERE id = ANY($1)"
	v.eachRow(query, arguments{numbers(ids)}, func(id store.ID, cells [][]byte) error {
		found[id] = make([][]byte, len(cells))
		for i, cell := range cells {
			if bits[i]&^v.lacks[id] != 0 {
				found[id][i] = append([]byte{}, cell...)
			}
		}
		return nil
	})
	return found, v.send()
}

func (v *view) ReducedCopy(id store.ID) ([]byte, error) {
	return readAhead(v.copies, id, v.recent, func(ids []store.ID) (map[store.ID][]byte, error) {
		found := map[store.ID][]byte{}
		const query = "SELECT id, picture FROM huedex.copies WHERE id = ANY($1)"
		v.eachRow(query, arguments{numbers(ids)}, func(id store.ID, cells [][]byte) error {
			found[id] = slices.Clone(cells[0])
			return nil
		})
		return found, v.send()
	})
}
