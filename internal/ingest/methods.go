package ingest

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// Methods are the methods that a program knows. They tie specs to stored columns.
type Methods struct {
	Definitions []method.Definition
	// parsed caches the method of each stored column's spec.
	parsed sync.Map
}

// Parse returns the method that a user's spec names.
func (ms *Methods) Parse(spec string) (method.Configured, error) {
	m, err := method.Parse(spec, ms.Definitions...)
	return m, store.Mark(store.ErrInvalid, err)
}

// ParseCombined is Parse for a spec that may join several methods.
func (ms *Methods) ParseCombined(spec string) (method.Configured, error) {
	m, err := method.ParseCombined(spec, ms.Definitions...)
	return m, store.Mark(store.ErrInvalid, err)
}

// Known is Parse for a stored column's spec or a built-in method's name.
func (ms *Methods) Known(spec string) (method.Configured, bool) {
	if m, cached := ms.parsed.Load(spec); cached {
		return m.(method.Configured), true
	}
	m, err := ms.Parse(spec)
	if err == nil {
		ms.parsed.Store(spec, m)
	}
	return m, err == nil
}

// Resolve is the [store.Resolver] of these methods.
func (ms *Methods) Resolve(column store.Column) (method.Method, bool) {
	m, known := ms.Known(column.Spec)
	if known {
		m = sized(m, column)
	}
	conversion, converts := ms.Conversion(column)
	if embedder, embeds := m.Method.(method.Embedder); converts && embeds {
		return outdatedEmbedder{m.Method, embedder, conversion}, true
	}
	return m.Method, known && ColumnOf(m) == column
}

// sized gives a method of users' vectors the width of their column. Others have their own.
func sized(m method.Configured, column store.Column) method.Configured {
	if sizer, isSizer := m.Method.(method.Sizer); isSizer {
		m.Method = sizer.WithWidth(column.Width)
	}
	return m
}

// Readers lists the methods that search a column. Both hist and cumhist search that of hist.
func (ms *Methods) Readers(column store.Column) []method.Configured {
	_, options, _ := strings.Cut(column.Spec, ":")
	var readers []method.Configured
	for _, definition := range ms.Definitions {
		m, err := ms.Parse(definition.Name + ":" + options)
		if err == nil && m.Column().Spec == column.Spec {
			readers = append(readers, sized(m, column))
		}
	}
	return readers
}

// Columns returns the distinct columns of some specs, without those that users supply.
func (ms *Methods) Columns(specs []string) ([]store.Column, error) {
	var columns []store.Column
	for _, spec := range specs {
		m, err := ms.ParseCombined(spec)
		if err != nil {
			return nil, err
		}
		for _, part := range m.Parts() {
			if column := ColumnOf(part); !part.Column().Supplied && !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	return columns, nil
}

// defaultSpecs are what a new index stores.
func (ms *Methods) defaultSpecs() []string {
	var specs []string
	for _, definition := range ms.Definitions {
		specs = append(specs, definition.Name)
		specs = append(specs, definition.AlsoIndexed...)
	}
	return specs
}

// Require returns a method's column among the stored ones, or says how the index would get it.
func (ms *Methods) Require(stored []store.Column, m method.Configured) (store.Column, error) {
	column := ColumnOf(m)
	// An index has no columns until its first write, and so no pictures either.
	if len(stored) == 0 || slices.Contains(stored, column) {
		return column, nil
	}
	for _, other := range stored {
		if other.Spec == column.Spec && isNewer(other, column) {
			const advice = "a newer huedex wrote this index's descriptors for %s; upgrade to search them"
			return column, fmt.Errorf(advice, m.Spec)
		}
	}
	// The advice leaves out the options that only affect comparison.
	name, _, _ := strings.Cut(m.Spec, ":")
	_, options, _ := strings.Cut(column.Spec, ":")
	indexed, _ := ms.Parse(name + ":" + options)
	return column, &method.NotIndexedError{Spec: indexed.Spec}
}

func isNewer(stored, current store.Column) bool {
	return stored.Version > current.Version || stored.Pipeline > current.Pipeline
}
