package ingest

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
)

var sequences = flag.Int("sequences", 50, "the number of random sequences in TestTagsAgainstAModel")

// The model is what a person knows, who does things to files and so needs to guess nothing:
// each file's content, and the tags that belong on it.
type modelFile struct {
	content int
	tags    []string
}

type model struct {
	*library
	random *rand.Rand
	// files are on the disk. deleted and otherCard are by the names that they had.
	files, deleted, otherCard map[string]*modelFile
	// busy has the names and contents that a step has used since the last sync. Some pairs of
	// steps on one picture, such as a move and an edit, leave no trace from which to tell them.
	busy map[any]bool
	// loose has the contents whose tags may now be on any file that has that content.
	loose map[int]bool
	last  int
	log   []string
}

var modelRoots = []string{"one", "two", "card"}

func TestTagsAgainstAModel(t *testing.T) {
	defer func(size, ahead int) { decisionSize, lookahead = size, ahead }(decisionSize, lookahead)
	lookahead = 4
	for seed := range uint64(*sequences) {
		decisionSize = []int{1, commitSize}[seed%2]
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newModel(t, seed)
			for range 8 {
				m.addTags()
				for range 1 + m.random.IntN(4) {
					m.step()
				}
				m.check()
			}
		})
	}
}

func newModel(t *testing.T, seed uint64) *model {
	// The files are always real. The index is too in some sequences, which take much longer.
	l := newLibraryOn(t, storetest.NewMemory())
	if seed%25 == 0 {
		l = newLibrary(t)
	}
	m := &model{
		library: l, random: rand.New(rand.NewPCG(seed, 0)),
		files: map[string]*modelFile{}, deleted: map[string]*modelFile{}, otherCard: map[string]*modelFile{},
		busy: map[any]bool{}, loose: map[int]bool{},
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + strings.Join(m.log, "\n"))
		}
	})
	m.save("one/keep.txt", nil)
	m.save("two/keep.txt", nil)
	for _, name := range []string{"/0.png", "/1.png"} {
		m.create("card"+name, m.newContent())
		m.otherCard["card"+name] = &modelFile{content: m.newContent()}
		m.write(m.last, "drawer"+name)
	}
	for range 5 {
		m.create(m.freeName(), m.newContent())
	}
	m.check()
	return m
}

func (m *model) newContent() int {
	m.last++
	return m.last
}

// freeName returns a name that has no file, and may have had one that moved on.
func (m *model) freeName() string {
	for tries := 0; ; tries++ {
		dir := []string{"one", "one/a", "one/a/b", "two", "two/a"}[m.random.IntN(5)]
		name := fmt.Sprintf("%s/%d.png", dir, m.random.IntN(4+tries))
		if m.files[name] == nil && m.deleted[name] == nil && !m.busy[name] {
			m.busy[name] = true
			return name
		}
	}
}

// pick reserves one of some files, or returns "".
func (m *model) pick(files map[string]*modelFile) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		isSpecial := strings.HasPrefix(name, "card") || strings.HasSuffix(name, "~")
		return isSpecial || m.busy[name] || m.busy[files[name].content]
	})
	if len(names) == 0 {
		return ""
	}
	name := names[m.random.IntN(len(names))]
	m.busy[name] = true
	m.busy[files[name].content] = true
	return name
}

func (m *model) create(name string, content int) {
	m.log = append(m.log, fmt.Sprintf("write %d to %s", content, name))
	m.write(content, name)
	m.files[name] = &modelFile{content: content}
	m.busy[content] = true
}

func (m *model) rename(from, to string) {
	m.log = append(m.log, "rename "+from+" to "+to)
	m.move(from, to)
	m.files[to] = m.files[from]
	delete(m.files, from)
}

func (m *model) edit(name string, save func(string, []byte)) {
	m.files[name].content = m.newContent()
	m.busy[m.last] = true
	m.log = append(m.log, fmt.Sprintf("edit %s to %d", name, m.last))
	save(name, gray(m.last, ""))
}

func (m *model) delete(name string) {
	m.log = append(m.log, "delete "+name)
	m.remove(name)
	file := m.files[name]
	delete(m.files, name)
	for _, other := range m.files {
		if other.content == file.content {
			other.tags = append(other.tags, file.tags...)
			m.loose[file.content] = true
			return
		}
	}
	m.deleted[name] = file
}

func (m *model) step() {
	name := m.pick(m.files)
	if name == "" {
		m.create(m.freeName(), m.newContent())
		return
	}
	file := m.files[name]
	switch m.random.IntN(16) {
	case 0:
		m.rename(name, m.freeName())
	case 1:
		m.create(m.freeName(), file.content)
	case 2:
		m.edit(name, m.save)
	case 3:
		m.edit(name, m.replace)
	case 4: // A copy is kept, and the file edited.
		m.create(m.freeName(), file.content)
		m.edit(name, m.replace)
	case 5: // The editor keeps a backup.
		if m.files[name+"~"] == nil {
			m.move(name, name+"~")
			m.files[name+"~"] = &modelFile{content: file.content}
			m.edit(name, m.save)
		}
	case 6:
		m.export(name)
	case 7:
		m.delete(name)
	case 8: // It moves to another drive.
		m.create(m.freeName(), file.content)
		m.delete(name)
	case 9, 10:
		m.restore()
	case 11:
		m.renumber(name)
	case 12:
		if other := m.pick(m.files); other != "" {
			m.rename(name, "one/swap")
			m.rename(other, name)
			m.rename("one/swap", other)
		}
	case 13:
		m.swapCards()
	case 14:
		m.renameDir(path.Dir(name), name)
	case 15:
		if !m.busy["card"] {
			m.busy["card"] = true
			m.edit(fmt.Sprintf("card/%d.png", m.random.IntN(2)), m.replace)
		}
	}
}

