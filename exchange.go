package huedex

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
)

// Vector is a picture's own list of numbers, such as a neural network's embedding of it.
type Vector struct {
	// Picture is named by [ID], [Key] or [File].
	Picture Source
	// Values are up to 4,096. Only their direction is kept, with 8 bits for each.
	Values []float32
}

// SetVectors stores a vector for each of some pictures under a name, for the method
// vector:name=NAME, and returns their number. A vector lasts until its picture is edited.
// If one is wrong, the error is a [ChangeError], and nothing is changed.
func (ix *Index) SetVectors(ctx context.Context, name string, vectors iter.Seq2[Vector, error]) (int, error) {
	writer, err := ingest.NewVectorWriter(ctx, ix.store, strings.ToLower(name))
	if err != nil {
		return 0, err
	}
	defer writer.Close()
	const lookUps = 256
	var waiting []Vector
	done := 0
	flush := func() error {
		sources := convertAll(waiting, func(v Vector) search.Source { return v.Picture.named })
		records, err := ix.reader.RequireAll(ctx, sources)
		for i, record := range records {
			if err := writer.Add(record, waiting[i].Values); err != nil {
				return &ChangeError{Index: done + i, Err: err}
			}
		}
		if err != nil {
			return &ChangeError{Index: done + len(records), Err: err}
		}
		done += len(waiting)
		waiting = waiting[:0]
		return nil
	}
	for v, err := range vectors {
		if err == nil && len(waiting) == lookUps {
			err = flush()
		}
		if err != nil {
			return 0, err
		}
		waiting = append(waiting, Vector{v.Picture, slices.Clone(v.Values)})
	}
	if err := flush(); err != nil {
		return 0, err
	}
	return writer.Commit(ctx)
}

// DeleteVectors forgets all the vectors under a name.
func (ix *Index) DeleteVectors(ctx context.Context, name string) error {
	pipeline, err := ix.writer(wholeIndex)
	if err != nil {
		return err
	}
	column, err := ingest.VectorColumn(ctx, pipeline.Store, strings.ToLower(name))
	if err != nil {
		return err
	}
	if column.Width == 0 {
		return fmt.Errorf("vectors named %s are %w", name, ErrNotFound)
	}
	_, err = pipeline.Store.Apply(ctx, &store.Batch{DropColumns: []store.Column{column}})
	return err
}

// ExportOptions says what [Index.Export] gives besides each picture's record.
type ExportOptions struct {
	Filter Filter
	// Palette gives up to this many main colors.
	Palette int
	// Method gives its descriptors, or with Neighbors ranks those. Pictures that lack its
	// descriptor are left out.
	Method string
	// Neighbors gives up to 1,000 of the most similar pictures, among those that pass the filter.
	Neighbors int
}

func (o ExportOptions) internal() search.ExportOptions {
	return search.ExportOptions{Filter: search.Filter(o.Filter), Palette: o.Palette, Method: o.Method,
		Neighbors: o.Neighbors}
}

// ExportCount returns the number of pictures that [Index.Export] would visit.
func (ix *Index) ExportCount(ctx context.Context, options ExportOptions) (int, error) {
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) (int, error) { return s.ExportCount(options.internal()) })
}

// Exported is one picture of an export.
type Exported struct {
	Record
	// Main is the main color. It comes with the Palette.
	Main    *Swatch
	Palette []Swatch
	// Descriptor is as in [Description.Values].
	Descriptor any
	Neighbors  []Hit
}

// Export visits all pictures that pass a filter, in order of id, and stops at visit's first error.
func (ix *Index) Export(ctx context.Context, options ExportOptions, visit func(Exported) error) error {
	return ix.reader.Export(ctx, options.internal(), func(picture search.Exported) error {
		return visit(Exported{
			Record: publicRecord(picture.Roots, picture.Record), Main: picture.Main, Palette: picture.Palette,
			Descriptor: picture.Descriptor, Neighbors: publicHits(picture.Roots, picture.Neighbors),
		})
	})
}
