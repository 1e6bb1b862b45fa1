package server

import (
	"context"
	"slices"
	"sync"

	"github.com/huedex/huedex"
)

// commitsInFlight lets one group decode while another waits for the disk.
const commitsInFlight = 2

// uploader gathers the uploads that arrive during a commit into the next one, so that they share its fsync.
type uploader struct {
	store  func(uploads ...huedex.Upload) ([]huedex.Added, error)
	cancel context.CancelFunc
	busy   sync.WaitGroup

	mu      sync.Mutex
	waiting []*uploadJob
	workers int
	closed  bool
}

// uploadJob is one request's uploads.
type uploadJob struct {
	uploads []huedex.Upload
	results []huedex.Added
	done    chan error
}

func newUploader(ix *huedex.Index) *uploader {
	// A group belongs to no one request, so a caller who hangs up cancels nothing.
	ctx, cancel := context.WithCancel(context.Background())
	return &uploader{cancel: cancel, store: func(uploads ...huedex.Upload) ([]huedex.Added, error) { return ix.Add(ctx, uploads...) }}
}

func (u *uploader) close() {
	u.mu.Lock()
	u.closed = true
	u.mu.Unlock()
	u.cancel()
	u.busy.Wait()
}

// add returns once the uploads are durable.
func (u *uploader) add(uploads []huedex.Upload) ([]huedex.Added, error) {
	job := &uploadJob{uploads: uploads, done: make(chan error, 1)}
	if !u.enqueue(job) {
		return nil, errBusy
	}
	err := <-job.done
	return job.results, err
}

func (u *uploader) enqueue(job *uploadJob) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.closed || len(u.waiting) >= maxWaiting {
		return false
	}
	if u.waiting = append(u.waiting, job); u.workers < commitsInFlight {
		u.workers++
		u.busy.Go(u.work)
	}
	return true
}

func (u *uploader) work() {
	for group := u.nextGroup(); len(group) > 0; group = u.nextGroup() {
		var uploads []huedex.Upload
		for _, job := range group {
			uploads = append(uploads, job.uploads...)
		}
		results, err := u.store(uploads...)
		for _, job := range group {
			if err == nil {
				job.results, results = results[:len(job.uploads)], results[len(job.uploads):]
			}
			job.done <- err
		}
	}
}

// nextGroup takes jobs up to the first that repeats a key. With none left, its worker ends.
func (u *uploader) nextGroup() (group []*uploadJob) {
	u.mu.Lock()
	defer u.mu.Unlock()
	keys := map[string]bool{}
	for _, job := range u.waiting {
		if len(keys) >= maxBatch || slices.ContainsFunc(job.uploads, func(upload huedex.Upload) bool { return keys[upload.Key] }) {
			break
		}
		for _, upload := range job.uploads {
			keys[upload.Key] = true
		}
		group = append(group, job)
	}
	if u.waiting = slices.Delete(u.waiting, 0, len(group)); len(group) == 0 {
		u.workers--
	}
	return group
}
