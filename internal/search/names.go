package search

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/query"
)

// The limits of a user's own color names.
const (
	MaxNames      = 50_000
	MaxNameLength = 200
)

// The kinds of note that hold the user's color names.
const (
	// nameKind has a note for each name, under its [query.NameKey]: red, green, blue, and the name.
	nameKind = "color name"
	// editionKind has one note, which gets a new random value whenever the names change.
	editionKind = "color names edition"
)

// NameCache keeps the latest names that were read, so that a query does not read them all again.
type NameCache struct{ latest atomic.Pointer[nameEdition] }

type nameEdition struct {
	edition string
	names   *query.Names
}

// Names returns the user's color names, ready for parsing. It is nil for an index that never had any.
func (s *Snapshot) Names() (*query.Names, error) {
	notes, err := s.Notes(editionKind, []string{""})
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	edition := string(notes[""])
	if cached := s.NameCache.latest.Load(); cached != nil && cached.edition == edition {
		return cached.names, nil
	}
	list, err := s.ListNames()
	if err != nil {
		return nil, err
	}
	names := query.NewNames(list)
	s.NameCache.latest.Store(&nameEdition{edition, names})
	return names, nil
}

// ListNames returns the user's color names, in alphabetical order.
func (s *Snapshot) ListNames() ([]query.Named, error) {
	notes, err := s.ListNotes(nameKind)
	names := make([]query.Named, 0, len(notes))
	for _, note := range notes {
		if v := note.Value; len(v) > 3 {
			names = append(names, query.Named{Name: string(v[3:]), Color: query.Exact{R: v[0], G: v[1], B: v[2]}})
		}
	}
	return names, err
}

// NameChange has the fields of huedex.NameChange, which documents them.
type NameChange struct {
	Clear  bool
	Remove []string
	Set    []query.Named
}

// ChangeNames returns the batch that makes a change to the user's color names.
func (s *Snapshot) ChangeNames(change NameChange) (*store.Batch, error) {
	stored, err := s.ListNotes(nameKind)
	if err != nil {
		return nil, err
	}
	remaining := map[string]bool{}
	values := map[string][]byte{}
	for _, note := range stored {
		if change.Clear {
			values[note.Key] = nil
		} else {
			remaining[note.Key] = true
		}
	}
	for _, name := range change.Remove {
		key := query.NameKey(name)
		if _, removed := values[key]; !remaining[key] && !removed {
			return nil, fmt.Errorf("the color name %q is %w", name, store.ErrNotFound)
		}
		delete(remaining, key)
		values[key] = nil
	}
	for _, named := range change.Set {
		name := strings.Join(strings.Fields(named.Name), " ")
		key := query.NameKey(name)
		isText := utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
		if key == "" || len(name) > MaxNameLength || !isText {
			return nil, store.Invalidf("%.60q cannot be a color's name, which is text of up to %d bytes "+
				"with a letter or a digit", named.Name, MaxNameLength)
		}
		remaining[key] = true
		values[key] = append([]byte{named.Color.R, named.Color.G, named.Color.B}, name...)
	}
	if len(remaining) > MaxNames {
		return nil, store.Invalidf("an index can have at most %d color names", MaxNames)
	}
	batch := &store.Batch{Notes: []store.Note{{Kind: editionKind, Value: []byte(rand.Text())}}}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		batch.Notes = append(batch.Notes, store.Note{Kind: nameKind, Key: key, Value: values[key]})
	}
	return batch, nil
}
