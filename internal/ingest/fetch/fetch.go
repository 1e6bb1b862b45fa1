// Package fetch downloads feeds and their pictures: a few at a time from each host, with
// timeouts, retries and conditional requests. Its errors never hold a URL's credentials.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// perHost is the number of requests that run at once for one host.
	perHost = 8
	// attempts is how often a request is sent in all. A host that answers 429 gets more.
	attempts          = 4
	throttledAttempts = 10
	// silentRequests is how many requests in a row may get no reply before a host counts as down.
	silentRequests = 2 * perHost

	connectTimeout = 10 * time.Second
	totalTimeout   = 30 * time.Minute
	longestWait    = 5 * time.Minute
)

// Options change how a client behaves. The zero value suits real hosts.
type Options struct {
	Network Network
	// Stall is how long a reply may bring nothing. The default is 30 seconds.
	Stall time.Duration
	// Backoff is the wait before a second attempt, and then doubles. The default is half a second.
	Backoff time.Duration
}

// Client downloads for one import. It is safe for concurrent use.
type Client struct {
	options Options
	guard   *guard
	http    *http.Client
	hosts   sync.Map
}

// host is what the requests to one host share.
type host struct {
	slots chan struct{}
	// resume is the Unix time in nanoseconds before which the host asked not to be called.
	resume atomic.Int64
	// silent counts the requests in a row that got no reply.
	silent atomic.Int32
}

// New returns a client, which must be closed.
func New(options Options) *Client {
	options.Stall = cmp.Or(options.Stall, 30*time.Second)
	options.Backoff = cmp.Or(options.Backoff, 500*time.Millisecond)
	if options.Network.Dial == nil {
		dialer := &net.Dialer{Timeout: connectTimeout}
		options.Network = Network{LookUp: net.DefaultResolver.LookupNetIP, Dial: dialer.DialContext}
	}
	g := newGuard(options.Network)
	// A Referer would tell the next host the query of the URL that redirected to it.
	checkRedirect := func(request *http.Request, before []*http.Request) error {
		request.Header.Del("Referer")
		if len(before) >= 10 {
			return final{errors.New("it redirects more than 10 times")}
		}
		return nil
	}
	return &Client{options: options, guard: g, http: &http.Client{Transport: g, CheckRedirect: checkRedirect}}
}

// Close ends the client's connections.
func (c *Client) Close() { c.guard.close() }

// Validators are what a host gave to tell later whether a file has changed.
type Validators struct {
	ETag     string `json:"etag,omitempty"`
	Modified string `json:"modified,omitempty"`
}

// Request asks for one file.
type Request struct {
	URL string
	// Feed is set for a document that names other URLs. The client then reaches no address
	// that is more private than the one that the document came from.
	Feed bool
	// Known makes the request conditional.
	Known    Validators
	MaxBytes int64
}

// Reply is a file that came whole, or the word that it has not changed.
type Reply struct {
	Validators
	NotModified bool
	// URL is where the file was found, after any redirects.
	URL  *url.URL
	Body *Body
}

// final marks a failure that another attempt would only repeat.
type final struct{ error }

// statusError is a reply that may be better after a wait.
type statusError struct {
	code int
	wait time.Duration
}

func (e statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.code, http.StatusText(e.code))
}

// Get downloads a file. The caller closes the reply's body, if it has one.
func (c *Client) Get(ctx context.Context, request Request) (Reply, error) {
	target, err := url.Parse(request.URL)
	if err != nil || target.Hostname() == "" || !IsURL(request.URL) {
		return Reply{}, errors.New("it is not a valid http or https URL")
	}
	shared, _ := c.hosts.LoadOrStore(target.Host, &host{slots: make(chan struct{}, perHost)})
	h := shared.(*host)
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
	if h.silent.Load() >= silentRequests {
		return Reply{}, fmt.Errorf("not tried, since %s has stopped answering", target.Host)
	}
	if request.Feed {
		ctx = context.WithValue(ctx, readsFeed{}, true)
	}
	return c.retry(ctx, h, request)
}

func (c *Client) retry(ctx context.Context, h *host, request Request) (Reply, error) {
	backoff := time.Duration(0)
	for attempt := 1; ; attempt++ {
		if err := h.wait(ctx, backoff); err != nil {
			return Reply{}, err
		}
		reply, answered, err := c.send(ctx, request)
		if answered {
			h.silent.Store(0)
		}
		if _, isFinal := errors.AsType[final](err); err == nil || isFinal || errors.Is(err, errForbidden) {
			return reply, err
		}
		limit := attempts
		backoff = max(c.options.Backoff, min(2*backoff, 32*c.options.Backoff))
		status, _ := errors.AsType[statusError](err)
		if status.code == http.StatusTooManyRequests || status.wait > 0 {
			limit = throttledAttempts
			h.pause(cmp.Or(status.wait, backoff))
			backoff = min(backoff, cmp.Or(status.wait, backoff))
		}
		if attempt >= limit {
			if !answered || limit == throttledAttempts {
				h.silent.Add(1)
			}
			return Reply{}, fmt.Errorf("%w, in %d attempts", err, attempt)
		}
	}
}

