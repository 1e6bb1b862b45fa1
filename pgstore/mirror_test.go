package pgstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/mirror"
	"github.com/huedex/huedex/internal/store/storetest"
	"github.com/huedex/huedex/internal/testing/pgtest"
)

// mirrored is a store with a mirror, which tells where its reads went.
type mirrored struct {
	*mirror.Mirror
	t   *testing.T
	db  *pgStore
	dir string
	// inDatabase counts the reads that the mirror passed on.
	inDatabase atomic.Int64
	changed    chan struct{}
}

func startMirror(t *testing.T, db *pgStore, options mirror.Options) *mirrored {
	return followThrough(t, db, db, options)
}

func followThrough(t *testing.T, db *pgStore, feed store.Followed, options mirror.Options) *mirrored {
	m := &mirrored{t: t, db: db, dir: options.Dir, changed: make(chan struct{}, 1)}
	if options.MaxBytes == 0 {
		options.MaxBytes = 1 << 30
	}
	options.Resolve = db.options.Resolve
	options.Changed = func(mirror.Status) {
		select {
		case m.changed <- struct{}{}:
		default:
		}
	}
	m.Mirror = mirror.Start(t.Context(), feed, options)
	t.Cleanup(m.Stop)
	return m
}

func mirrorOf(t *testing.T, url string, options mirror.Options) *mirrored {
	if options.Dir == "" {
		options.Dir = t.TempDir()
	}
	return startMirror(t, openAt(t, url, storetest.Resolver(0)), options)
}

func (m *mirrored) Close() error {
	m.Stop()
	return m.db.Close()
}

func (m *mirrored) View(ctx context.Context, read func(store.View) error) error {
	return m.Mirror.View(ctx, func(v store.View) error {
		if _, direct := v.(*view); direct {
			m.inDatabase.Add(1)
		}
		return read(v)
	})
}

func (m *mirrored) await(state string) mirror.Status {
	m.t.Helper()
	for {
		status, err := m.Status(m.t.Context())
		must(m.t, err)
		if status.State == state {
			return status
		}
		select {
		case <-m.changed:
		case <-time.After(time.Minute):
			m.t.Fatalf("the mirror stays %+v, want %s", status, state)
		}
	}
}

// agrees requires that a read finds what the database has, and returns whether the copy served it.
func (m *mirrored) agrees() (local bool) {
	m.t.Helper()
	before := m.inDatabase.Load()
	if diff := cmp.Diff(storetest.Contents(m.t, m.db), storetest.Contents(m.t, m)); diff != "" {
		m.t.Fatal(diff)
	}
	return m.inDatabase.Load() == before
}

func (m *mirrored) agreesLocally() {
	m.t.Helper()
	if !m.agrees() {
		m.t.Fatal("the read went to the database")
	}
}

// recovers requires right answers throughout, and in the end from the copy.
func (m *mirrored) recovers() {
	m.t.Helper()
	for !m.agrees() {
		m.await(mirror.Current)
	}
}

func copiesIn(t *testing.T, dir string) []string {
	copies, err := filepath.Glob(filepath.Join(dir, "mirror-*"))
	must(t, err)
	return copies
}

// addMany adds enough pictures in one batch to make a segment file.
func addMany(t *testing.T, s store.Store, prefix string) {
	batch := store.Batch{AddColumns: []store.Column{storetest.Column(0)}}
	for i := range 100 {
		batch.Puts = append(batch.Puts, storetest.Upload(fmt.Sprint(prefix, i), byte(i)))
	}
	_, err := s.Apply(t.Context(), &batch)
	must(t, err)
}

func TestContractThroughMirrors(t *testing.T) {
	var tests sync.Map
	storetest.Run(t, func(ctx context.Context, url string, options store.Options) (store.Store, error) {
		db, err := Config{}.open(ctx, url, options)
		if err != nil {
			return nil, err
		}
		found, _ := tests.Load(url)
		t := found.(*testing.T)
		m := startMirror(t, db, mirror.Options{Dir: t.TempDir()})
		t.Cleanup(func() {
			// A read goes there when an upload changes under it, or a dropped column comes back.
			if n := m.inDatabase.Load(); n > 2 {
				t.Errorf("%d reads went to the database", n)
			}
		})
		return m, nil
	}, func(t *testing.T) string {
		t.Parallel()
		url := oneNode(t)
		tests.Store(url, t)
		return url
	})
}

