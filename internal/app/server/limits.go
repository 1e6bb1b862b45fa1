package server

import (
	"context"
	"io"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"
)

// The limits that docs/http.md states. Those of single parameters are in their tags.
const (
	maxHeaderBytes     = 256 << 10
	maxBodyBytes       = 256 << 20
	maxPublicBodyBytes = 32 << 20
	maxJSONBytes       = 16 << 20
	// heldBodies is how many bodies of the largest size are in memory at once, for each kind of access.
	heldBodies = 3
	maxBatch   = 1000
	// maxWaiting is the number of requests that may wait for their turn to decode.
	maxWaiting = 512

	headerTimeout   = 10 * time.Second
	bodyTimeout     = 5 * time.Minute
	requestTimeout  = 10 * time.Minute
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 20 * time.Second
)

var errBusy = failure(http.StatusTooManyRequests, "the server has too many pictures in hand; try again in a moment")

func checkBatch(size int) error {
	if size > maxBatch {
		return failure(http.StatusRequestEntityTooLarge, "a request can have at most %d pictures", maxBatch)
	}
	return nil
}

// gate lets some callers work, and a bounded number wait.
type gate struct {
	working chan struct{}
	inside  atomic.Int64
}

func newGate(workers int) *gate { return &gate{working: make(chan struct{}, workers)} }

// cores is at least two, so that one slow picture does not hold up all others.
func cores() int { return max(2, runtime.GOMAXPROCS(0)) }

func (g *gate) run(ctx context.Context, work func() error) error {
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

// budget bounds the bodies that are in memory. Each kind of access has its own,
// so that the public cannot crowd out a shop's uploads.
type budget struct {
	perBody int64
	held    atomic.Int64
}

func newBudgets() map[access]*budget {
	return map[access]*budget{
		public: {perBody: maxPublicBodyBytes}, read: {perBody: maxBodyBytes}, write: {perBody: maxBodyBytes},
	}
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
	if m.budget.held.Add(int64(n)) > heldBodies*m.budget.perBody {
		return n, errBusy
	}
	return n, err
}

func (m *meteredBody) release() { m.budget.held.Add(-m.taken) }
