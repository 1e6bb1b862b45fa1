package pgstore

import (
	"fmt"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/rank"
	"github.com/huedex/huedex/method"
)

func damaged(id store.ID, c store.Column) error {
	return fmt.Errorf("%w: picture %s has no valid descriptor for %s", store.ErrDamaged, id, c.Spec)
}

// source is the present pictures that pass a filter and have some columns.
type source struct {
	// table is a node's entries, or its new_entries for only the newcomers.
	table   string
	columns []column
	// passing is the condition without the columns.
	passing string
	args    arguments
	// stored is false if the index lacks one of the columns, and so every picture does.
	stored bool
}

// source has the selection's columns, and then others.
func (l *layout) source(selection store.Selection, others ...store.Column) source {
	s := source{table: "entries", stored: true}
	s.passing = "NOT missing AND " + l.condition(selection.Filter, &s.args)
	add := func(wanted store.Column) {
		c, stored := l.column(wanted)
		s.columns = append(s.columns, c)
		s.stored = s.stored && stored
	}
	for _, term := range selection.Terms {
		add(term.Column)
	}
	for _, other := range others {
		add(other)
	}
	return s
}

// query selects each picture's id and descriptors, and then more fields.
func (s source) query(more string) string {
	fields := idAndCells(s.columns)
	condition := s.passing + " AND " + hasAll(bitsOf(s.columns))
	return "SELECT " + fields + more + " FROM node." + s.table + " WHERE " + condition
}

// chunk is some pictures' descriptors, column by column.
type chunk struct {
	columns []column
	ids     []store.ID
	cells   [][]byte
}

func newChunk(columns []column) *chunk {
	return &chunk{columns: columns, cells: make([][]byte, len(columns))}
}

func (c *chunk) add(id store.ID, cells [][]byte) error {
	c.ids = append(c.ids, id)
	for i := range c.columns {
		if len(cells[i]) != c.columns[i].Width {
			return damaged(id, c.columns[i].Column)
		}
		c.cells[i] = append(c.cells[i], cells[i]...)
	}
	return nil
}

func (c *chunk) reset() {
	c.ids = c.ids[:0]
	for i := range c.cells {
		c.cells[i] = c.cells[i][:0]
	}
}

func (c *chunk) segment() rank.Segment {
	segment := rank.Segment{Count: len(c.ids), ID: func(row int) store.ID { return c.ids[row] }}
	for _, cells := range c.cells {
		segment.Columns = append(segment.Columns, rank.Column{Rows: method.NewBlob(cells, nil)})
	}
	return segment
}

// chunkRows is small, so that the server fills the socket while a chunk is scored.
const chunkRows = 256

// stream passes all of a source to use, a chunk at a time. The suffix ends each node's query.
func (v *view) stream(s source, suffix string, use func(*chunk) error) error {
	c := newChunk(s.columns)
	v.eachRow(v.known.onEachNode(s.query("")+suffix), s.args, func(id store.ID, cells [][]byte) error {
		if err := c.add(id, cells); err != nil || len(c.ids) < chunkRows {
			return err
		}
		defer c.reset()
		return use(c)
	})
	if err := v.send(); err != nil {
		return err
	}
	return use(c)
}

func (v *view) Rows(selection store.Selection, columns []store.Column, visit func(store.ID, [][]byte) error) error {
	l, err := v.layout()
	if err != nil {
		return err
	}
	ids, _ := selection.Filter.(store.IDs)
	for _, id := range ids {
		v.remember(id)
	}
	s := l.source(selection, columns...)
	if !s.stored {
		return nil
	}
	descriptors := make([][]byte, len(columns))
	return v.stream(s, "", func(c *chunk) error {
		selected, err := rank.Select(v.ctx, selection, c.segment())
		if err != nil {
			return err
		}
		for row := range selected.Rows(len(c.ids)) {
			for i, column := range columns {
				descriptors[i] = c.cells[len(selection.Terms)+i][row*column.Width:][:column.Width]
			}
			if err := visit(c.ids[row], descriptors); err != nil {
				return err
			}
		}
		return nil
	})
}