// The mirrors share a folder, are often far behind, and are stopped and deleted at any point.
func TestMirrorsFollowRandomWrites(t *testing.T) {
	inBothLayouts(t, func(t *testing.T, url string) {
		t.Parallel()
		options := mirror.Options{Dir: t.TempDir(), StepSize: 16}
		mirrors := []*mirrored{mirrorOf(t, url, options), mirrorOf(t, url, options)}
		model, random := storetest.NewModel(), storetest.NewRandom(7)
		for step := range 24 {
			batch := random.Batch(model, []int{3, 3, 60}[step%3])
			applied, err := mirrors[random.IntN(2)].Apply(t.Context(), batch)
			must(t, err)
			model, _ = model.After(batch, applied)
			i := random.IntN(2)
			switch random.IntN(6) {
			case 0:
				mirrors[i].Stop()
				mirrors[i] = startMirror(t, mirrors[i].db, options)
			case 1:
				// The follower may be adding files meanwhile, and then some stay.
				_ = os.RemoveAll(options.Dir)
			case 2, 3:
				mirrors[i].await(mirror.Current)
			case 4:
				continue
			}
			if err := model.Verify(t.Context(), mirrors[i], random); err != nil {
				t.Fatalf("step %d: %v", step, err)
			}
		}
		for _, m := range mirrors {
			m.recovers()
		}
	})
}

// Copies share the writer's lock, so they commit in any order.
func TestMirrorSeesEveryConcurrentCopy(t *testing.T) {
	m := mirrorOf(t, oneNode(t), mirror.Options{})
	must(t, addUploads(t, m.db, "a"))
	var group sync.WaitGroup
	for writer := range 4 {
		group.Go(func() {
			for i := range 15 {
				put := storetest.Upload(fmt.Sprint(writer, "/", i), 0)
				put.Restore = true
				put.Record.ID = store.ID(100*(writer+1) + i)
				_, applyErr := m.Apply(t.Context(), &store.Batch{Puts: []store.Put{put}})
				found, err := store.Read(t.Context(), m, func(v store.View) ([]store.Record, error) {
					return v.Records([]store.ID{put.Record.ID})
				})
				if err := errors.Join(applyErr, err); err != nil || len(found) != 1 {
					t.Errorf("after adding %s: found %v, %v", put.Record.Key, found, err)
				}
			}
		})
	}
	group.Wait()
	m.agreesLocally()
}

// gated lets a mirror take only the steps that a test allows.
type gated struct {
	*pgStore
	steps chan struct{}
}

