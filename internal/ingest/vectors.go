package ingest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/vector"
)

// cellsPerCommit bounds the memory of a commit, which rewrites each picture's whole row.
const cellsPerCommit = 8192

// Bind gives a method of users' vectors the width of their stored column.
func Bind(stored []store.Column, m method.Configured) (method.Configured, error) {
	spec := m.Column().Spec
	at := slices.IndexFunc(stored, func(column store.Column) bool { return column.Spec == spec })
	if at < 0 {
		return m, &method.NotIndexedError{Spec: spec}
	}
	return sized(m, stored[at]), nil
}

// VectorWriter stores users' vectors under a name. They wait in a temporary file until all have
// been checked, so that a bad one changes nothing, and memory stays small.
type VectorWriter struct {
	db     store.Store
	column store.Column
	// cells are those of the vectors in the file, without their bytes.
	cells  []waitingCell
	seen   map[store.ID]bool
	file   *os.File
	buffer *bufio.Writer
}

type waitingCell struct {
	id   store.ID
	hash store.Hash
}

// NewVectorWriter returns a writer, which must be closed.
func NewVectorWriter(ctx context.Context, db store.Store, name string) (*VectorWriter, error) {
	column, err := VectorColumn(ctx, db, name)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "huedex-vectors-")
	if err != nil {
		return nil, err
	}
	return &VectorWriter{db: db, column: column, seen: map[store.ID]bool{}, file: file, buffer: bufio.NewWriter(file)}, nil
}

// VectorColumn returns the column of the vectors under a name. Its width is 0 if there are none.
func VectorColumn(ctx context.Context, db store.Store, name string) (store.Column, error) {
	if err := vector.CheckName(name); err != nil {
		return store.Column{}, store.Mark(store.ErrInvalid, err)
	}
	m, err := method.Parse(vector.Spec(name), vector.Definition)
	if err != nil {
		return store.Column{}, err
	}
	stored, err := store.Read(ctx, db, store.View.Columns)
	if bound, err := Bind(stored, m); err == nil {
		m = bound
	}
	return ColumnOf(m), err
}

// Add checks a picture's vector, and keeps it for Commit.
func (w *VectorWriter) Add(record store.Record, values []float32) error {
	descriptor, err := vector.Encode(values)
	switch {
	case err != nil:
		return store.Mark(store.ErrInvalid, err)
	case w.seen[record.ID]:
		return store.Invalidf("the picture already has an earlier row")
	case w.column.Width != 0 && w.column.Width != len(descriptor):
		return store.Invalidf("the vector has %d values, but the others under this name have %d",
			len(values), vector.Dimensions(w.column.Width))
	}
	w.column.Width = len(descriptor)
	w.seen[record.ID] = true
	w.cells = append(w.cells, waitingCell{record.ID, record.Hash})
	_, err = w.buffer.Write(descriptor)
	return err
}

// Commit stores the vectors, and returns how many it has stored.
func (w *VectorWriter) Commit(ctx context.Context) (int, error) {
	if err := w.buffer.Flush(); err != nil {
		return 0, err
	}
	w.seen = nil
	stored := 0
	for chunk := range slices.Chunk(w.cells, cellsPerCommit) {
		width := w.column.Width
		data := make([]byte, len(chunk)*width)
		if _, err := w.file.ReadAt(data, int64(stored)*int64(width)); err != nil {
			return stored, err
		}
		batch := store.Batch{AddColumns: []store.Column{w.column}}
		for i, cell := range chunk {
			descriptor := store.Descriptor{Column: w.column, Bytes: data[i*width:][:width]}
			batch.Cells = append(batch.Cells, store.Cell{ID: cell.id, Hash: cell.hash, Descriptor: descriptor})
		}
		if _, err := w.db.Apply(ctx, &batch); err != nil {
			return stored, fmt.Errorf("after %d vectors: %w", stored, err)
		}
		stored += len(chunk)
	}
	return stored, nil
}

// Close deletes the temporary file.
func (w *VectorWriter) Close() error { return errors.Join(w.file.Close(), os.Remove(w.file.Name())) }
