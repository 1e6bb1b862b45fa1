package duplicates

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/search/duplicates/pixels"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// The kinds of note that a run keeps in the index, each as JSON.
const (
	// fileNotes are under the ids of pictures.
	fileNotes = "duplicates/file"
	// contentNotes are under the digests of files.
	contentNotes = "duplicates/content"
)

// A fileNote spares reading a file again while its stamp and its record stay the same.
type fileNote struct {
	Stamp  store.Stamp
	Hash   string
	Digest digest
}

func hashText(record store.Record) string { return hex.EncodeToString(record.Hash[:]) }

// A contentNote has what comparing a content with others has shown. The verdict
// on a pair is with the lesser of its digests.
type contentNote struct {
	Versions [2]int
	// Split names the split of a crowd in which it got these partners.
	Split    digest                  `json:",omitempty"`
	Partners []digest                `json:",omitempty"`
	Matches  map[digest]pixels.Match `json:",omitempty"`
	Edits    map[digest]pixels.Edit  `json:",omitempty"`
	// Looks are the descriptors by which its versions are searched for.
	Looks       [][]byte `json:",omitempty"`
	LookVersion int      `json:",omitempty"`
}

var currentVersions = [2]int{pixels.Version, picture.Version}

// saveInterval is how much work a crash can lose.
const saveInterval = 10 * time.Second

// A memory has the notes of one run. It is safe for concurrent use.
type memory struct {
	reader   *search.Reader
	lock     sync.Mutex
	contents map[digest]*contentNote
	// unsaved has the notes that changed, by kind and key.
	unsaved map[[2]string]any
	saved   time.Time
}

func newMemory(reader *search.Reader) *memory {
	return &memory{
		reader: reader, contents: map[digest]*contentNote{}, unsaved: map[[2]string]any{}, saved: time.Now(),
	}
}

// readNotes decodes those of the keys that have a readable note.
func readNotes[T any](s *search.Snapshot, kind string, keys []string) (map[string]*T, error) {
	values, err := s.Notes(kind, keys)
	notes := make(map[string]*T, len(values))
	for key, value := range values {
		note := new(T)
		if json.Unmarshal(value, note) == nil {
			notes[key] = note
		}
	}
	return notes, err
}

// load reads the notes of contents from the index.
func (m *memory) load(ctx context.Context, contents []*content) error {
	var keys []string
	for _, c := range contents {
		if m.contents[c.digest] == nil {
			m.contents[c.digest] = &contentNote{Versions: currentVersions}
			keys = append(keys, string(c.digest))
		}
	}
	for chunk := range slices.Chunk(keys, chunkSize) {
		notes, err := search.Read(ctx, m.reader, func(s *search.Snapshot) (map[string]*contentNote, error) {
			return readNotes[contentNote](s, contentNotes, chunk)
		})
		if err != nil {
			return err
		}
		for key, note := range notes {
			if note.Versions == currentVersions {
				m.contents[digest(key)] = note
			}
		}
	}
	return nil
}

// read shows the note of a loaded content.
func (m *memory) read(key digest, look func(*contentNote)) {
	m.lock.Lock()
	defer m.lock.Unlock()
	look(m.contents[key])
}

// change edits the note of a loaded content.
func (m *memory) change(ctx context.Context, key digest, edit func(*contentNote)) {
	m.read(key, edit)
	m.put(ctx, contentNotes, string(key), m.contents[key])
}

func (m *memory) put(ctx context.Context, kind, key string, note any) {
	m.lock.Lock()
	m.unsaved[[2]string{kind, key}] = note
	due := time.Since(m.saved) > saveInterval
	if due {
		m.saved = time.Now()
	}
	m.lock.Unlock()
	if due {
		m.save(ctx)
	}
}

// save writes the changed notes. A failure, as of a read-only index or a full disk,
// only means that the next run does the work again.
func (m *memory) save(ctx context.Context) {
	const patience = 10 * time.Second
	var notes []store.Note
	m.lock.Lock()
	for name, note := range m.unsaved {
		if value, err := json.Marshal(note); err == nil {
			notes = append(notes, store.Note{Kind: name[0], Key: name[1], Value: value})
		}
	}
	clear(m.unsaved)
	m.lock.Unlock()
	for chunk := range slices.Chunk(notes, 10*chunkSize) {
		limited, cancel := context.WithTimeout(ctx, patience)
		_, err := m.reader.Store.Apply(limited, &store.Batch{Notes: chunk})
		cancel()
		if err != nil {
			return
		}
	}
}

// A verdict is what comparing two pictures gives.
type verdict[V any] interface {
	// Swapped is the verdict for the other order.
	Swapped() V
}

// recall returns the verdict on two contents from a table of their notes, or else
// from judge, which it then keeps.
func recall[V verdict[V]](
	ctx context.Context, m *memory, a, b *content,
	table func(*contentNote) *map[digest]V, judge func(a, b *content) (V, error),
) (V, error) {
	if a.digest > b.digest {
		found, err := recall(ctx, m, b, a, table, judge)
		return found.Swapped(), err
	}
	var found V
	var known bool
	m.read(a.digest, func(note *contentNote) { found, known = (*table(note))[b.digest] })
	if known {
		return found, nil
	}
	found, err := judge(a, b)
	if err != nil {
		return found, err
	}
	m.change(ctx, a.digest, func(note *contentNote) {
		if *table(note) == nil {
			*table(note) = map[digest]V{}
		}
		(*table(note))[b.digest] = found
	})
	return found, nil
}
