package picture

import (
	"cmp"
	"context"
	"math"
	"runtime/debug"
	"time"

	"golang.org/x/sync/semaphore"
)

// The defaults of a [Decoder].
const (
	DefaultMaxBytes  = 2000 << 20
	DefaultMaxPixels = 500_000_000
	DefaultMemory    = 1 << 30
)

// maxSide bounds the rows that streaming decoders hold.
const maxSide = 1_000_000

// collectAbove is the size from which a job's memory goes back to the system as
// soon as it ends. Left to itself, the collector lets the heap double first.
const collectAbove = 128 << 20

// share is a part of the memory budget. Files and decoding have one each, and
// are taken in that order only, so whoever holds a file can always finish.
type share struct {
	size int64
	free *semaphore.Weighted
}

func newShare(size int64) share { return share{size, semaphore.NewWeighted(size)} }

// take waits for n bytes. A job that needs more than the share runs alone.
func (s share) take(ctx context.Context, n int64) error {
	return s.free.Acquire(ctx, min(n, s.size))
}

func (s share) give(n int64) {
	if n > collectAbove {
		debug.FreeOSMemory()
	}
	s.free.Release(min(n, s.size))
}

func (d *Decoder) prepare() {
	d.prepared.Do(func() {
		memory := max(cmp.Or(d.Memory, DefaultMemory), 12)
		// By default, files get room for a dozen photos: more than any disk keeps busy.
		d.files, d.decoding = newShare(memory/12), newShare(memory-memory/12)
	})
}

func (d *Decoder) maxBytes() int64 { return cmp.Or(d.MaxBytes, DefaultMaxBytes) }

func (d *Decoder) checkBytes(n int64) error {
	if n > d.maxBytes() {
		return &LimitError{Unit: "bytes", Limit: d.maxBytes()}
	}
	return nil
}

func (d *Decoder) checkPixels(s *Source) error {
	if max(s.Width, s.Height) > maxSide {
		return &LimitError{Unit: "pixels on a side", Limit: maxSide}
	}
	if limit := cmp.Or(d.MaxPixels, DefaultMaxPixels); max(s.Pixels, int64(s.Width)*int64(s.Height)) > limit {
		return &LimitError{Unit: "pixels", Limit: limit}
	}
	return nil
}

// inTime decodes a source, and interrupts it at the time limit.
func (d *Decoder) inTime(ctx context.Context, s *Source) (*Picture, error) {
	pixels := max(s.Pixels, int64(s.Width)*int64(s.Height))
	limit := cmp.Or(d.TimeLimit, time.Minute*time.Duration(1+pixels/16e6))
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	p, err := s.Decode(timed)
	if err != nil && ctx.Err() == nil && timed.Err() != nil {
		return nil, &LimitError{Unit: unitSeconds, Limit: int64(math.Ceil(limit.Seconds()))}
	}
	return p, err
}
