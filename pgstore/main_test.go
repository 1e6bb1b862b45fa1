package pgstore

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
	"github.com/huedex/huedex/internal/testing/pgtest"
)

// servers are a coordinator and two shards, each started when a test first needs it.
var servers [3]struct {
	sync.Once
	*pgtest.Server
	err error
}

func TestMain(m *testing.M) {
	status := m.Run()
	for i := range servers {
		if s := servers[i].Server; s != nil {
			if err := s.Close(); err != nil {
				fmt.Println(err)
			}
		}
	}
	os.Exit(status)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// refused requires an error that has some words, and not the password.
func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v, want an error with %q and no password", err, words)
	}
}

func testServer(t *testing.T, n int) *pgtest.Server {
	t.Helper()
	pgtest.Require(t)
	s := &servers[n]
	s.Do(func() { s.Server, s.err = pgtest.New("fsync = off", "autovacuum = off", "scram_iterations = 16") })
	must(t, s.err)
	return s.Server
}

func database(t *testing.T, server int) string {
	t.Helper()
	url, err := testServer(t, server).NewDatabase(t.Context())
	must(t, err)
	return url
}

func oneNode(t *testing.T) string { return database(t, 0) }

func twoShards(t *testing.T) string {
	url := database(t, 0)
	must(t, Shard(t.Context(), url, database(t, 1), database(t, 2)))
	return url
}

func inBothLayouts(t *testing.T, test func(t *testing.T, url string)) {
	t.Run("one node", func(t *testing.T) { test(t, oneNode(t)) })
	t.Run("two shards", func(t *testing.T) { test(t, twoShards(t)) })
}

func openAt(t *testing.T, url string, resolve store.Resolver) *pgStore {
	t.Helper()
	s, err := Config{}.open(t.Context(), url, store.Options{Create: true, Resolve: resolve})
	must(t, err)
	// A busy machine may take long to restart a server.
	s.Patience = 2 * time.Minute
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestContract(t *testing.T) { storetest.Run(t, Open, oneNode) }
