package search

import (
	"slices"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
)

// convertedView shows an index that nothing has written to since an upgrade as if its outdated
// column had been converted. It writes nothing, so a read-only index answers too.
type convertedView struct {
	store.View
	conversion ingest.Conversion
}

// withConversions wraps a view once for each column that needs converting.
func withConversions(view store.View, methods *ingest.Methods) (store.View, error) {
	columns, err := view.Columns()
	for _, column := range columns {
		if conversion, outdated := methods.Conversion(column); outdated {
			view = &convertedView{View: view, conversion: conversion}
		}
	}
	return view, err
}

// stored returns the column that holds the descriptors of one that a caller names.
func (v *convertedView) stored(column store.Column) store.Column {
	if column == v.conversion.To {
		return v.conversion.From
	}
	return column
}

func (v *convertedView) allStored(columns []store.Column) (stored []store.Column) {
	for _, column := range columns {
		stored = append(stored, v.stored(column))
	}
	return stored
}

func (v *convertedView) convert(columns []store.Column, descriptors [][]byte) [][]byte {
	at := slices.Index(columns, v.conversion.To)
	if at < 0 || len(descriptors) == 0 {
		return descriptors
	}
	descriptors = slices.Clone(descriptors)
	descriptors[at] = v.conversion.Apply(descriptors[at])
	return descriptors
}

func (v *convertedView) Columns() ([]store.Column, error) {
	stored, err := v.View.Columns()
	var columns []store.Column
	for _, column := range stored {
		switch column {
		case v.conversion.To: // A conversion has begun to fill it.
		case v.conversion.From:
			columns = append(columns, v.conversion.To)
		default:
			columns = append(columns, column)
		}
	}
	return columns, err
}

func (v *convertedView) Totals() (store.Totals, error) {
	totals, err := v.View.Totals()
	if err == nil {
		totals.Described[v.conversion.To] = totals.Described[v.conversion.From]
		totals.ColumnBytes[v.conversion.To] += totals.ColumnBytes[v.conversion.From]
	}
	return totals, err
}

func (v *convertedView) Descriptors(id store.ID, columns []store.Column) ([][]byte, error) {
	descriptors, err := v.View.Descriptors(id, v.allStored(columns))
	return v.convert(columns, descriptors), err
}

func (v *convertedView) Search(plan store.Plan) (_ store.Result, err error) {
	if plan.Selection, err = v.selection(plan.Selection); err != nil {
		return store.Result{}, err
	}
	return v.View.Search(plan)
}

func (v *convertedView) Rows(
	selection store.Selection, columns []store.Column, visit func(store.ID, [][]byte) error,
) error {
	selection, err := v.selection(selection)
	if err != nil {
		return err
	}
	return v.View.Rows(selection, v.allStored(columns), func(id store.ID, descriptors [][]byte) error {
		return visit(id, v.convert(columns, descriptors))
	})
}

func (v *convertedView) List(listing store.Listing) (_ []store.Record, err error) {
	if listing.Filter, err = v.filter(listing.Filter); err != nil {
		return nil, err
	}
	return v.View.List(listing)
}

func (v *convertedView) Counts(selection store.Selection, tallies ...store.Tally) (int, error) {
	var ofTags []store.Tally
	for _, tally := range tallies {
		if !slices.ContainsFunc(tally.Keys, v.isMainColor) {
			ofTags = append(ofTags, tally)
			continue
		}
		postings := store.Postings{}
		add := func(id store.ID, name store.Value) { postings.Add([]store.Value{name}, 1, id) }
		if err := v.eachMainColor(selection, add); err != nil {
			return 0, err
		}
		postings.Each(tally.Visit)
	}
	selection, err := v.selection(selection)
	if err != nil {
		return 0, err
	}
	return v.View.Counts(selection, ofTags...)
}

func (v *convertedView) Hashes(selection store.Selection, visit func(store.ID, store.Hash)) error {
	selection, err := v.selection(selection)
	if err != nil {
		return err
	}
	return v.View.Hashes(selection, visit)
}

func (v *convertedView) isMainColor(key string) bool {
	return key == ingest.MainColor && ingest.IsColor(v.conversion.To)
}

func (v *convertedView) eachMainColor(selection store.Selection, visit func(store.ID, store.Value)) error {
	return v.Rows(selection, []store.Column{v.conversion.To}, func(id store.ID, descriptors [][]byte) error {
		if name, found := color.MainName(descriptors[0]); found {
			visit(id, store.Value{Text: name.String()})
		}
		return nil
	})
}

func (v *convertedView) selection(s store.Selection) (_ store.Selection, err error) {
	s.Terms = slices.Clone(s.Terms)
	for i, term := range s.Terms {
		if term.Column == v.conversion.To {
			s.Terms[i].Column = v.conversion.From
			s.Terms[i].Scorer = convertingScorer{scorer: term.Scorer, conversion: v.conversion}
		}
	}
	s.Filter, err = v.filter(s.Filter)
	return s, err
}

// filter rewrites the conditions on the column and on the main color.
func (v *convertedView) filter(filter store.Filter) (store.Filter, error) {
	switch f := filter.(type) {
	case store.And:
		parts, err := v.filters(f)
		return store.And(parts), err
	case store.Or:
		parts, err := v.filters(f)
		return store.Or(parts), err
	case store.Not:
		part, err := v.filter(f.Filter)
		return store.Not{Filter: part}, err
	case store.Lacks:
		return store.Lacks{Column: v.stored(f.Column)}, nil
	case store.HasTag:
		return v.byMainColor(f, f.Key, func(string) bool { return true })
	case store.TagText:
		return v.byMainColor(f, f.Key, func(name string) bool { return name == f.Text })
	case store.TagContains:
		return v.byMainColor(f, f.Key, func(name string) bool { return store.Contains(f.Text)([]byte(name)) })
	}
	return filter, nil
}

func (v *convertedView) filters(filters []store.Filter) (rewritten []store.Filter, err error) {
	rewritten = make([]store.Filter, len(filters))
	for i := 0; i < len(filters) && err == nil; i++ {
		rewritten[i], err = v.filter(filters[i])
	}
	return rewritten, err
}

// byMainColor returns the pictures whose main color passes, if that is what a filter's key names.
func (v *convertedView) byMainColor(
	filter store.Filter, key string, passes func(name string) bool,
) (store.Filter, error) {
	if !v.isMainColor(key) {
		return filter, nil
	}
	ids := store.IDs{}
	err := v.eachMainColor(store.Selection{}, func(id store.ID, name store.Value) {
		if passes(name.Text) {
			ids = append(ids, id)
		}
	})
	return ids, err
}

// convertingScorer scores outdated descriptors. They have no accelerator that it could read.
type convertingScorer struct {
	method.ScanAll
	scorer     method.Scorer
	conversion ingest.Conversion
}

func (s convertingScorer) Score(old []byte) method.Score {
	return s.scorer.Score(s.conversion.Apply(old))
}

// Aim makes it a [method.Aimer] if its scorer is one, since a conversion keeps a descriptor's vector.
func (s convertingScorer) Aim() (target []float32, depth int) {
	if aimer, aims := s.scorer.(method.Aimer); aims {
		return aimer.Aim()
	}
	return nil, 0
}
