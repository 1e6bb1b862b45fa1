package duplicates_test

import (
	"bytes"
	"context"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
	"github.com/huedex/huedex/picture"
)

// A collection is a folder of pictures with its index.
type collection struct {
	*huedex.Index
	t    testing.TB
	root string
}

func newCollection(t testing.TB, methods ...string) *collection {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	stored := huedex.WithMethods(append(methods, "fingerprint")...)
	ix, err := huedex.Open(t.Context(), filepath.Join(base, "index"), stored)
	must(t, err)
	t.Cleanup(func() { must(t, ix.Close()) })
	return &collection{ix, t, filepath.Join(base, "pictures")}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func (c *collection) path(name string) string { return filepath.Join(c.root, filepath.FromSlash(name)) }

func (c *collection) write(name string, content []byte) {
	c.t.Helper()
	must(c.t, os.MkdirAll(filepath.Dir(c.path(name)), 0o755))
	must(c.t, os.WriteFile(c.path(name), content, 0o644))
}

func (c *collection) sync() {
	c.t.Helper()
	_, err := c.Sync(c.t.Context(), huedex.SyncOptions{Folders: []string{c.root}})
	must(c.t, err)
}

func (c *collection) find(options ...huedex.DuplicatesOption) huedex.Duplicates {
	c.t.Helper()
	found, err := c.Duplicates(c.t.Context(), huedex.Filter{}, options...)
	must(c.t, err)
	return found
}

// notes counts those that duplicates has left in the index.
func (c *collection) notes() (count int) {
	c.t.Helper()
	db, err := embedded.Open(c.t.Context(), filepath.Join(filepath.Dir(c.root), "index"), store.Options{})
	must(c.t, err)
	defer db.Close()
	all, err := store.Read(c.t.Context(), db, func(view store.View) ([]store.Note, error) { return view.ListNotes("") })
	must(c.t, err)
	for _, note := range all {
		if strings.HasPrefix(note.Kind, "duplicates/") {
			count++
		}
	}
	return count
}

// withoutDecoding returns a handle on which every picture is too large to decode.
func (c *collection) withoutDecoding() *collection {
	return &collection{c.Using(huedex.WithDecoder(&picture.Decoder{MaxPixels: 1})), c.t, c.root}
}

func (c *collection) name(record huedex.Record) string {
	return record.Key + filepath.ToSlash(strings.TrimPrefix(record.Path, c.root+string(filepath.Separator)))
}

// lines describes each group in a line, such as "a.png=link.png best, b.jpg resized".
func (c *collection) lines(groups []huedex.Copies) (lines []string) {
	for _, group := range groups {
		var parts []string
		for i, member := range group.Members {
			part := c.name(group.Pictures[i])
			for _, link := range member.Links {
				part += "=" + c.name(link)
			}
			switch member.Relation {
			case huedex.RelationUnconfirmed:
				part += " (" + member.Reason + ")"
			case huedex.RelationVersion:
				part += " " + strings.Join(member.Changes, " and ")
			default:
				part += " " + string(member.Relation)
			}
			parts = append(parts, part)
		}
		slices.Sort(parts[1:])
		lines = append(lines, strings.Join(parts, ", "))
	}
	slices.Sort(lines)
	return lines
}

// expect checks the groups of copies and the unconfirmed ones.
func (c *collection) expect(found huedex.Duplicates, copies []string, unconfirmed ...string) {
	c.t.Helper()
	same(c.t, copies, c.lines(found.Groups))
	same(c.t, unconfirmed, c.lines(found.Unconfirmed))
}

func decode(t testing.TB, file []byte) image.Image {
	t.Helper()
	p, _, err := new(picture.Decoder).Decode(context.Background(), bytes.Clone(file), 0)
	must(t, err)
	return p.Image()
}