// pause holds back all requests to the host.
func (h *host) pause(wait time.Duration) {
	until := time.Now().Add(wait).UnixNano()
	for old := h.resume.Load(); old < until && !h.resume.CompareAndSwap(old, until); {
		old = h.resume.Load()
	}
}

// wait returns after the backoff, and after any pause that the host has asked for.
func (h *host) wait(ctx context.Context, backoff time.Duration) error {
	for {
		wait := max(backoff, time.Until(time.Unix(0, h.resume.Load())))
		if wait <= 0 {
			return ctx.Err()
		}
		if wait > longestWait {
			return fmt.Errorf("the server asks to wait %s; import again later", wait.Round(time.Minute))
		}
		select {
		case <-time.After(wait):
			backoff = 0
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// send makes one attempt. It also reports whether the host replied at all.
func (c *Client) send(ctx context.Context, request Request) (_ Reply, answered bool, _ error) {
	ctx, stop := context.WithTimeoutCause(ctx, totalTimeout, final{fmt.Errorf("it took over %s", totalTimeout)})
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.options.Stall, func() {
		cancel(fmt.Errorf("the server sent nothing for %s", c.options.Stall))
	})
	defer watchdog.Stop()

	response, err := c.do(ctx, request) //nolint:bodyclose // It is closed below.
	if err != nil {
		return Reply{}, false, cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	content := readerFunc(func(p []byte) (int, error) {
		watchdog.Reset(c.options.Stall)
		return response.Body.Read(p)
	})
	reply, err := receive(request, response, content)
	if err != nil {
		return Reply{}, true, cmp.Or(context.Cause(ctx), err)
	}
	return reply, true, nil
}

func (c *Client) do(ctx context.Context, request Request) (*http.Response, error) {
	sent, err := http.NewRequestWithContext(ctx, http.MethodGet, request.URL, nil)
	if err != nil {
		return nil, final{errors.New("it is not a valid URL")}
	}
	sent.Header.Set("User-Agent", "huedex")
	if request.Known.ETag != "" {
		sent.Header.Set("If-None-Match", request.Known.ETag)
	} else if request.Known.Modified != "" {
		sent.Header.Set("If-Modified-Since", request.Known.Modified)
	}
	response, err := c.http.Do(sent)
	// The outer error repeats the URL, with its query.
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		err = final{fmt.Errorf("there is no host %s", lookup.Name)}
	}
	return response, err
}

func receive(request Request, response *http.Response, content io.Reader) (Reply, error) {
	tooLarge := final{fmt.Errorf("it is larger than the limit of %s", humanize.IBytes(uint64(request.MaxBytes)))}
	code := response.StatusCode
	if code != http.StatusOK {
		// Reading a short error page to its end keeps the connection.
		_, _ = io.CopyN(io.Discard, content, 64<<10)
	}
	switch {
	case code == http.StatusNotModified && request.Known != Validators{}:
		return Reply{Validators: request.Known, NotModified: true}, nil
	case code == http.StatusTooManyRequests, code == http.StatusRequestTimeout, code >= 500:
		return Reply{}, statusError{code, retryAfter(response.Header.Get("Retry-After"))}
	case code != http.StatusOK:
		return Reply{}, final{statusError{code: code}}
	case response.ContentLength > request.MaxBytes:
		return Reply{}, tooLarge
	}
	body, err := spool(io.LimitReader(content, request.MaxBytes+1))
	// Without a length or chunks, only the end of the connection ends the body.
	unframed := response.ProtoMajor == 1 && response.ContentLength < 0 && response.TransferEncoding == nil
	switch {
	case err != nil:
		err = fmt.Errorf("the download broke off: %w", err)
	case body.size > request.MaxBytes:
		err = tooLarge
	case unframed && body.isCutJPEG():
		err = errors.New("the download broke off")
	}
	if err != nil {
		body.Close()
		return Reply{}, err
	}
	validators := Validators{ETag: response.Header.Get("ETag"), Modified: response.Header.Get("Last-Modified")}
	return Reply{Validators: validators, URL: response.Request.URL, Body: body}, nil
}

// retryAfter reads a number of seconds or a date. It returns 0 for anything else.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
