package pgstore

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
	"github.com/huedex/huedex/internal/testing/pgtest"
)

var malformedURLs = []string{
	"postgres://me:a@s3cret@db/pictures", "postgres://me:12/s3cret@db/pictures", "postgres://me:12?s3cret@db/pictures",
	"postgres://me:s3cret/pictures", "postgres://me:%zzs3cret@db/pictures", "postgres://me:s3cret@db:port/pictures",
	"postgres://me:a s3cret@db/pictures", "postgres://db/pictures?password=a&s3cret",
	"postgress://me:s3cret@db", "me:s3cret@db", "postgres://me:s3cret@[::1/pictures",
}

func TestMalformedURLsAreNotShown(t *testing.T) {
	for _, location := range malformedURLs {
		_, err := parseURL(location)
		refused(t, err, "not valid")
		_, err = serverAt(location)
		refused(t, err, "not valid")
	}
}

func TestWrongOptionsAreNamed(t *testing.T) {
	for _, option := range []string{
		"sslmode", "connect_timeout", "pool_max_conns", "target_session_attrs", "channel_binding", "require_auth",
	} {
		_, err := parseURL("postgres://me:s3cret@db/pictures?sslsni=1&" + option + "=s3cret")
		refused(t, err, "option "+option)
	}
}

func FuzzPasswordIsNeverAnAddress(f *testing.F) {
	for _, before := range []string{"", "a@", "12/", "12?", "#", "%"} {
		f.Add(before)
	}
	f.Fuzz(func(t *testing.T, before string) {
		config, err := parseURL("postgres://me:" + before + "s3cret@db/pictures")
		if err == nil && (nameOf(config) != "the database pictures at db:5432" || config.ConnConfig.User != "me") {
			t.Errorf("got %s for %s", nameOf(config), config.ConnConfig.User)
		}
	})
}

func create(t *testing.T, location string) error {
	s, err := Open(t.Context(), location, store.Options{Create: true})
	if err != nil {
		return err
	}
	return s.Close()
}

func as(t *testing.T, user, password, location string) string {
	parsed, err := url.Parse(location)
	must(t, err)
	parsed.User = url.UserPassword(user, password)
	return parsed.String()
}

var roles atomic.Int64

// newRole makes a role that is no superuser, and returns its name and its URL of a database.
// Roles outlast a test, so each has a name of its own.
func newRole(t *testing.T, admin string) (role, location string) {
	t.Helper()
	role = fmt.Sprint("role", roles.Add(1))
	must(t, pgtest.Exec(t.Context(), admin, "CREATE ROLE "+role+" LOGIN PASSWORD $$"+pgtest.Password+"$$"))
	return role, as(t, role, pgtest.Password, admin)
}

func TestErrorsNameTheRemedy(t *testing.T) {
	admin := database(t, 0)
	run := func(sql string) { t.Helper(); must(t, pgtest.Exec(t.Context(), admin, sql)) }
	role, owner := newRole(t, admin)
	_, stranger := newRole(t, admin)

	refused(t, create(t, as(t, role, "s3cret3", admin)), "password authentication failed")
	refused(t, create(t, strings.Replace(owner, "/test", "/absent", 1)), "createdb")
	refused(t, create(t, owner), "CREATE EXTENSION vector")
	// Hosted services keep extensions outside the search path.
	run("CREATE SCHEMA extensions; GRANT USAGE ON SCHEMA extensions TO PUBLIC")
	run("CREATE EXTENSION vector SCHEMA extensions")
	refused(t, create(t, owner), "CREATE SCHEMA huedex AUTHORIZATION")
	run("CREATE SCHEMA huedex AUTHORIZATION " + role)
	newGallery(t, owner, 300).matchesExactly(store.Plan{Top: 5}, 0)
	refused(t, create(t, stranger), "lacks a privilege")

	opened := openAt(t, owner, nil)
	run("UPDATE huedex.state SET version = 7")
	refused(t, create(t, owner), "schema is version 7")
	_, err := opened.Apply(t.Context(), &store.Batch{})
	refused(t, err, "schema is version 7")
	run("UPDATE huedex.state SET version = 2; UPDATE pg_extension SET extversion = '0.7.4' WHERE extname = 'vector'")
	refused(t, create(t, owner), "pgvector 0.7.4")

	err = opened.attempt(t.Context(), beginWrite, func(t *tx) error {
		_, err := node{t.ctx, t.conn, ""}.requireExtension("absent", "its package")
		return err
	})
	refused(t, err, "install its package")
}

