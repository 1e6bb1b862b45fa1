package search

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
)

const (
	// exportPage is the number of pictures that an export holds at once.
	exportPage = 2048
	// pagesPerRelease bounds how much of the index an export keeps in memory.
	pagesPerRelease = 16
	// MaxNeighbors is the most neighbors that an export gives each picture.
	MaxNeighbors = 1000
)

// ExportOptions are those of huedex.ExportOptions, which documents them.
type ExportOptions struct {
	Filter    Filter
	Palette   int
	Method    string
	Neighbors int
}

// Exported is one picture of an export.
type Exported struct {
	Roots      crawl.Roots
	Record     store.Record
	Palette    []color.Swatch
	Main       *color.Swatch
	Descriptor any
	Neighbors  []Hit
}

// Export visits the pictures that pass a filter, in order of id. Each page comes from a snapshot
// of its own, so a slow reader holds up nothing.
func (r *Reader) Export(ctx context.Context, options ExportOptions, visit func(Exported) error) error {
	if options.Neighbors < 0 || options.Neighbors > MaxNeighbors {
		return store.Invalidf("the number of neighbors must be from 1 to %d", MaxNeighbors)
	}
	findNeighbors := func(context.Context, []Exported) error { return nil }
	if options.Neighbors > 0 {
		var err error
		if findNeighbors, err = r.newNeighborFinder(ctx, options); err != nil {
			return err
		}
	}
	var after store.ID
	for number := 1; ; number++ {
		page, err := Read(ctx, r, func(s *Snapshot) ([]Exported, error) {
			if number%pagesPerRelease == 0 {
				defer s.Release()
			}
			return s.exportPage(options, after)
		})
		if err == nil {
			err = findNeighbors(ctx, page)
		}
		if err != nil || len(page) == 0 {
			return err
		}
		for _, picture := range page {
			if err := visit(picture); err != nil {
				return err
			}
		}
		after = page[len(page)-1].Record.ID
	}
}

// ExportCount returns the number of pictures that an export would visit.
func (s *Snapshot) ExportCount(options ExportOptions) (int, error) {
	filter, _, err := s.exportFilter(options)
	if err != nil {
		return 0, err
	}
	return s.Counts(store.Selection{Filter: filter})
}

func (s *Snapshot) exportPage(options ExportOptions, after store.ID) ([]Exported, error) {
	filter, parts, err := s.exportFilter(options)
	if err != nil {
		return nil, err
	}
	limit := exportPage / max(1, options.Neighbors/32)
	records, err := s.List(store.Listing{Filter: filter, After: after, Limit: limit})
	page := make([]Exported, len(records))
	for i, record := range records {
		page[i] = Exported{Roots: s.Roots, Record: record}
	}
	if err == nil && options.Palette > 0 {
		err = s.eachDescriptor(page, s.colorMethod(), func(picture *Exported, descriptor []byte) {
			colors := color.ColorsOf(descriptor, options.Palette, method.IgnoreBackground)
			picture.Main = colors.Main
			picture.Palette = colors.Palette
		})
	}
	if _, lacksColor := errors.AsType[*method.NotIndexedError](err); lacksColor {
		err = nil
	}
	if err == nil && options.Method != "" && options.Neighbors == 0 {
		err = s.eachDescriptor(page, parts[0].Configured, func(picture *Exported, descriptor []byte) {
			picture.Descriptor = parts[0].Describe(descriptor)
		})
	}
	return page, err
}

// exportFilter also leaves out the pictures that lack a descriptor which the export needs.
func (s *Snapshot) exportFilter(options ExportOptions) (store.Filter, []method.Part, error) {
	filter, err := s.Compile(options.Filter)
	if err != nil || options.Method == "" && options.Neighbors == 0 {
		return filter, nil, err
	}
	plan := &Plan{Snapshot: s, query: Query{Method: options.Method}, Selection: store.Selection{Filter: filter}}
	m, err := plan.namedMethod()
	if err != nil {
		return nil, nil, err
	}
	parts, err := s.bind(m)
	if len(parts) > 1 && options.Neighbors == 0 {
		return nil, nil, store.Invalidf("%s combines methods; export the descriptors of one at a time", m.Spec)
	}
	for _, part := range parts {
		column, lacking := s.Column(part.Configured)
		err = cmp.Or(err, lacking)
		plan.narrow(store.Not{Filter: store.Lacks{Column: column}})
	}
	return plan.Selection.Filter, parts, err
}

// eachDescriptor visits, on all threads, those of a page's pictures that have a descriptor.
func (s *Snapshot) eachDescriptor(page []Exported, m method.Configured, visit func(*Exported, []byte)) error {
	column, err := s.Column(m)
	if err != nil || len(page) == 0 {
		return err
	}
	ids := make(store.IDs, len(page))
	for i := range page {
		ids[i] = page[i].Record.ID
	}
	descriptors, err := s.descriptorsOf(ids, column)
	if err != nil {
		return err
	}
	return s.onAllThreads(page, func(share []Exported) error {
		for i := range share {
			if descriptor := descriptors[share[i].Record.ID]; descriptor != nil {
				visit(&share[i], descriptor)
			}
		}
		return nil
	})
}

// onAllThreads gives each thread its share of a page.
func (t Tools) onAllThreads(page []Exported, work func(share []Exported) error) error {
	var workers errgroup.Group
	for share := range slices.Chunk(page, len(page)/t.Threads+1) {
		workers.Go(func() error { return work(share) })
	}
	return workers.Wait()
}
