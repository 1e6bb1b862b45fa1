package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a network in memory. No socket is opened: every address leads to the one handler.
type pipes struct {
	incoming chan net.Conn
	closed   chan struct{}
	mu       sync.Mutex
	dialed   []string
}

var addresses = map[string]string{
	"shop.test": "203.0.113.7", "cdn.test": "203.0.113.8", "nas.test": "192.168.1.5", "here.test": "127.0.0.1",
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case connection := <-p.incoming:
		return connection, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}
func (p *pipes) Close() error   { close(p.closed); return nil }
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (p *pipes) dial(_ context.Context, _, address string) (net.Conn, error) {
	p.mu.Lock()
	p.dialed = append(p.dialed, address)
	p.mu.Unlock()
	if strings.HasSuffix(address, ":1") {
		return nil, errors.New("connection refused")
	}
	near, far := net.Pipe()
	p.incoming <- far
	return near, nil
}

func lookUp(_ context.Context, _, host string) ([]netip.Addr, error) {
	if known, found := addresses[host]; found {
		host = known
	}
	address, err := netip.ParseAddr(host)
	if err != nil {
		return nil, &net.DNSError{Name: host, IsNotFound: true}
	}
	return []netip.Addr{address}, nil
}

// withClient runs a test on a fake clock, so that it waits for no timeout.
func withClient(t *testing.T, handler http.HandlerFunc, test func(*testing.T, *Client, *pipes)) {
	synctest.Test(t, func(t *testing.T) {
		network := &pipes{incoming: make(chan net.Conn), closed: make(chan struct{})}
		server := &http.Server{Handler: handler}
		go func() { _ = server.Serve(network) }()
		defer server.Close()
		client := New(Options{Network: Network{LookUp: lookUp, Dial: network.dial}})
		client.guard.proxied.Proxy = nil
		defer client.Close()
		test(t, client, network)
	})
}

func get(t *testing.T, client *Client, request Request) (string, error) {
	request.MaxBytes = 8 << 20
	reply, err := client.Get(t.Context(), request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	data, err := reply.Body.Bytes()
	return string(data), err
}

func redirecting(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
	}
	_, _ = fmt.Fprint(w, r.Referer())
}

func TestAFeedReachesNothingMorePrivateThanItself(t *testing.T) {
	targets := []struct {
		host string
		zone zone
	}{
		{"cdn.test", public}, {"[2001:db8::1]", public},
		{"nas.test", private}, {"10.0.0.1", private}, {"100.64.0.1", private}, {"[fd00::1]", private},
		{"[64:ff9b::a00:1]", private}, {"[2002:c0a8:105::]", private},
		{"here.test", loopback}, {"[::1]", loopback}, {"[::ffff:127.0.0.1]", loopback}, {"0.0.0.0", loopback},
		{"169.254.7.7", special}, {"[fe80::1]", special},
	}
	for feed, limit := range map[string]zone{
		"":                                       special,
		"http://here.test/":                      loopback,
		"http://nas.test/":                       private,
		"http://shop.test/":                      public,
		"http://here.test/?to=http://shop.test/": public,
	} {
		withClient(t, redirecting, func(t *testing.T, client *Client, network *pipes) {
			if _, err := get(t, client, Request{URL: feed, Feed: true}); feed != "" && err != nil {
				t.Fatal(err)
			}
			for _, target := range targets {
				for _, link := range []string{"http://" + target.host, "http://cdn.test/?to=http://" + target.host} {
					referer, err := get(t, client, Request{URL: link})
					if errors.Is(err, errForbidden) != (target.zone > limit) || referer != "" {
						t.Errorf("from %q, %s gave %q, %v", feed, link, referer, err)
					}
				}
			}
			for _, dialed := range network.dialed[1:] {
				if zoneOf(netip.MustParseAddrPort(dialed).Addr()) > limit {
					t.Errorf("from %q, %s was dialed", feed, dialed)
				}
			}
		})
	}
	withClient(t, redirecting, func(t *testing.T, client *Client, _ *pipes) {
		_, err := get(t, client, Request{URL: "http://shop.test/?to=http://nas.test/", Feed: true})
		if !errors.Is(err, errForbidden) {
			t.Errorf("a public feed's redirect gave %v", err)
		}
	})
}

