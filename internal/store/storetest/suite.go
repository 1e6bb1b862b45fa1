package storetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/huedex/huedex/internal/store"
)

// Run tests a store against the contract. Each call of newLocation gives a place with no index.
func Run(t *testing.T, open store.Opener, newLocation func(*testing.T) string) {
	for name, test := range map[string]func(*suite){
		"no index":          (*suite).noIndex,
		"a picture's life":  (*suite).life,
		"failed batches":    (*suite).failedBatches,
		"streamed tags":     (*suite).streamedTags,
		"snapshots":         (*suite).snapshots,
		"concurrent writes": (*suite).concurrentWrites,
		"cancellation":      (*suite).cancellation,
	} {
		t.Run(name, func(t *testing.T) { test(&suite{t, open, newLocation(t)}) })
	}
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("random ", seed), func(t *testing.T) { (&suite{t, open, newLocation(t)}).random(seed) })
	}
}

type suite struct {
	*testing.T
	opener   store.Opener
	location string
}

func (s *suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *suite) open() store.Store {
	s.Helper()
	db, err := s.opener(s.Context(), s.location, store.Options{Create: true, Resolve: Resolver(0)})
	s.must(err)
	s.Cleanup(func() { s.must(db.Close()) })
	return db
}

func (s *suite) apply(db store.Store, batch store.Batch) store.Applied {
	s.Helper()
	applied, err := db.Apply(s.Context(), &batch)
	s.must(err)
	return applied
}

func (s *suite) list(db store.Store, listing store.Listing) []store.Record {
	s.Helper()
	records, err := store.Read(s.Context(), db, func(v store.View) ([]store.Record, error) { return v.List(listing) })
	s.must(err)
	return records
}

func (s *suite) check(db store.Store) {
	s.Helper()
	if problems, err := db.Check(s.Context(), false); err != nil || len(problems) > 0 {
		s.Fatalf("Check found %v, %v", problems, err)
	}
}

// Upload is a put with a descriptor in Column(0).
func Upload(key string, level byte) store.Put {
	return store.Put{
		Record:      store.Record{Key: key, Format: "png", Width: 4, Height: 3, Hash: store.Hash{level}},
		Descriptors: []store.Descriptor{{Column: Column(0), Bytes: []byte{level, 0, 0}}},
	}
}

// Contents returns every record of an index, with its descriptors and its reduced copy.
func Contents(t *testing.T, db store.Store) (pictures []any) {
	must := (&suite{T: t}).must
	err := db.View(t.Context(), func(view store.View) error {
		columns, err := view.Columns()
		must(err)
		for _, missing := range []bool{false, true} {
			records, err := view.List(store.Listing{Missing: missing})
			must(err)
			for _, record := range records {
				descriptors, err := view.Descriptors(record.ID, columns)
				must(err)
				reduced, err := view.ReducedCopy(record.ID)
				must(err)
				pictures = append(pictures, []any{record, descriptors, reduced})
			}
		}
		_, err = view.ListNotes("")
		return err
	})
	must(err)
	return pictures
}

func uploads(puts ...store.Put) store.Batch {
	return store.Batch{AddColumns: []store.Column{Column(0)}, Puts: puts}
}

func (s *suite) noIndex() {
	for range 2 {
		if _, err := s.opener(s.Context(), s.location, store.Options{}); !errors.Is(err, store.ErrNoIndex) {
			s.Fatalf("got %v, want ErrNoIndex", err)
		}
	}
	s.must(NewModel().Verify(s.Context(), s.open(), NewRandom(0)))
}

