// Package ingest brings pictures into a store: from folders, which it keeps in
// step with the disk, and from uploads.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// Pipeline is what ingesting needs.
type Pipeline struct {
	Store   store.Store
	Decoder *picture.Decoder
	// Columns are written for each picture.
	Columns []Column
	Workers int
	// Host and IndexDir are as in [crawl.Roots].
	Host, IndexDir string
}

// Column is a stored column with the method that fills it.
type Column struct {
	store.Column
	Method method.Method
}

// ColumnOf returns the column in which this version stores a method's descriptors.
func ColumnOf(m method.Method) store.Column {
	column := m.Column()
	if column.Supplied {
		return store.Column{Spec: column.Spec, Version: column.Version, Width: column.Width}
	}
	return store.Column{Spec: column.Spec, Version: column.Version, Pipeline: picture.Version, Width: column.Width}
}

func (p *Pipeline) readRoots(ctx context.Context) (crawl.Roots, error) {
	folders, err := store.Read(ctx, p.Store, store.View.Folders)
	return crawl.Roots{Folders: folders, Host: p.Host, IndexDir: p.IndexDir}, err
}

// Describe extracts a picture's descriptor for each column.
func Describe(p *picture.Picture, columns []Column) []store.Descriptor {
	defer p.Release()
	width := 0
	for _, column := range columns {
		width += column.Width
	}
	cells := make([]byte, width)
	descriptors := make([]store.Descriptor, len(columns))
	for i, column := range columns {
		descriptors[i] = store.Descriptor{Column: column.Column, Bytes: cells[:column.Width:column.Width]}
		column.Method.Extract(p, descriptors[i].Bytes)
		cells = cells[column.Width:]
	}
	return descriptors
}

// describe completes a record that has its place and hash from the decoded picture.
func (p *Pipeline) describe(record store.Record, working *picture.Picture, info picture.Info) *store.Put {
	record.Bytes = info.Bytes
	record.Format = info.Format
	record.Width, record.Height = info.Width, info.Height
	facts := factsOf(info)
	facts.applyTo(&record)
	return &store.Put{Record: record, Descriptors: Describe(working, p.Columns)}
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

func read[T any](ctx context.Context, db store.Store, get func(store.View) (T, error)) (T, error) {
	value, err := store.Read(ctx, db, get)
	if err != nil {
		err = storeError{fmt.Errorf("reading the index: %w", err)}
	}
	return value, err
}
