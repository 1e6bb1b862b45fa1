package server

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

// The limits that docs/http.md states. Those of single parameters are in their tags.
const (
	maxHeaderBytes = 256 << 10
	maxBodyBytes   = 256 << 20
	maxJSONBytes   = 16 << 20
	maxBatch       = 1000
	// maxWaiting is the number of requests that may wait at one gate.
	maxWaiting = 512

	headerTimeout   = 10 * time.Second
	bodyTimeout     = 5 * time.Minute
	requestTimeout  = 10 * time.Minute
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 20 * time.Second
)

var errBusy = failure(http.StatusTooManyRequests, "the server is busy; try again in a moment")

func checkBatch(size int) error {
	if size > maxBatch {
		return failure(http.StatusRequestEntityTooLarge, "a request can have at most %d pictures", maxBatch)
	}
	return nil
}

// gate lets some callers work, and a bounded number wait. A nil gate lets all work.
type gate struct {
	working chan struct{}
	inside  atomic.Int64
}

func newGate(workers int) *gate { return &gate{working: make(chan struct{}, workers)} }

func (g *gate) run(ctx context.Context, work func() error) error {
	if g == nil {
		return work()
	}
	defer g.inside.Add(-1)
	if g.inside.Add(1) > int64(cap(g.working)+maxWaiting) {
		return errBusy
	}
	select {
	case g.working <- struct{}{}:
		defer func() { <-g.working }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// budget bounds the bodies that are in memory.
type budget struct {
	// text is for the text fields of one form, and total for all bodies at once.
	perBody, text, total int64
	held                 atomic.Int64
}

// meteredBody pays for bytes as they arrive, so a slow sender holds no more than it has sent.
type meteredBody struct {
	io.ReadCloser
	budget *budget
	taken  int64
}

func (m *meteredBody) Read(buffer []byte) (int, error) {
	n, err := m.ReadCloser.Read(buffer)
	m.taken += int64(n)
	if m.budget.held.Add(int64(n)) > m.budget.total {
		return n, errBusy
	}
	return n, err
}

func (m *meteredBody) release() { m.budget.held.Add(-m.taken) }
