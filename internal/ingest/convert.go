package ingest

import (
	"context"
	"maps"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
)

// MainColor is the property with the basic name of a picture's main color.
const MainColor = "file.color"

// converted is the property of the pictures whose color descriptor was made from an older one.
// They are described again when they can be read.
const converted = "file.converted"

// Conversion turns the descriptors of an outdated column into those of the present one.
type Conversion struct {
	From, To  store.Column
	converter method.Converter
}

// Conversion reports whether a stored column is an outdated one that can be converted.
func (ms *Methods) Conversion(stored store.Column) (Conversion, bool) {
	m, known := ms.Known(stored.Spec)
	converter, converts := m.Method.(method.Converter)
	if !known || !converts || !converter.Converts(stored.Version) {
		return Conversion{}, false
	}
	return Conversion{stored, ColumnOf(m), converter}, true
}

// Apply returns the present form of a descriptor, or nil for nil.
func (c Conversion) Apply(old []byte) []byte {
	if old == nil {
		return nil
	}
	descriptor := make([]byte, c.To.Width)
	c.converter.Convert(c.From.Version, old, descriptor)
	return descriptor
}

// outdatedEmbedder lets a store keep the vectors of an outdated column for as long as it has the column.
type outdatedEmbedder struct {
	method.Method
	method.Embedder
	conversion Conversion
}

func (m outdatedEmbedder) Column() method.Column {
	old := m.conversion.From
	return method.Column{Spec: old.Spec, Version: old.Version, Width: old.Width}
}

func (outdatedEmbedder) Accelerate([]byte) []byte { return nil }

func (m outdatedEmbedder) Embed(old []byte, dst []float32) {
	m.Embedder.Embed(m.conversion.Apply(old), dst)
}

// convert fills the present column from the outdated one, and then drops that. Until then, searches
// read the outdated one, so a conversion that is interrupted loses nothing, and goes on the next time.
func (p *Pipeline) convert(ctx context.Context, c Conversion) error {
	if _, err := p.Store.Apply(ctx, &store.Batch{AddColumns: []store.Column{c.To}}); err != nil {
		return err
	}
	unconverted := store.And{store.Lacks{Column: c.To}, store.Not{Filter: store.Lacks{Column: c.From}}}
	err := p.rewrite(ctx, unconverted, func(view store.View, record store.Record) (change, error) {
		old, err := view.Descriptors(record.ID, []store.Column{c.From})
		if len(old) == 0 || old[0] == nil {
			return change{}, err
		}
		descriptor := store.Descriptor{Column: c.To, Bytes: c.Apply(old[0])}
		return change{cell: &store.Cell{ID: record.ID, Hash: record.Hash, Descriptor: descriptor}}, err
	})
	if err == nil {
		_, err = p.Store.Apply(ctx, &store.Batch{DropColumns: []store.Column{c.From}})
	}
	return err
}

// IsColor reports whether a column has the descriptors of the method color.
func IsColor(column store.Column) bool { return column.Spec == color.Definition.Name }

// colorProperties returns the properties that follow from a color descriptor. One with no value is to be removed.
func colorProperties(descriptor []byte) store.Tags {
	properties := store.Tags{MainColor: nil, converted: nil}
	if name, found := color.MainName(descriptor); found {
		properties[MainColor] = []store.Value{{Text: name.String()}}
	}
	if color.IsConverted(descriptor) {
		properties[converted] = []store.Value{{Text: "yes"}}
	}
	return properties
}

// addColorProperties makes a batch write the properties of each color descriptor with it.
func addColorProperties(batch *store.Batch) {
	for _, cell := range batch.Cells {
		if IsColor(cell.Column) {
			batch.Properties = append(batch.Properties, store.TagChange{ID: cell.ID, Set: colorProperties(cell.Bytes)})
		}
	}
	for i := range batch.Puts {
		record := &batch.Puts[i].Record
		for _, descriptor := range batch.Puts[i].Descriptors {
			if !IsColor(descriptor.Column) {
				continue
			}
			properties := colorProperties(descriptor.Bytes)
			if record.Properties == nil && record.ID != 0 {
				// This put keeps the properties that the picture has.
				batch.Properties = append(batch.Properties, store.TagChange{ID: record.ID, Set: properties})
				continue
			}
			for name, values := range record.Properties {
				if name != MainColor && name != converted {
					properties[name] = values
				}
			}
			maps.DeleteFunc(properties, func(_ string, values []store.Value) bool { return len(values) == 0 })
			record.Properties = properties
		}
	}
}
