package server_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

func TestWatchingShowsInProgress(t *testing.T) {
	s := newSite(t)
	s.write("new.png", bands("orange"))
	must(t, os.Chtimes(s.path("new.png"), time.Time{}, time.Now().Add(-time.Hour))) // or it would have to settle
	before := decoded[api.Progress](s.get("/v1/progress"))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var after api.Progress
	must(t, s.Watch(ctx, huedex.SyncOptions{}, func(pass huedex.Pass) {
		if pass.Added > 0 {
			after = decoded[api.Progress](s.get("/v1/progress"))
			stop()
		} else {
			_ = os.Rename(s.path("new.png"), s.path("shown/new.png"))
		}
	}))
	if after.Pictures != 5 || after.Skipped != 1 || after.Indexing || after.Changes == before.Changes {
		t.Errorf("progress went from %+v to %+v", before, after)
	}
	same(t, decoded[api.Progress](s.get("/v1/progress")).Changes, after.Changes)
	s.get("/v1/skipped").expect(200, "broken.jpg")
}

func TestMissingPicturesAreListed(t *testing.T) {
	s := newSite(t)
	s.write("shown/gone.png", bands("orange"))
	sync := func() {
		_, err := s.ix.Sync(t.Context(), huedex.SyncOptions{})
		must(t, err)
	}
	sync()
	must(t, os.Remove(s.path("shown/gone.png")))
	sync()
	s.get("/v1/missing").expect(200, "gone.png", `"missing":true`)
}

func TestMetricsHaveBoundedLabels(t *testing.T) {
	s := newSite(t)
	for _, path := range []string{"/v1/keys/a", "/v1/keys/b", "/a", "/b"} {
		s.get(path).expect(404)
	}
	s.as(readToken).get("/metrics").expect(200, "huedex_pictures 4", "go_goroutines",
		`huedex_requests_total{route="GET /v1/keys/{key}",status="404"} 2`,
		`huedex_request_duration_seconds_count{route="other"} 2`)
}

type closeNotifier struct {
	net.Listener
	closed chan struct{}
}

func (n closeNotifier) Close() error {
	close(n.closed)
	return n.Listener.Close()
}

func TestShutdownLetsAnUploadFinish(t *testing.T) {
	s := newSite(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopped := make(chan error)
	closed := make(chan struct{})
	go func() { stopped <- s.Serve(ctx, closeNotifier{listener, closed}) }()

	body, sender := io.Pipe()
	request, err := http.NewRequest(http.MethodPut, "http://"+listener.Addr().String()+"/v1/keys/late", body)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+writeToken)
	// The client then reads no body until the handler has asked for it.
	request.Header.Set("Expect", "100-continue")
	go func() {
		picture := bands("red")
		_, _ = sender.Write(picture[:10])
		_, _ = sender.Write(picture[10:20])
		stop()
		// The port closes when the shutdown has begun.
		<-closed
		_, _ = sender.Write(picture[20:])
		_ = sender.Close()
	}()
	response, err := (&http.Transport{ExpectContinueTimeout: time.Minute}).RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	same(t, response.StatusCode, 201)
	must(t, <-stopped)
}

// leaver is a client that goes away once its reply has begun.
type leaver struct {
	*httptest.ResponseRecorder
	leave    func()
	statuses []int
}

func (l *leaver) WriteHeader(status int) { l.statuses = append(l.statuses, status) }

func (l *leaver) Write([]byte) (int, error) {
	l.leave()
	return 0, io.ErrClosedPipe
}

func TestAClientThatLeavesIsSentOneStatus(t *testing.T) {
	s := newSite(t, open)
	ctx, leave := context.WithCancel(t.Context())
	reply := &leaver{ResponseRecorder: httptest.NewRecorder(), leave: leave}
	s.ServeHTTP(reply, httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/v1/search?q=red", nil))
	if !slices.Equal(reply.statuses, []int{http.StatusOK}) {
		t.Errorf("got %v", reply.statuses)
	}
}
