package pgstore

import (
	"compress/gzip"
	"io"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
	"github.com/huedex/huedex/internal/store/storetest"
	"github.com/huedex/huedex/internal/testing/pgtest"
)

// releasedDatabase returns the URLs of a database's owner and of a role that may only read it.
// The dump is of a database into which the first release copied its own index in format 1.
func releasedDatabase(t *testing.T) (admin, reader string) {
	ctx := t.Context()
	admin = database(t, 0)
	file, err := os.Open("testdata/schema-1.sql.gz")
	must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	must(t, err)
	dump, err := io.ReadAll(unzipped)
	must(t, err)
	must(t, pgtest.Exec(ctx, admin, string(dump)))
	role, reader := newRole(t, admin)
	must(t, pgtest.Exec(ctx, admin, "GRANT USAGE ON SCHEMA huedex TO "+role))
	must(t, pgtest.Exec(ctx, admin, "GRANT SELECT ON ALL TABLES IN SCHEMA huedex TO "+role))
	return admin, reader
}

func TestSchema1OpensWhole(t *testing.T) {
	ctx := t.Context()
	admin, reader := releasedDatabase(t)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../testdata/released/format-1")))
	original, err := embedded.Open(ctx, dir, store.Options{})
	must(t, err)
	defer original.Close()
	want := storetest.Contents(t, original)

	// The reader cannot migrate the schema. The owner then does, and the reader keeps its rights.
	for _, url := range []string{reader, admin, reader} {
		if diff := cmp.Diff(want, storetest.Contents(t, openAt(t, url, nil))); diff != "" || len(want) != 70 {
			t.Fatalf("of %d pictures: %s", len(want), diff)
		}
	}
	withWord := store.Listing{Filter: store.HasWord{AnyOf: "png jpg a 1 fall", InPaths: true}}
	list := func(v store.View) ([]store.Record, error) { return v.List(withWord) }
	wantFound, err := store.Read(ctx, original, list)
	must(t, err)
	found, err := store.Read(ctx, openAt(t, reader, nil), list)
	if err != nil || len(found) == 0 || len(found) != len(wantFound) {
		t.Errorf("%d pictures have the word, want %d: %v", len(found), len(wantFound), err)
	}
	_, err = openAt(t, admin, nil).Apply(ctx, &store.Batch{Notes: []store.Note{{Kind: "a", Value: []byte("b")}}})
	must(t, err)
}

func TestShardsOfSchema1AreMigrated(t *testing.T) {
	coordinator, first, second := database(t, 0), database(t, 1), database(t, 2)
	must(t, Shard(t.Context(), coordinator, first, second))
	must(t, addUploads(t, openAt(t, coordinator, nil), "a"))
	must(t, pgtest.Exec(t.Context(), coordinator, `DROP TABLE huedex.notes, huedex.changes, huedex.newcomers CASCADE;
		DROP VIEW huedex.restoring; ALTER TABLE huedex.state DROP has_graphs; UPDATE huedex.state SET version = 1`))
	for _, shard := range []string{first, second} {
		must(t, pgtest.Exec(t.Context(), shard, `DROP TABLE huedex.changes, huedex.newcomers CASCADE;
			UPDATE huedex.membership SET version = 1`))
	}
	s := openAt(t, coordinator, nil)
	must(t, addUploads(t, s, "b"))
	must(t, Shard(t.Context(), coordinator, first, second))
	if pictures := storetest.Contents(t, s); len(pictures) != 20 {
		t.Errorf("%d pictures, want 20", len(pictures))
	}
}
