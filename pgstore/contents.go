package pgstore

import (
	"slices"

	"github.com/huedex/huedex/internal/index"
)

// contents saves a view round trips. Whoever asks for some pictures, such as a
// page of hits, tends to ask for the descriptors or the copy of each in turn.
type contents struct {
	// recent are the pictures that were last asked for together.
	recent []index.ID
	// lacks has that field of the records that were last read.
	lacks map[index.ID]int64
	// cells and copies were read ahead. The cells are those of columns.
	columns []index.Column
	cells   map[index.ID][][]byte
	copies  map[index.ID][]byte
}

// readAhead returns a picture with those that follow it among the recent ones.
func (c *contents) readAhead(id index.ID) []index.ID {
	const most = 256
	if i := slices.Index(c.recent, id); i >= 0 {
		return c.recent[i:min(i+most, len(c.recent))]
	}
	return []index.ID{id}
}

func (v *view) Descriptors(id index.ID, columns []index.Column) ([][]byte, error) {
	if _, known := v.cells[id]; !known || !slices.Equal(columns, v.columns) {
		cells, err := v.readCells(v.readAhead(id), columns)
		if err != nil {
			return nil, err
		}
		v.columns, v.cells = slices.Clone(columns), cells
	}
	cells := make([][]byte, len(columns))
	for i, cell := range v.cells[id] {
		if cells[i] = slices.Clone(cell); cell != nil && len(cell) != columns[i].Width {
			return nil, damaged(id, columns[i])
		}
	}
	return cells, nil
}

// readCells asks the two tables apart, which goes to only the shards that have the pictures.
func (v *view) readCells(ids []index.ID, columns []index.Column) (map[index.ID][][]byte, error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ids, func(id index.ID) bool { _, known := v.lacks[id]; return !known }) {
		v.lacks = map[index.ID]int64{}
		v.eachPicture(selectPictures+"id = ANY($1)", arguments{numbers(ids)}, func(p picture) { v.lacks[p.ID] = p.lacks })
	}
	fields, bits := "id", make([]int64, len(columns))
	for i, wanted := range columns {
		if c, stored := l.column(wanted); stored {
			fields, bits[i] = fields+", "+c.cell(), c.bit()
		} else {
			fields += ", NULL"
		}
	}
	found := map[index.ID][][]byte{}
	v.eachRow("SELECT "+fields+" FROM huedex.descriptors WHERE id = ANY($1)", arguments{numbers(ids)}, func(id index.ID, cells [][]byte) error {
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

func (v *view) ReducedCopy(id index.ID) ([]byte, error) {
	if reduced, known := v.copies[id]; known {
		return reduced, nil
	}
	ids := v.readAhead(id)
	found := make(map[index.ID][]byte, len(ids))
	for _, id := range ids {
		found[id] = nil
	}
	v.eachRow("SELECT id, picture FROM huedex.copies WHERE id = ANY($1)", arguments{numbers(ids)}, func(id index.ID, cells [][]byte) error {
		found[id] = slices.Clone(cells[0])
		return nil
	})
	if err := v.send(); err != nil {
		return nil, err
	}
	v.copies = found
	return found[id], nil
}
