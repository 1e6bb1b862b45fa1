package pgstore

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
	"github.com/huedex/huedex/internal/testing/pgtest"
)

func TestContractOnShards(t *testing.T) {
	// An index gets its shards when it is created.
	var unused sync.Map
	storetest.Run(t, func(ctx context.Context, url string, options store.Options) (store.Store, error) {
		if shards, isNew := unused.Load(url); isNew && options.Create {
			unused.Delete(url)
			if err := Shard(ctx, url, shards.([]string)...); err != nil {
				return nil, err
			}
		}
		return Open(ctx, url, options)
	}, func(t *testing.T) string {
		t.Parallel()
		url := database(t, 0)
		unused.Store(url, []string{database(t, 1), database(t, 2)})
		return url
	})
}

func TestShardRefusesWhatWouldLosePictures(t *testing.T) {
	ctx, coordinator, first, second := t.Context(), database(t, 0), database(t, 1), database(t, 2)
	refused(t, Shard(ctx, coordinator, first, first), "is shard 1")
	refused(t, Shard(ctx, coordinator, first, coordinator), "a database of its own")
	refused(t, Shard(ctx, coordinator, first, as(t, "postgres", "s3cret2", second)), "password authentication failed")
	must(t, Shard(ctx, coordinator, first, second))
	s := openAt(t, coordinator, nil)
	must(t, addUploads(t, s, "a"))

	refused(t, Shard(ctx, coordinator, second, first), "same order")
	refused(t, Shard(ctx, coordinator, first), "cannot change")
	refused(t, Shard(ctx, coordinator, first, database(t, 2)), "restore the shard")
	must(t, Shard(ctx, coordinator, first, second))
	if totals, err := store.Read(ctx, s, store.View.Totals); err != nil || totals.Pictures[store.Uploads] != 10 {
		t.Errorf("got %v, %v, want 10 pictures", totals.Pictures, err)
	}
	refused(t, create(t, first), "is a shard")

	other := database(t, 0)
	refused(t, Shard(ctx, other, first), "a database of its own")
	must(t, addUploads(t, openAt(t, other, nil), "a"))
	refused(t, Shard(ctx, other, database(t, 1)), "already has pictures")
	if strings.Contains(testServer(t, 0).Log(), "s3cret") {
		t.Error("the coordinator logged a password")
	}
}

func TestShardsOfARoleThatIsNoSuperuser(t *testing.T) {
	ctx := t.Context()
	var admins, urls, names [3]string
	for n := range admins {
		admins[n] = database(t, n)
		names[n], urls[n] = newRole(t, admins[n])
		must(t, pgtest.Exec(ctx, admins[n], "CREATE EXTENSION vector; CREATE SCHEMA huedex AUTHORIZATION "+names[n]))
	}
	// Each refusal ends with the statement that gets past it.
	for _, remedy := range []string{
		"CREATE EXTENSION postgres_fdw", "CREATE EXTENSION dblink", "GRANT USAGE", "GRANT CREATE",
	} {
		message := fmt.Sprint(Shard(ctx, urls[0], urls[1:]...))
		_, statement, _ := strings.Cut(message, "in this database: ")
		if !strings.HasPrefix(message, "the coordinator: ") || !strings.HasPrefix(statement, remedy) {
			t.Fatalf("got %q, want %s on the coordinator", message, remedy)
		}
		must(t, pgtest.Exec(ctx, admins[0], statement))
	}
	must(t, Shard(ctx, urls[0], urls[1:]...))
	refused(t, Shard(ctx, admins[0], urls[1:]...), "belongs to the role "+names[0])
	newGallery(t, urls[0], 300).matchesExactly(store.Plan{Top: 5}, 0)

	_, err := store.Read(ctx, openAt(t, admins[0], nil), store.View.Totals)
	refused(t, err, "only the role that gave this index its shards")
}

func TestShardThatIsDownIsAnError(t *testing.T) {
	g := newGallery(t, twoShards(t), 300)
	patience := g.Patience
	g.Patience = 0
	must(t, testServer(t, 2).Crash())
	_, _, searched := g.search(store.Plan{Top: 5}, 0)
	added := addUploads(t, g.pgStore, "a")
	must(t, testServer(t, 2).Start())
	g.Patience = patience
	refused(t, searched, "huedex_shard_2")
	refused(t, added, "huedex_shard_2")
	g.matchesExactly(store.Plan{Top: 5}, 0)
}

// A move onto another picture's name changes two shards, of which only one may commit.
func TestHalfACommitIsMended(t *testing.T) {
	for name, mend := range map[string]func(*pgStore) error{
		"by the next write": func(s *pgStore) error { return addUploads(t, s, "a") },
		"by a repair":       func(s *pgStore) error { _, err := s.Check(t.Context(), true); return err },
	} {
		coordinator, first := database(t, 0), database(t, 1)
		must(t, Shard(t.Context(), coordinator, first, database(t, 2)))
		s := openAt(t, coordinator, nil)
		must(t, addUploads(t, s, "a"))
		must(t, pgtest.Exec(t.Context(), coordinator, `
			CREATE TABLE twin AS SELECT * FROM huedex_shard_2.pictures LIMIT 1;
			UPDATE huedex_shard_1.pictures SET (place, key) = (SELECT place, key FROM twin)
			WHERE id = (SELECT min(id) FROM huedex_shard_1.pictures)`))
		if problems, err := s.Check(t.Context(), false); err != nil || len(problems) != 1 {
			t.Fatalf("got %v, %v, want one problem", problems, err)
		}
		must(t, mend(s))
		if problems, err := s.Check(t.Context(), false); err != nil || len(problems) != 0 {
			t.Errorf("%s: got %v, %v", name, problems, err)
		}
	}
}

func TestEachShardReturnsItsOwnTop(t *testing.T) {
	coordinator, first := database(t, 0), database(t, 1)
	must(t, Shard(t.Context(), coordinator, first, database(t, 2)))
	newGallery(t, coordinator, twins)
	must(t, pgtest.Exec(t.Context(), first,
		"DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET log_statement = ''all''', current_database()); END $$"))
	plan := store.Plan{Top: 5, Selection: store.Selection{Filter: store.Not{Filter: store.IDs{1}}}}
	newGallery(t, coordinator, 1).matchesExactly(plan, 0)
	asked := regexp.MustCompile(`CURSOR FOR\s+SELECT .* WHERE .*id <> ALL.* ORDER BY \(v0 .* LIMIT`)
	if !asked.MatchString(testServer(t, 1).Log()) {
		t.Error("the shard was not asked to filter, order and limit")
	}
}

func TestShardURLReachesTheCoordinatorWhole(t *testing.T) {
	s, err := serverAt("postgres://me@a:1,b:2/pictures?password=s3cret;+&sslmode=verify-full" +
		"&sslrootcert=/only/there/a+b%20c.pem" +
		"&channel_binding=require&target_session_attrs=read-write&options=-c%20a%3Db")
	must(t, err)
	for name, want := range map[string]string{
		"host": "a,b", "port": "1,2", "dbname": "pictures",
		"sslmode": "verify-full", "sslrootcert": "/only/there/a+b c.pem",
		"channel_binding": "require", "target_session_attrs": "read-write",
	} {
		if got := s.options[name]; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if got := s.options["options"]; !strings.HasPrefix(got, "-c a=b -c hnsw.") || s.login["password"] != "s3cret;+" {
		t.Errorf("got the options %q and the login %v", got, s.login)
	}
	_, err = serverAt("postgres://db/pictures?password=a&s3cret=b")
	refused(t, err, "only the options")
}