// life spells out what the model says too, so that the two cannot be wrong together.
func (s *suite) life() {
	db := s.open()
	expect := func(step, want string) {
		s.Helper()
		got := ""
		for _, r := range append(s.list(db, store.Listing{}), s.list(db, store.Listing{Missing: true})...) {
			lacking := store.And{store.IDs{r.ID}, store.Lacks{Column: Column(0)}}
			lacks := s.list(db, store.Listing{Filter: lacking, Missing: r.Missing})
			got += fmt.Sprintf("(%s tags=%d missing=%t lacks=%d)", r.Key, len(r.Tags), r.Missing, len(lacks))
		}
		if got != want {
			s.Fatalf("after %s: got %s, want %s", step, got, want)
		}
	}
	tagged := Upload("a", 1)
	tagged.Record.Tags = store.Tags{"season": {{Text: "fall"}}}
	batch := uploads(tagged, Upload("b", 2))
	batch.ReserveIDs = 1000
	first := s.apply(db, batch).Puts
	if first[0].ID <= 1000 || first[1].ID <= first[0].ID || !first[0].Added {
		s.Fatalf("adding gave %v", first)
	}
	moved := store.Put{Record: Upload("b", 1).Record}
	moved.Record.ID = first[0].ID
	s.apply(db, uploads(moved))
	expect("a move onto another", "(b tags=1 missing=false lacks=0)(b tags=0 missing=true lacks=0)")
	s.apply(db, uploads(store.Put{Record: Upload("b", 3).Record}))
	expect("an edit", "(b tags=1 missing=false lacks=1)(b tags=0 missing=true lacks=0)")
	s.apply(db, store.Batch{Delete: []store.ID{first[0].ID, first[1].ID}})
	if again := s.apply(db, uploads(moved, Upload("a", 1))).Puts; again[0].ID != 0 || again[1].ID <= first[1].ID {
		s.Fatalf("after deleting %v, puts gave %v", first, again)
	}
	expect("deleting and adding", "(a tags=0 missing=false lacks=0)")
	s.check(db)
}

func (s *suite) failedBatches() {
	db := s.open()
	for name, spoil := range map[string]func(*store.Put){
		"format":   func(p *store.Put) { p.Record.Format = "no format" },
		"column":   func(p *store.Put) { p.Descriptors[0].Column.Version++ },
		"tag":      func(p *store.Put) { p.Record.Tags = store.Tags{"file.color": nil} },
		"property": func(p *store.Put) { p.Record.Properties = store.Tags{"color": nil} },
		"width":    func(p *store.Put) { p.Descriptors[0].Bytes = []byte{1} },
	} {
		batch := uploads(Upload("good", 1), Upload("bad", 2))
		spoil(&batch.Puts[1])
		if _, err := db.Apply(s.Context(), &batch); err == nil {
			s.Errorf("a wrong %s was taken", name)
		}
		s.must(NewModel().Verify(s.Context(), db, NewRandom(0)))
	}
}

func (s *suite) streamedTags() {
	db := s.open()
	batch := uploads()
	for i := range 150 {
		batch.Puts = append(batch.Puts, Upload(fmt.Sprint(i), byte(i)))
	}
	model := NewModel()
	var changes []store.TagChange
	// The second batch is small, which a store may keep in another way.
	for _, puts := range [][]store.Put{batch.Puts[:140], batch.Puts[140:]} {
		applied := s.apply(db, uploads(puts...))
		model, _ = model.After(new(uploads(puts...)), applied)
		for i, written := range applied.Puts {
			changes = append(changes, store.TagChange{ID: written.ID, Set: store.Tags{"n": {{Text: fmt.Sprint(i)}}}})
		}
	}
	spoiled := append(slices.Clone(changes[1:]), store.TagChange{ID: changes[0].ID, Set: store.Tags{"file.a": nil}})
	if _, err := db.Apply(s.Context(), &store.Batch{MoreTags: slices.Chunk(spoiled, 72)}); err == nil {
		s.Error("a wrong name in the last chunk was taken")
	}
	s.must(model.Verify(s.Context(), db, NewRandom(0)))
	s.apply(db, store.Batch{Tags: changes[:1], MoreTags: slices.Chunk(changes[1:], 72)})
	model, _ = model.After(&store.Batch{Tags: changes}, store.Applied{})
	s.must(model.Verify(s.Context(), db, NewRandom(0)))
	s.check(db)
}

