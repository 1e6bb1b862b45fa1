package ingest

import (
	"context"
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// FirstID gives all ids ten digits, so that they sort the same as text and as numbers.
const FirstID = 1_000_000_001

// AddColumns gives an index those of the wanted columns that it lacks.
func AddColumns(ctx context.Context, db store.Store, wanted []store.Column) error {
	stored, err := store.Read(ctx, db, store.View.Columns)
	if err != nil {
		return err
	}
	batch := store.Batch{ReserveIDs: FirstID - 1}
	for _, column := range wanted {
		sameSpec := func(other store.Column) bool { return other.Spec == column.Spec }
		if !slices.ContainsFunc(stored, sameSpec) {
			batch.AddColumns = append(batch.AddColumns, column)
		}
	}
	if len(batch.AddColumns) == 0 {
		return nil
	}
	_, err = db.Apply(ctx, &batch)
	return err
}

// PrepareColumns returns the columns to write for each picture. It first gives a new index
// the default ones, and converts or replaces those of older versions.
func PrepareColumns(ctx context.Context, db store.Store, methods *Methods) ([]Column, error) {
	stored, err := store.Read(ctx, db, store.View.Columns)
	if err == nil && len(stored) == 0 {
		stored, err = addDefaultColumns(ctx, db, methods)
	}
	if err != nil {
		return nil, err
	}
	var columns []Column
	var upgrade store.Batch
	for _, column := range stored {
		m, known := methods.Known(column.Spec)
		if !known || m.Column().Supplied || isNewer(column, ColumnOf(m)) {
			continue
		}
		if conversion, converts := methods.Conversion(column); converts {
			if err := (&Pipeline{Store: db}).convert(ctx, conversion); err != nil {
				return nil, err
			}
		} else if column != ColumnOf(m) {
			upgrade.AddColumns = append(upgrade.AddColumns, ColumnOf(m))
			upgrade.DropColumns = append(upgrade.DropColumns, column)
		}
		// After an interrupted conversion, the index has both versions.
		if !slices.ContainsFunc(columns, func(other Column) bool { return other.Spec == column.Spec }) {
			columns = append(columns, Column{Column: ColumnOf(m), Method: m})
		}
	}
	if len(upgrade.AddColumns) > 0 {
		_, err = db.Apply(ctx, &upgrade)
	}
	return columns, err
}

func addDefaultColumns(ctx context.Context, db store.Store, methods *Methods) ([]store.Column, error) {
	columns, err := methods.Columns(methods.defaultSpecs())
	if err != nil {
		return nil, err
	}
	return columns, AddColumns(ctx, db, columns)
}