func TestPassingFaultsAreTriedAgain(t *testing.T) {
	const whole = "\xff\xd8 head \xff\xda scan \xff\xd9"
	raw := func(reply string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = connection.Write([]byte(reply))
			_ = connection.Close()
		}
	}
	for name, fault := range map[string]struct {
		handler http.HandlerFunc
		wait    time.Duration
	}{
		"503":          {raw("HTTP/1.1 503 X\r\nContent-Length: 0\r\n\r\n"), time.Second / 2},
		"429":          {raw("HTTP/1.1 429 X\r\nRetry-After: 40\r\nContent-Length: 0\r\n\r\n"), 40 * time.Second},
		"429 and date": {raw("HTTP/1.1 429 X\r\nRetry-After: Sat, 01 Jan 2000 00:02:00 GMT\r\n\r\n"), 2 * time.Minute},
		"hang-up":      {raw(""), time.Second / 2},
		"cut":          {raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nabc"), time.Second / 2},
		"cut unframed": {raw("HTTP/1.0 200 OK\r\n\r\n" + whole[:12]), time.Second / 2},
		"stall":        {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, 30500 * time.Millisecond},
		"stall in the body": {func(w http.ResponseWriter, r *http.Request) {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}, 30500 * time.Millisecond},
	} {
		var calls atomic.Int32
		handler := func(w http.ResponseWriter, r *http.Request) {
			if calls.Add(1) == 1 {
				fault.handler(w, r)
				return
			}
			raw("HTTP/1.0 200 OK\r\n\r\n"+whole)(w, r)
		}
		withClient(t, handler, func(t *testing.T, client *Client, _ *pipes) {
			start := time.Now()
			got, err := get(t, client, Request{URL: "http://cdn.test/a.jpg"})
			if got != whole || err != nil || time.Since(start) != fault.wait {
				t.Errorf("%s: got %q, %v after %s", name, got, err, time.Since(start))
			}
		})
	}
}

func TestAHostGetsAFewRequestsAtOnce(t *testing.T) {
	slow := func(http.ResponseWriter, *http.Request) { <-time.After(time.Second) }
	withClient(t, slow, func(t *testing.T, client *Client, _ *pipes) {
		start := time.Now()
		var all sync.WaitGroup
		for i := range 6 * perHost {
			all.Go(func() {
				if _, err := get(t, client, Request{URL: []string{"http://cdn.test", "http://shop.test"}[i%2]}); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		if took := time.Since(start); took != 3*time.Second {
			t.Errorf("took %s", took)
		}
	})
}

func TestADeadHostIsGivenUp(t *testing.T) {
	withClient(t, nil, func(t *testing.T, client *Client, network *pipes) {
		for range 100 {
			_, err := get(t, client, Request{URL: "http://me:hunter2@cdn.test:1/a.jpg?x=hunter2"})
			if err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Fatalf("got %v", err)
			}
		}
		if len(network.dialed) != attempts*silentRequests {
			t.Errorf("dialed %d times", len(network.dialed))
		}
	})
}

func TestLargeDownloadsUseAFileAndHaveALimit(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	handler := func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write(make([]byte, len(r.URL.Path)<<20)) }
	withClient(t, handler, func(t *testing.T, client *Client, _ *pipes) {
		if got, err := get(t, client, Request{URL: "http://cdn.test/five"}); len(got) != 5<<20 {
			t.Errorf("got %d bytes, %v", len(got), err)
		}
		if _, err := get(t, client, Request{URL: "http://cdn.test/too-large"}); !strings.Contains(fmt.Sprint(err),
			"8.0 MiB") {
			t.Errorf("got %v", err)
		}
	})
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%s was left", left[0].Name())
	}
}

func TestWithoutCredentials(t *testing.T) {
	for link, want := range map[string]string{
		"https://cdn.test/a@2x.jpg?v=3&author=b":                         "https://cdn.test/a@2x.jpg?v=3&author=b",
		"https://cdn.test:8080/a@2x.jpg":                                 "https://cdn.test:8080/a@2x.jpg",
		"https://cdn.test/50% a@2x.jpg":                                  "https://cdn.test/50% a@2x.jpg",
		"https://me:p@ss@cdn.test/a.jpg":                                 "https://cdn.test/a.jpg",
		"https://me:p/s?s@cdn.test/a.jpg":                                "https://cdn.test/a.jpg",
		"https://cdn.test/a?X-Amz-Signature=1&X-Amz-Credential=2&w=3":    "https://cdn.test/a?w=3",
		"https://cdn.test/a?consumer_key=1&access_token=2&sig=3&apiKey=": "https://cdn.test/a",
	} {
		if got := WithoutCredentials(link); got != want {
			t.Errorf("%s gave %s", link, got)
		}
	}
}

func FuzzWithoutCredentials(f *testing.F) {
	f.Add("cdn.test/a.jpg?v=1")
	f.Fuzz(func(t *testing.T, rest string) {
		if got := WithoutCredentials("https://me:hunter2@" + rest); strings.Count(got,
			"hunter2") > strings.Count(rest, "hunter2") {
			t.Errorf("got %s", got)
		}
	})
}