func TestProcessesCreateTheSchemaTogether(t *testing.T) {
	location := database(t, 0)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if err := create(t, location); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestRestartsAreSurvived(t *testing.T) {
	s := openAt(t, twoShards(t), nil)
	must(t, addUploads(t, s, "before"))
	for n := range 2 {
		must(t, testServer(t, n).Crash())
		started := make(chan error)
		go func() { started <- servers[n].Start() }()
		must(t, errors.Join(addUploads(t, s, string(rune('a'+n))), <-started))
	}
	totals, err := store.Read(t.Context(), s, store.View.Totals)
	if err != nil || totals.Pictures[store.Uploads] != 30 {
		t.Errorf("got %v, %v, want 30 pictures", totals.Pictures, err)
	}
}

func TestOpeningWaitsForAServerThatIsDown(t *testing.T) {
	url := database(t, 2)
	must(t, create(t, url))
	must(t, testServer(t, 2).Crash())
	_, err := Config{Patience: -1}.Open(t.Context(), url, store.Options{})
	refused(t, err, "refused")
	restart := func(error) { must(t, testServer(t, 2).Start()) }
	s, err := Config{Retrying: restart, Patience: 2 * time.Minute}.Open(t.Context(), url, store.Options{})
	must(t, err)
	must(t, s.Close())
}

func TestOpeningWaitsWhenTheServerHasNoFreeConnection(t *testing.T) {
	admin := database(t, 0)
	must(t, create(t, admin))
	role, location := newRole(t, admin)
	must(t, pgtest.Exec(t.Context(), admin, "GRANT pg_read_all_data TO "+role))
	must(t, pgtest.Exec(t.Context(), admin, "ALTER ROLE "+role+" CONNECTION LIMIT 1"))
	first := openAt(t, location, nil)
	var cause error
	makeRoom := func(err error) {
		cause = err
		must(t, first.Close())
	}
	second, err := Config{Retrying: makeRoom, Patience: 2 * time.Minute}.Open(t.Context(), location, store.Options{})
	must(t, err)
	must(t, second.Close())
	refused(t, cause, "too many connections")
}

func TestARoleThatMayNotWriteFindsTheIndexReadOnly(t *testing.T) {
	admin := database(t, 0)
	must(t, create(t, admin))
	role, location := newRole(t, admin)
	must(t, pgtest.Exec(t.Context(), admin, "GRANT pg_read_all_data TO "+role))
	if err := addUploads(t, openAt(t, location, nil), "new"); !errors.Is(err, store.ErrReadOnly) {
		t.Errorf("a write gave %v", err)
	}
}

// addUploads adds ten pictures in one batch.
func addUploads(t *testing.T, s *pgStore, prefix string) error {
	batch := store.Batch{AddColumns: []store.Column{storetest.Column(0)}}
	for i := range byte(10) {
		batch.Puts = append(batch.Puts, storetest.Upload(prefix+string('0'+i), i))
	}
	_, err := s.Apply(t.Context(), &batch)
	return err
}

func TestCopiesThatClashKeepKeysUnique(t *testing.T) {
	s := openAt(t, oneNode(t), nil)
	must(t, addUploads(t, s, "a"))
	var group sync.WaitGroup
	for writer := range 6 {
		group.Go(func() {
			var batch store.Batch
			for i := range 200 {
				put := storetest.Upload(strconv.Itoa(i), 0)
				put.Restore, put.Record.ID = true, store.ID(1000*(1+writer/2)+i)
				batch.Puts = append(batch.Puts, put)
			}
			if _, err := s.Apply(t.Context(), &batch); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	totals, err := store.Read(t.Context(), s, store.View.Totals)
	if err != nil || totals.Pictures[store.Uploads] != 210 || totals.Missing != 400 {
		t.Errorf("got %+v, %v, want 210 present and 400 displaced", totals, err)
	}
}