// export saves an edit under another name, indexes that, and moves it over the original.
func (m *model) export(name string) {
	temporary := m.freeName()
	if m.random.IntN(2) == 0 {
		temporary = fmt.Sprintf("%s/.%s.%d", path.Dir(name), path.Base(name), m.last)
	}
	m.create(temporary, m.newContent())
	m.check()
	tags := m.files[name].tags
	for _, used := range []any{name, temporary, m.last, m.files[name].content} {
		m.busy[used] = true
	}
	m.rename(temporary, name)
	m.files[name].tags = tags
}

// restore brings a deleted file back: edited in its place, or as it was in any place.
func (m *model) restore() {
	name := m.pick(m.deleted)
	if name == "" {
		return
	}
	file := m.deleted[name]
	delete(m.deleted, name)
	switch m.random.IntN(3) {
	case 0:
		file.content = m.newContent()
	case 1:
		name = m.freeName()
	}
	m.create(name, file.content)
	m.files[name] = file
}

// renumber moves each of a few files to the name of the one before, and puts a new one under the last name.
func (m *model) renumber(name string) {
	vacant := m.freeName()
	for i := 0; i < 3 && name != ""; i++ {
		m.rename(name, vacant)
		vacant = name
		name = m.pick(m.files)
	}
	m.create(vacant, m.newContent())
}

// renameDir renames a directory below a root, unless another step has used a file in it.
func (m *model) renameDir(dir, picked string) {
	var names []string
	for name, file := range m.files {
		if crawl.Within(name, dir) {
			if name != picked && (m.busy[name] || m.busy[file.content]) || !strings.Contains(dir, "/") {
				return
			}
			names = append(names, name)
		}
	}
	renamed := fmt.Sprint("two/renamed", len(m.log))
	m.log = append(m.log, "rename "+dir+" to "+renamed)
	m.move(dir, renamed)
	for _, name := range names {
		moved := renamed + name[len(dir):]
		m.files[moved] = m.files[name]
		delete(m.files, name)
		m.busy[name], m.busy[moved], m.busy[m.files[moved].content] = true, true, true
	}
}

func (m *model) swapCards() {
	if m.busy["card"] {
		return
	}
	m.busy["card"] = true
	m.log = append(m.log, "swap the cards")
	m.move("card", "hand")
	m.move("drawer", "card")
	m.move("hand", "drawer")
	for name := range m.otherCard {
		m.files[name], m.otherCard[name] = m.otherCard[name], m.files[name]
	}
}

func (m *model) addTags() {
	pictures := m.pictures()
	var batch store.Batch
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		if m.random.IntN(4) == 0 {
			tag := fmt.Sprint("tag", len(m.log))
			m.log = append(m.log, tag+" on "+name)
			m.files[name].tags = append(m.files[name].tags, tag)
			set := store.Tags{tag: {{Text: "yes"}}}
			batch.Tags = append(batch.Tags, store.TagChange{ID: pictures[name].ID, Set: set})
		}
	}
	_, err := m.Store.Apply(m.t.Context(), &batch)
	must(m.t, err)
}

// check indexes, and compares the place of every tag with the model's.
func (m *model) check() {
	m.log = append(m.log, "index")
	m.sync(modelRoots...)
	pictures := m.pictures()
	same(m.t, slices.Sorted(maps.Keys(m.files)), slices.Sorted(maps.Keys(pictures)))
	want, got := map[string][]string{}, map[string][]string{}
	note := func(places map[string][]string, tags []string, place string) {
		for _, tag := range tags {
			places[tag] = append(places[tag], place)
		}
	}
	for name, file := range m.files {
		same(m.t, hashOf(gray(file.content, "")), pictures[name].Hash)
		place := name
		if m.loose[file.content] {
			place = fmt.Sprint("a copy of ", file.content)
		}
		note(want, file.tags, place)
		file.tags = slices.Collect(maps.Keys(pictures[name].Tags))
		note(got, file.tags, place)
	}
	for _, away := range []map[string]*modelFile{m.deleted, m.otherCard} {
		for name, file := range away {
			note(want, file.tags, "missing "+name)
		}
	}
	roots, err := m.readRoots(m.t.Context())
	must(m.t, err)
	for page, err := range store.Pages(m.t.Context(), m.Store, store.Listing{Missing: true, Limit: commitSize}) {
		must(m.t, err)
		for _, record := range page {
			folder, _ := roots.Folder(record.Folder)
			note(got, slices.Collect(maps.Keys(record.Tags)), "missing "+filepath.Base(folder.Path)+"/"+record.Key)
		}
	}
	same(m.t, want, got)
	clear(m.busy)
	clear(m.loose)
}
