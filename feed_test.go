package huedex_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
)

// shop serves a feed and its pictures, and counts the pictures that it sends.
type shop struct {
	*httptest.Server
	mu    sync.Mutex
	files map[string][]byte
	sent  int
}

func newShop(t *testing.T) *shop {
	s := &shop{files: map[string][]byte{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		data, found := s.files[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		etag := fmt.Sprintf(`"%x"`, data[max(0, len(data)-24):])
		if r.URL.Path != "/feed" && r.Header.Get("If-None-Match") != etag {
			s.sent++
		}
		w.Header().Set("ETag", etag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}))
	t.Cleanup(s.Close)
	return s
}

// stock sets the feed, in which @ stands for the shop's address, and gives it numbered pictures.
func (s *shop) stock(feed string, pictures map[string]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	address := strings.Replace(s.URL, "://", "://me:hunter2@", 1)
	s.files = map[string][]byte{"/feed": []byte(strings.ReplaceAll(feed, "@", address))}
	for name, number := range pictures {
		s.files["/"+name] = numbered(number)
	}
	s.sent = 0
}

func importFeed(ctx context.Context, ix *huedex.Index, at string, options huedex.ImportOptions) (string, error) {
	feed, err := huedex.ReadFeed(ctx, at, huedex.FeedOptions{})
	if err != nil {
		return "", err
	}
	r, err := ix.ImportFeed(ctx, feed, options)
	summary := fmt.Sprintf("%d added, %d updated, %d unchanged, %d pruned", r.Added, r.Updated, r.Unchanged, r.Pruned)
	for _, skipped := range r.Skipped {
		summary += fmt.Sprintf("; %s: %s", filepath.Base(skipped.Path), skipped.Reason)
	}
	return summary, err
}

func TestAnIndexFollowsItsFeed(t *testing.T) {
	l, s := newSmallLibrary(t), newShop(t)
	follow := func(want string, wantSent int) {
		t.Helper()
		got, err := importFeed(t.Context(), l.Index, s.URL+"/feed?token=hunter2", huedex.ImportOptions{Prune: true})
		must(t, err)
		same(t, want, got)
		same(t, wantSent, s.sent)
	}
	_, err := l.Add(t.Context(), huedex.Upload{Key: "mine", Picture: huedex.Bytes(numbered(9))})
	must(t, err)

	const first = "id,file,price,sale\nA,@/a?sig=hunter2,5,yes\nA,@/b,,\nC,@/c,7,\nD,@/d,8,\n"
	pictures := map[string]int{"a": 1, "b": 2, "c": 3, "d": 4}
	s.stock(first, pictures)
	follow("4 added, 0 updated, 0 unchanged, 0 pruned", 4)
	s.stock(strings.Replace(first, "sig=hunter2", "sig=renewed", 1), pictures)
	follow("0 added, 0 updated, 4 unchanged, 0 pruned", 0)
	must(t, l.Tag(t.Context(), huedex.TagChange{Picture: huedex.Key("A"), Set: huedex.Tags{"pick": {huedex.Text("1")}}}))
	before, err := l.Get(t.Context(), huedex.Key("C"))
	must(t, err)

	s.stock("id,file,price\nA,@/a,6\nA,@/b,\nC,@/c?sig=hunter2,1\n", map[string]int{"a": 5, "b": 2})
	follow("0 added, 2 updated, 0 unchanged, 1 pruned; c: the server answered 404 Not Found (line 4)", 1)
	records, err := l.List(t.Context(), huedex.Filter{}, "", 0)
	must(t, err)
	byKey := map[string]huedex.Record{}
	for _, record := range records {
		byKey[record.Key] = record
	}
	same(t, 4, len(records))
	same(t, before, byKey["C"])
	same(t, s.URL+"/a", byKey["A"].SourceURL)
	same(t, huedex.Tags{"id": {huedex.Text("A")}, "price": {huedex.Number(6)}, "pick": {huedex.Text("1")}},
		byKey["A"].Tags)
	if strings.Contains(fmt.Sprint(records), "hunter2") {
		t.Errorf("a password is in %v", records)
	}
}

func TestPruningRefusesAFeedThatIsEmptyOrCutShort(t *testing.T) {
	l, s := newSmallLibrary(t), newShop(t)
	whole := "key,file,price\n"
	for i := range 50 {
		whole += fmt.Sprintf("%02d,@/a,10\n", i)
	}
	prune := func(feed string, force bool) (string, error) {
		s.stock(feed, map[string]int{"a": 1})
		return importFeed(t.Context(), l.Index, s.URL+"/feed", huedex.ImportOptions{Prune: true, Force: force})
	}
	_, err := prune(whole, false)
	must(t, err)
	for _, size := range []int{0, 15, 115, len(whole) - 12, len(whole) - 15} {
		if got, err := prune(whole[:size], false); err == nil {
			t.Errorf("%d bytes gave %s", size, got)
		}
	}
	got, err := prune(whole[:115], true)
	must(t, err)
	same(t, "0 added, 0 updated, 10 unchanged, 40 pruned", got)
}

func TestOnlyALocalFeedReachesLocalFiles(t *testing.T) {
	l, s := newSmallLibrary(t), newShop(t)
	scan := l.path("scan.png")
	must(t, os.WriteFile(scan, encode(bands(1500, 100, colornames.Red)), 0o600))
	table := "key,file\nA," + scan + "\nB,file://" + scan + "\n"
	s.stock(table, nil)
	got, err := importFeed(t.Context(), l.Index, s.URL+"/feed", huedex.ImportOptions{})
	if err != nil || !strings.HasPrefix(got, "0 added") || !strings.Contains(got, "may not name local files") {
		t.Errorf("got %s, %v", got, err)
	}

	must(t, os.WriteFile(l.path("feed.csv"), []byte(table), 0o600))
	_, err = importFeed(t.Context(), l.Index, l.path("feed.csv"), huedex.ImportOptions{})
	must(t, err)
	// A large view comes from the scan, but only while that is the picture that was imported.
	for _, want := range []int{960, 384} {
		large, err := l.Load(t.Context(), huedex.Key("A"), 960)
		must(t, err)
		same(t, want, large.Image().Bounds().Dx())
		must(t, os.WriteFile(scan, encode(bands(1500, 100, colornames.Blue)), 0o600))
	}
}

func TestAnImportThatIsCutOffLosesNothing(t *testing.T) {
	l, s := newSmallLibrary(t), newShop(t)
	s.stock("key,file\nA,@/a\nB,@/b\n", map[string]int{"a": 1, "b": 2})
	_, err := importFeed(t.Context(), l.Index, s.URL+"/feed", huedex.ImportOptions{})
	must(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	stalling := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	defer stalling.Close()
	s.stock("key,file\nA,"+stalling.URL+"\n", nil)
	if got, err := importFeed(ctx, l.Index, s.URL+"/feed", huedex.ImportOptions{Prune: true}); err == nil {
		t.Errorf("got %s", got)
	}
	status, err := l.Status(t.Context())
	must(t, err)
	same(t, 2, status.Pictures)
}