func (s *suite) snapshots() {
	db, other := s.open(), s.open()
	put := Upload("a", 1)
	put.ReducedCopy = []byte("old")
	id := s.apply(db, uploads(put)).Puts[0].ID
	put.ReducedCopy, put.Record.Width = []byte("new"), 5
	changed := false
	s.must(db.View(s.Context(), func(view store.View) error {
		before, err := view.Records([]store.ID{id})
		s.must(err)
		if !changed {
			changed = true
			s.apply(other, uploads(put))
		}
		reduced, err := view.ReducedCopy(id)
		if err == nil && (before[0].Width == 5) != (string(reduced) == "new") {
			s.Errorf("one view saw width %d and the %s copy", before[0].Width, reduced)
		}
		return err
	}))
	if records := s.list(db, store.Listing{}); records[0].Width != 5 {
		s.Errorf("a later view does not see the other store's commit: %v", records)
	}
}

func (s *suite) concurrentWrites() {
	const writers, each = 4, 25
	stores := []store.Store{s.open(), s.open()}
	s.apply(stores[0], uploads())
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			for i := range each {
				key := fmt.Sprint(w, "/", i)
				writer, reader := stores[w%2], stores[i%2]
				_, err := writer.Apply(s.Context(), new(uploads(Upload(key, byte(i)), Upload("shared", 0))))
				err = errors.Join(err, writer.Tidy(s.Context()), reader.View(s.Context(), func(view store.View) error {
					_, found, err := view.Find(store.Uploads, key)
					if err == nil && !found {
						err = fmt.Errorf("%s was acknowledged, but is not found", key)
					}
					return err
				}))
				if err != nil {
					s.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	if records := s.list(stores[1], store.Listing{}); len(records) != writers*each+1 {
		s.Errorf("%d pictures, want %d", len(records), writers*each+1)
	}
	s.check(stores[0])
}

func (s *suite) cancellation() {
	db := s.open()
	s.apply(db, uploads(Upload("a", 1)))
	ctx, cancel := context.WithCancel(s.Context())
	searched := db.View(ctx, func(view store.View) error {
		cancel()
		_, err := view.Search(store.Plan{Top: 1})
		return err
	})
	_, applied := db.Apply(ctx, new(uploads(Upload("b", 2))))
	if !errors.Is(searched, context.Canceled) || !errors.Is(applied, context.Canceled) ||
		len(s.list(db, store.Listing{})) != 1 {
		s.Errorf("when canceled, Search gave %v and Apply %v", searched, applied)
	}
	stop := errors.New("stop")
	if err := db.View(s.Context(), func(view store.View) error {
		return view.Rows(store.Selection{}, nil, func(store.ID, [][]byte) error { return stop })
	}); !errors.Is(err, stop) {
		s.Errorf("Rows gave %v for its visitor's error", err)
	}
}

func (s *suite) random(seed uint64) {
	stores := []store.Store{s.open(), s.open()}
	model := NewModel()
	r := NewRandom(seed)
	for step := range 40 {
		batch := r.Batch(model, pick(r, 0, 3, 3, 30, 200))
		got := s.apply(pick(r, stores...), *batch)
		var want store.Applied
		model, want = model.After(batch, got)
		if !slices.Equal(got.Puts, want.Puts) || !slices.Equal(got.Folders, want.Folders) {
			s.Fatalf("step %d: Apply gave %v, want %v", step, got, want)
		}
		if r.oneIn(4) {
			s.must(pick(r, stores...).Tidy(s.Context()))
		}
		if err := model.Verify(s.Context(), pick(r, stores...), r); err != nil {
			s.Fatalf("step %d: %v", step, err)
		}
	}
	s.must(model.Verify(s.Context(), s.open(), r))
	s.check(stores[0])
}
