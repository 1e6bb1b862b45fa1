package duplicates

import (
	"context"
	"path/filepath"
	"sort"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/fingerprint"
	"github.com/huedex/huedex/method/look"
)

// A crowd is pictures that near fingerprints link to one another. Any copy of one
// of them is in the crowd too.
type crowd struct {
	ids    []store.ID
	prints map[store.ID]*fingerprint.Print
	// files and contents are what identify finds under the ids.
	files    []*file
	contents []*content
}

func (r *run) findCrowds(ctx context.Context) ([]*crowd, error) {
	all, err := search.Read(ctx, r.reader, r.readPrints)
	if err != nil {
		return nil, err
	}
	prints := all.prints
	r.ids = all.ids
	linked := linkNear(ctx, r.reader.Threads, prints)
	var crowds []*crowd
	for _, positions := range linked.joined() {
		c := &crowd{prints: map[store.ID]*fingerprint.Print{}}
		for _, position := range positions {
			c.ids = append(c.ids, all.ids[position])
			c.prints[all.ids[position]] = new(prints[position])
		}
		if r.hasBothSides(c.ids) {
			crowds = append(crowds, c)
		}
	}
	return crowds, ctx.Err()
}

// hasBothSides reports whether some of the pictures are in the archive and some are
// not. Without an archive, any will do.
func (r *run) hasBothSides(ids []store.ID) bool {
	archived := 0
	for _, id := range ids {
		if r.archive[id] {
			archived++
		}
	}
	return r.archive == nil || archived > 0 && archived < len(ids)
}

// printList has the fingerprints of pictures, and sorts them by id.
type printList struct {
	ids    []store.ID
	prints []fingerprint.Print
}

func (l printList) Len() int           { return len(l.ids) }
func (l printList) Less(i, j int) bool { return l.ids[i] < l.ids[j] }
func (l printList) Swap(i, j int) {
	l.ids[i], l.ids[j] = l.ids[j], l.ids[i]
	l.prints[i], l.prints[j] = l.prints[j], l.prints[i]
}

// readPrints returns them in order of id, so that nothing depends on how the index is laid out.
func (r *run) readPrints(s *search.Snapshot) (printList, error) {
	column, err := s.Column(s.BuiltIn(fingerprint.Definition))
	if err != nil {
		return printList{}, err
	}
	if r.Edits {
		// Say at once if the index lacks what edits are found by.
		if _, err := s.Column(s.BuiltIn(look.Definition)); err != nil {
			return printList{}, err
		}
	}
	if err := r.selectSides(s, column); err != nil {
		return printList{}, err
	}
	count, err := s.Counts(r.selection)
	if err != nil {
		return printList{}, err
	}
	all := printList{make([]store.ID, 0, count), make([]fingerprint.Print, 0, count)}
	err = s.Rows(r.selection, []store.Column{column}, func(id store.ID, descriptors [][]byte) error {
		all.ids = append(all.ids, id)
		all.prints = append(all.prints, fingerprint.Print(descriptors[0]))
		// A large index need not stay in memory beside this copy of its fingerprints.
		if len(all.ids)%(1<<18) == 0 {
			s.Release()
		}
		return nil
	})
	sort.Sort(all)
	r.result.Roots = s.Roots
	r.result.Uncovered = max(0, count-len(all.ids))
	return all, err
}

// selectSides sets the run's selection, and finds the pictures of its archive.
func (r *run) selectSides(s *search.Snapshot, column store.Column) error {
	filter, err := s.Compile(r.Filter)
	r.selection = store.Selection{Filter: filter}
	if err != nil || len(r.Against) == 0 {
		return err
	}
	archive, err := r.compileArchive(s)
	if err != nil {
		return err
	}
	if filter != nil {
		r.selection.Filter = store.Or{filter, archive}
	}
	r.archive = map[store.ID]bool{}
	return s.Rows(store.Selection{Filter: archive}, []store.Column{column}, func(id store.ID, _ [][]byte) error {
		r.archive[id] = true
		return nil
	})
}

// compileArchive returns the archive's filter. Where its folders and those of the
// request's filter lie in one another, the inner one decides the side.
func (r *run) compileArchive(s *search.Snapshot) (store.Filter, error) {
	under := func(folder string) (string, store.Filter, error) {
		filter, err := s.Compile(search.Filter{Folders: []string{folder}, LiteralFolders: r.Filter.LiteralFolders})
		if err != nil || r.Filter.LiteralFolders {
			return filepath.Clean(folder), filter, err
		}
		path, err := crawl.Resolve(folder)
		return path, filter, err
	}
	var archive store.Or
	for _, against := range r.Against {
		outer, whole, err := under(against)
		if err != nil {
			return nil, err
		}
		part := store.And{whole}
		for _, folder := range r.Filter.Folders {
			inner, filter, err := under(folder)
			if err != nil {
				return nil, err
			}
			if inner == outer {
				return nil, store.Invalidf("the folder %s cannot be checked against itself", folder)
			}
			if _, inside := (crawl.Tree{Root: outer}).Key(inner); inside {
				part = append(part, store.Not{Filter: filter})
			}
		}
		archive = append(archive, part)
	}
	return archive, nil
}
