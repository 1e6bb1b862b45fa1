package huedex

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// firstID gives all ids ten digits, so that they sort the same as text and as numbers.
const firstID = 1_000_000_001

func columnsOf(specs []string) ([]store.Column, error) {
	var columns []store.Column
	for _, spec := range specs {
		m, err := Method(spec)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(columns, ingest.ColumnOf(m)) {
			columns = append(columns, ingest.ColumnOf(m))
		}
	}
	return columns, nil
}

// storedMethods caches the method of each stored column's spec.
var storedMethods sync.Map

// currentMethod returns what this program would store under a column's spec.
func currentMethod(column store.Column) (method.Configured, bool) {
	if m, cached := storedMethods.Load(column.Spec); cached {
		return m.(method.Configured), true
	}
	m, err := Method(column.Spec)
	if err == nil {
		storedMethods.Store(column.Spec, m)
	}
	return m, err == nil
}

// readerOf returns the named method with a column's options, if it reads that column.
func readerOf(column store.Column, name string) (method.Configured, bool) {
	_, options, _ := strings.Cut(column.Spec, ":")
	m, err := Method(name + ":" + options)
	return m, err == nil && m.Column().Spec == column.Spec
}

// mustMethod returns a built-in method in its default form.
func mustMethod(name string) method.Configured {
	m, _ := currentMethod(store.Column{Spec: name})
	return m
}

func resolve(column store.Column) (method.Method, bool) {
	m, known := currentMethod(column)
	return m.Method, known && ingest.ColumnOf(m) == column
}

func isNewer(stored, current store.Column) bool {
	return stored.Version > current.Version || stored.Pipeline > current.Pipeline
}

// addColumns gives a new index its columns, or an existing one those that it lacks.
func (ix *Index) addColumns(ctx context.Context, wanted []store.Column) error {
	stored, err := store.Read(ctx, ix.store, store.View.Columns)
	if err != nil {
		return err
	}
	if len(stored) == 0 && len(wanted) == 0 {
		if wanted, err = columnsOf(defaultSpecs()); err != nil {
			return err
		}
	}
	wanted = slices.DeleteFunc(wanted, func(column store.Column) bool {
		return slices.ContainsFunc(stored, func(other store.Column) bool { return other.Spec == column.Spec })
	})
	if len(wanted) == 0 {
		return nil
	}
	return ix.apply(ctx, &store.Batch{AddColumns: wanted, ReserveIDs: firstID - 1})
}

// writtenColumns returns the columns to fill, after replacing those of older versions.
func (ix *Index) writtenColumns(ctx context.Context) ([]ingest.Column, error) {
	if err := ix.addColumns(ctx, nil); err != nil {
		return nil, err
	}
	stored, err := store.Read(ctx, ix.store, store.View.Columns)
	if err != nil {
		return nil, err
	}
	var columns []ingest.Column
	var upgrade store.Batch
	for _, column := range stored {
		m, known := currentMethod(column)
		if !known || isNewer(column, ingest.ColumnOf(m)) {
			continue
		}
		if column != ingest.ColumnOf(m) {
			upgrade.AddColumns, upgrade.DropColumns = append(upgrade.AddColumns, ingest.ColumnOf(m)), append(upgrade.DropColumns, column)
		}
		columns = append(columns, ingest.Column{Column: ingest.ColumnOf(m), Method: m})
	}
	if len(upgrade.AddColumns) > 0 {
		err = ix.apply(ctx, &upgrade)
	}
	return columns, err
}

// requireColumn returns a method's column, or says how the index would get it.
func requireColumn(stored []store.Column, m method.Configured) (store.Column, error) {
	column := ingest.ColumnOf(m)
	// An index has no columns until its first write, and so no pictures either.
	if len(stored) == 0 || slices.Contains(stored, column) {
		return column, nil
	}
	if slices.ContainsFunc(stored, func(other store.Column) bool { return other.Spec == column.Spec && isNewer(other, column) }) {
		return column, fmt.Errorf("a newer huedex wrote this index's descriptors for %s; upgrade to search them", m.Spec)
	}
	name, _, _ := strings.Cut(m.Spec, ":")
	reader, _ := readerOf(column, name)
	return column, &NotIndexedError{Spec: reader.Spec}
}

// column returns a method's column, as the list that a view takes.
func (s snapshot) column(m method.Configured) ([]store.Column, error) {
	stored, err := s.Columns()
	if err != nil {
		return nil, err
	}
	column, err := requireColumn(stored, m)
	return []store.Column{column}, err
}
