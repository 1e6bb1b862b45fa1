// Package ingest brings pictures into a store: from folders, which it keeps in
// step with the disk, and from uploads.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/huedex/huedex/internal/crawl"
	"github.com/huedex/huedex/internal/index"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// Pipeline is what ingesting needs.
type Pipeline struct {
	Store   index.Store
	Decoder *picture.Decoder
	// Columns are written for each picture.
	Columns []Column
	Workers int
	// Host and IndexDir are as in [crawl.Roots].
	Host, IndexDir string
	// Committed is called after each commit.
	Committed func()
}

// Column is a stored column with the method that fills it.
type Column struct {
	index.Column
	Method method.Method
}

// ColumnOf returns the column in which this version stores a method's descriptors.
func ColumnOf(m method.Method) index.Column {
	column := m.Column()
	return index.Column{Spec: column.Spec, Version: column.Version, Pipeline: picture.Version, Width: column.Width}
}

func (p *Pipeline) apply(ctx context.Context, batch *index.Batch) (index.Applied, error) {
	applied, err := p.Store.Apply(ctx, batch)
	if err == nil {
		p.Committed()
	}
	return applied, err
}

func (p *Pipeline) roots(ctx context.Context) (crawl.Roots, error) {
	folders, err := index.Read(ctx, p.Store, index.View.Folders)
	return crawl.Roots{Folders: folders, Host: p.Host, IndexDir: p.IndexDir}, err
}

// Describe extracts a picture's descriptor for each column.
func Describe(p *picture.Picture, columns []Column) []index.Descriptor {
	defer p.Release()
	width := 0
	for _, column := range columns {
		width += column.Width
	}
	cells := make([]byte, width)
	descriptors := make([]index.Descriptor, len(columns))
	for i, column := range columns {
		descriptors[i] = index.Descriptor{Column: column.Column, Bytes: cells[:column.Width:column.Width]}
		column.Method.Extract(p, descriptors[i].Bytes)
		cells = cells[column.Width:]
	}
	return descriptors
}

// describe decodes a file into a put, completing a record that has its place and hash.
func (p *Pipeline) describe(ctx context.Context, record index.Record, data []byte) (index.Put, error) {
	working, info, err := p.Decoder.Decode(ctx, data, picture.WorkingSide)
	if err != nil {
		return index.Put{}, err
	}
	return p.put(record, len(data), working, info), nil
}

func (p *Pipeline) put(record index.Record, size int, working *picture.Picture, info picture.Info) index.Put {
	record.Bytes, record.Format, record.Taken = int64(size), info.Format, info.Taken
	record.Width, record.Height = info.Width, info.Height
	return index.Put{Record: record, Descriptors: Describe(working, p.Columns)}
}

// storeError marks a failure of the index, which ends a run, among failures of files, which do not.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

// endOfRun returns why a run must end after a file's failure, or nil if the failure is only that file's.
func endOfRun(ctx context.Context, failure error) error {
	if _, indexFailed := errors.AsType[storeError](failure); indexFailed {
		return cmp.Or(ctx.Err(), failure)
	}
	return ctx.Err()
}

func read[T any](ctx context.Context, store index.Store, get func(index.View) (T, error)) (T, error) {
	value, err := index.Read(ctx, store, get)
	if err != nil {
		err = storeError{fmt.Errorf("reading the index: %w", err)}
	}
	return value, err
}