func (g gated) ViewFeed(ctx context.Context, read func(store.FeedView) error) error {
	select {
	case <-g.steps:
		return g.pgStore.ViewFeed(ctx, read)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func TestMirrorThatIsNotWholeIsNotRead(t *testing.T) {
	db := gated{openAt(t, oneNode(t), nil), make(chan struct{}, 1)}
	allow := func(steps int) {
		for range steps {
			db.steps <- struct{}{}
		}
	}
	addMany(t, db, "a")
	allow(1)
	options := mirror.Options{Dir: t.TempDir(), StepSize: 60}
	m := followThrough(t, db.pgStore, db, options)
	expect := func(state string) {
		t.Helper()
		if m.await(state); m.agrees() != (state == mirror.Current) {
			t.Errorf("while the mirror is %s, the read went to the wrong place", state)
		}
	}
	expect(mirror.Filling)
	allow(2)
	expect(mirror.Current)
	addMany(t, db, "b")
	allow(1)
	expect(mirror.Behind)

	// This is what a crash would leave.
	options.Dir = t.TempDir()
	must(t, os.CopyFS(options.Dir, os.DirFS(m.dir)))
	restarted := startMirror(t, db.pgStore, options)
	restarted.await(mirror.Current)
	restarted.agreesLocally()

	allow(2)
	expect(mirror.Current)
}

func TestMirrorTakesManyNotesInSteps(t *testing.T) {
	m := mirrorOf(t, oneNode(t), mirror.Options{StepSize: 4})
	var batch store.Batch
	for i := range 10 {
		batch.Notes = append(batch.Notes, store.Note{Kind: "a", Key: fmt.Sprint(i), Value: []byte{byte(i)}})
	}
	_, err := m.Apply(t.Context(), &batch)
	must(t, err)
	m.await(mirror.Current)
	notes, err := store.Read(t.Context(), m, func(v store.View) ([]store.Note, error) { return v.ListNotes("") })
	if diff := cmp.Diff(batch.Notes, notes); err != nil || diff != "" || m.inDatabase.Load() > 0 {
		t.Errorf("with %d reads in the database: %v, %s", m.inDatabase.Load(), err, diff)
	}
}

func TestMirrorWaitsForARestore(t *testing.T) {
	t.Parallel()
	url := oneNode(t)
	db := openAt(t, url, nil)
	must(t, addUploads(t, db, "a"))
	must(t, pgtest.Exec(t.Context(), url, `ALTER TABLE huedex.pictures DROP CONSTRAINT pictures_pkey;
		CREATE TABLE saved AS TABLE huedex.pictures; TRUNCATE huedex.pictures`))
	m := startMirror(t, db, mirror.Options{Dir: t.TempDir()})
	must(t, pgtest.Exec(t.Context(), url,
		"INSERT INTO huedex.pictures TABLE saved; ALTER TABLE huedex.pictures ADD PRIMARY KEY (id)"))
	m.await(mirror.Current)
	m.agreesLocally()
}

func TestMirrorStartsAnewWhenHistoryIsLost(t *testing.T) {
	const backUp = `CREATE TABLE saved_pictures AS TABLE huedex.pictures;
		CREATE TABLE saved_changes AS TABLE huedex.changes; CREATE TABLE saved_state AS TABLE huedex.state`
	const restore = `DELETE FROM huedex.pictures WHERE id NOT IN (SELECT id FROM saved_pictures);
		DELETE FROM huedex.descriptors WHERE id NOT IN (SELECT id FROM saved_pictures);
		DELETE FROM huedex.changes WHERE number NOT IN (SELECT number FROM saved_changes);
		UPDATE huedex.state SET last_id = (SELECT last_id FROM saved_state)`
	url, dir := oneNode(t), t.TempDir()
	run := func(sql string) { t.Helper(); must(t, pgtest.Exec(t.Context(), url, sql)) }
	m := mirrorOf(t, url, mirror.Options{Dir: dir})
	must(t, addUploads(t, m.db, "a"))
	run(backUp)
	must(t, addUploads(t, m.db, "b"))
	m.agreesLocally()

	// The other history gives the same ids and numbers, and then goes on.
	m.Stop()
	run(restore)
	must(t, errors.Join(addUploads(t, m.db, "c"), addUploads(t, m.db, "d")))
	m = startMirror(t, m.db, mirror.Options{Dir: dir})
	m.agreesLocally()
	run(restore)
	m.recovers()

	run("DROP SCHEMA huedex CASCADE")
	if _, err := store.Read(t.Context(), m, store.View.Columns); err == nil {
		t.Error("an index that is gone was read")
	}
	must(t, addUploads(t, openAt(t, url, nil), "e"))
	m.recovers()

	// The next write trims all earlier entries away.
	m.Stop()
	must(t, addUploads(t, m.db, "f"))
	run(fmt.Sprintf("INSERT INTO huedex.changes SELECT number + %d, 1 FROM huedex.last_change", feedLength))
	must(t, addUploads(t, m.db, "g"))
	run("DO $$ BEGIN ASSERT (SELECT count(*) FROM huedex.changes) = 2; END $$")
	startMirror(t, m.db, mirror.Options{Dir: dir}).agreesLocally()
	if copies := copiesIn(t, dir); len(copies) != 1 {
		t.Errorf("the folder has %q, want one copy", copies)
	}
}

func TestMirrorSeesAWriteThatOnlyTheShardsCommitted(t *testing.T) {
	url := twoShards(t)
	m := mirrorOf(t, url, mirror.Options{})
	must(t, addUploads(t, m.db, "a"))
	m.agreesLocally()
	m.Stop()
	must(t, addUploads(t, m.db, "b"))
	const undo = "DELETE FROM huedex.changes WHERE number = (SELECT number FROM huedex.last_change)"
	must(t, pgtest.Exec(t.Context(), url, undo))
	startMirror(t, m.db, mirror.Options{Dir: m.dir}).agreesLocally()
}

func TestMirrorsShareAFolder(t *testing.T) {
	dir, first, second := filepath.Join(t.TempDir(), "new"), oneNode(t), oneNode(t)
	options := mirror.Options{Dir: dir}
	mirrors := []*mirrored{mirrorOf(t, first, options), mirrorOf(t, first, options), mirrorOf(t, second, options)}
	for i, m := range mirrors {
		addMany(t, m, fmt.Sprint(i))
	}
	for _, m := range mirrors {
		m.agreesLocally()
		m.Stop()
	}
	copies := copiesIn(t, dir)
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))

	// Another role with another password takes over a copy as it is, and may only read.
	role, reader := newRole(t, first)
	must(t, pgtest.Exec(t.Context(), first, "GRANT pg_read_all_data TO "+role))
	options.StepSize = 10
	m := mirrorOf(t, reader, options)
	must(t, addUploads(t, mirrors[0].db, "more"))
	m.agreesLocally()
	if diff := cmp.Diff(copies, copiesIn(t, dir)); diff != "" || len(copies) != 3 {
		t.Errorf("of %d copies: %s", len(copies), diff)
	}

	// Old copies go, unless they are in use. Other folders stay.
	other := filepath.Join(dir, "mirror-of-mine")
	must(t, os.Mkdir(other, 0o700))
	for _, path := range append(copies, other) {
		must(t, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, -2, 0)))
	}
	mirrorOf(t, oneNode(t), options)
	m.agreesLocally()
	if left := copiesIn(t, dir); len(left) != 3 || left[2] != other {
		t.Errorf("got %q, want the open copy, the new one and the other folder", left)
	}
}

