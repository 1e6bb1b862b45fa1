package heif

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/huedex/huedex/picture"
)

const (
	// childMemory is what a child holds before it decodes.
	childMemory = 56 << 20
	// idleLimit is how long an unused child stays.
	idleLimit = time.Minute
)

var errClosed = errors.New("the HEIC and AVIF codec is closed")

// pool keeps at most one child to a processor.
type pool struct {
	slots   *semaphore.Weighted
	open    context.Context
	shut    context.CancelFunc
	running sync.WaitGroup

	mutex sync.Mutex
	idle  []*child
}

func newPool() *pool {
	p := &pool{slots: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))}
	p.open, p.shut = context.WithCancel(context.Background())
	return p
}

func (p *pool) close() {
	p.mutex.Lock()
	p.shut()
	p.mutex.Unlock()
	p.running.Wait()
}

// run lends a child to job, and kills it when ctx ends. A child that refused a file is kept.
func (p *pool) run(ctx context.Context, job func(*child) error) error {
	if err := p.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.slots.Release(1)
	worker, err := p.take()
	if err != nil {
		return err
	}
	stopWatching := context.AfterFunc(ctx, worker.kill)
	err = job(worker)
	if stopWatching() && (err == nil || picture.IsFault(err)) {
		p.keep(worker)
		return err
	}
	worker.kill()
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// take returns the child that was used last, or starts one.
func (p *pool) take() (*child, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.open.Err() != nil {
		return nil, errClosed
	}
	for i, worker := range slices.Backward(p.idle) {
		p.idle = p.idle[:i]
		if worker.retire.Stop() && worker.alive.Err() == nil {
			return worker, nil
		}
	}
	return startChild(p.open, &p.running)
}

func (p *pool) keep(worker *child) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	worker.retire = time.AfterFunc(idleLimit, worker.kill)
	p.idle = append(p.idle, worker)
}
