package eval

import (
	"fmt"
	"os"
	"strings"

	"github.com/huedex/huedex/internal/ingest/table"
	"github.com/huedex/huedex/method"
)

// none stands for no file.
const none = -1

// truth says which files belong together.
type truth struct {
	groups []*group
	byName map[string]*group
	// rows has the first row of the table that names each file.
	rows map[int]table.Row
}

// group is files that all match each other or, if it has an example, that match the example.
type group struct {
	name    string
	example int
	members []int
	// text is the query that the name stands for.
	text method.Query
}

func (t *truth) add(name string, example, member int) {
	g := t.byName[name]
	if g == nil {
		g = &group{name: name, example: example}
		t.byName[name] = g
		t.groups = append(t.groups, g)
	}
	g.members = append(g.members, member)
}

func (e *experiment) readTruth() (*truth, error) {
	t := &truth{byName: map[string]*group{}, rows: map[int]table.Row{}}
	if e.Truth != "" {
		return t, e.readTable(t)
	}
	for file, name := range e.files {
		if folder, _, inFolder := strings.Cut(name, "/"); inFolder {
			t.add(folder, none, file)
		}
	}
	return t, nil
}

func (e *experiment) readTable(t *truth) error {
	source, err := os.Open(e.Truth)
	if err != nil {
		return err
	}
	defer source.Close()
	groups := table.Layout{
		table.FileColumn(),
		{Name: "group", Aliases: []string{"group name", "group id", "class", "label", "category"}},
	}
	pairs := table.Layout{
		{Name: "query", Aliases: []string{"query file", "query image"}},
		{Name: "relevant", Aliases: []string{"relevant file", "relevant image", "match"}},
	}
	reader, err := table.NewReader(source, e.Truth, groups, pairs)
	if err != nil {
		return err
	}
	finder, err := newFileFinder(e.dir, e.Truth, e.files)
	if err != nil {
		return err
	}
	r := truthReader{truth: t, finder: finder, spellings: map[string]string{}}
	add := func(row table.Row) error { return r.addMember(row, "group", "file") }
	if reader.Has("query") {
		add = r.addPair
		if e.ByName != nil {
			add = func(row table.Row) error { return r.addMember(row, "query", "relevant") }
		}
	}
	for row, err := range reader.Rows() {
		if err == nil {
			err = add(row)
		}
		if err != nil {
			return err
		}
	}
	if len(t.groups) == 0 {
		return fmt.Errorf("%s has no rows under its header", e.Truth)
	}
	return nil
}

type truthReader struct {
	*truth
	finder *fileFinder
	// spellings has the first spelling of each group's name.
	spellings map[string]string
}

func (r truthReader) addMember(row table.Row, groupColumn, fileColumn string) error {
	name := normalize(row.Get(groupColumn))
	key := strings.TrimSuffix(strings.ToLower(name), ".")
	if other, seen := r.spellings[key]; seen && other != name {
		return row.Errorf("%q and the earlier %q differ only in case or a period; "+
			"spell them alike if they are one group, or rename one", name, other)
	}
	r.spellings[key] = name
	file, err := r.file(row, fileColumn)
	if err == nil {
		r.add(name, none, file)
	}
	return err
}

func (r truthReader) addPair(row table.Row) error {
	example, err := r.file(row, "query")
	if err != nil {
		return err
	}
	match, err := r.file(row, "relevant")
	if err == nil {
		r.add(r.finder.files[example], example, match)
	}
	return err
}

func (r truthReader) file(row table.Row, column string) (int, error) {
	file, err := r.finder.find(row.Path(column))
	if err != nil {
		return none, row.Errorf("%w", err)
	}
	if _, seen := r.rows[file]; !seen {
		r.rows[file] = row
	}
	return file, nil
}