func TestDamagedMirrorIsReplaced(t *testing.T) {
	for _, pattern := range []string{"*.segment", "catalog.db"} {
		m := mirrorOf(t, oneNode(t), mirror.Options{})
		addMany(t, m, "a")
		m.agreesLocally()
		m.Stop()
		files, err := filepath.Glob(filepath.Join(m.dir, "*", ".index", pattern))
		if err != nil || len(files) != 1 {
			t.Fatalf("got %q, %v, want one file", files, err)
		}
		data, err := os.ReadFile(files[0])
		must(t, err)
		for i := range data {
			data[i] ^= 1
		}
		must(t, os.WriteFile(files[0], data, 0o600))
		m = startMirror(t, m.db, mirror.Options{Dir: m.dir})
		m.recovers()
		if _, err := os.Stat(files[0]); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the damaged %s is still there: %v", pattern, err)
		}
	}
}

func TestWithoutRoomSearchesStayInTheDatabase(t *testing.T) {
	t.Parallel()
	url := oneNode(t)
	addMany(t, openAt(t, url, nil), "a")
	// The first is refused by the estimate, and the second only by the size of the copy.
	for _, size := range []int64{5_000, 20_000} {
		m := mirrorOf(t, url, mirror.Options{MaxBytes: size})
		status := m.await(mirror.TooLarge)
		if m.agrees() || len(copiesIn(t, m.dir)) > 0 || !strings.Contains(status.Reason, " kB") {
			t.Errorf("within %d bytes: got %+v and the copies %q", size, status, copiesIn(t, m.dir))
		}
	}

	blocked := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(blocked, nil, 0o600))
	m := mirrorOf(t, url, mirror.Options{Dir: blocked})
	if status := m.await(mirror.Failed); m.agrees() || !strings.Contains(status.Reason, blocked) {
		t.Errorf("with a file for a folder: got %+v", status)
	}
	must(t, os.Remove(blocked))
	m.await(mirror.Current)
	m.agreesLocally()
}

func TestMirrorGivesNoAnswerWhileTheDatabaseIsDown(t *testing.T) {
	db := openAt(t, database(t, 2), nil)
	must(t, addUploads(t, db, "a"))
	db.Patience = 0
	m := startMirror(t, db, mirror.Options{Dir: t.TempDir()})
	m.agreesLocally()
	must(t, testServer(t, 2).Crash())
	_, err := store.Read(t.Context(), m, store.View.Columns)
	must(t, testServer(t, 2).Start())
	if err == nil {
		t.Error("the mirror answered without the database")
	}
	m.agreesLocally()
}

func TestMirrorWaitsForSchema2(t *testing.T) {
	t.Parallel()
	admin, reader := releasedDatabase(t)
	m := mirrorOf(t, reader, mirror.Options{})
	if status := m.await(mirror.Failed); m.agrees() || !strings.Contains(status.Reason, "schema 1") {
		t.Errorf("got %+v", status)
	}
	openAt(t, admin, nil)
	m.await(mirror.Current)
	m.agreesLocally()
}

func TestMirrorFollowsARepair(t *testing.T) {
	url := oneNode(t)
	m := mirrorOf(t, testServer(t, 0).ThroughPooler(t, url), mirror.Options{})
	must(t, addUploads(t, m.db, "a"))
	m.agreesLocally()
	must(t, pgtest.Exec(t.Context(), url, "UPDATE huedex.descriptors SET d0 = 'x' WHERE id = 1"))
	_, err := m.Check(t.Context(), true)
	must(t, err)
	m.agreesLocally()
}
