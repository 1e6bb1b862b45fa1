package picture

import (
	"cmp"
	"context"
	"math"
	"runtime/debug"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/huedex/huedex/picture/internal/icc"
)

// The defaults of a [Decoder].
const (
	DefaultMaxBytes  = 2000 << 20
	DefaultMaxPixels = 500_000_000
	DefaultMemory    = 1 << 30
)

// maxSide bounds the rows that streaming decoders hold.
const maxSide = 1_000_000

// maxFrames bounds the frames or pages of a file, whose chain may be a loop.
const maxFrames = 10_000

// collectAbove is the size from which a job's memory goes back to the system as
// soon as it ends. Left to itself, the collector lets the heap double first.
const collectAbove = 192 << 20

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

// shared is what a decoder has in common with those made from it.
type shared struct {
	files, decoding share
	profiles        icc.Cache
}

func (d *Decoder) prepare() {
	d.prepared.Do(func() {
		if d.shared == nil {
			memory := max(cmp.Or(d.Memory, DefaultMemory), 12)
			// By default, files get room for a dozen photos: more than any disk keeps busy.
			d.shared = &shared{files: newShare(memory / 12), decoding: newShare(memory - memory/12)}
		}
	})
}

func (d *Decoder) maxBytes() int64 { return cmp.Or(d.MaxBytes, DefaultMaxBytes) }

func (d *Decoder) checkBytes(n int64) error {
	if n > d.maxBytes() {
		return &LimitError{Unit: "bytes", Limit: d.maxBytes()}
	}
	return nil
}

func pixelsOf(s *Source) int64 { return max(s.Pixels, int64(s.Width)*int64(s.Height)) }

// checkSource holds a header against the limits, and returns the memory that decoding it needs.
func (d *Decoder) checkSource(s *Source, side int) (memory int64, _ error) {
	if max(s.Width, s.Height) > maxSide {
		return 0, &LimitError{Unit: "pixels on a side", Limit: maxSide}
	}
	if limit := cmp.Or(d.MaxPixels, DefaultMaxPixels); pixelsOf(s) > limit {
		return 0, &LimitError{Unit: "pixels", Limit: limit}
	}
	// The result is held before and after turning, and a profile's tables grow when they are parsed.
	width, height := Fit(s.Width, s.Height, side)
	memory = s.Memory + 2*4*int64(width)*int64(height) + 10*int64(len(s.Profile))
	if d.MaxMemory > 0 && memory > d.MaxMemory {
		return 0, &LimitError{Unit: unitMemory, Limit: d.MaxMemory}
	}
	return memory, nil
}

// withTimeLimit returns a context that ends, with a [LimitError] as its cause, when so many pixels have taken too long.
func (d *Decoder) withTimeLimit(ctx context.Context, pixels int64) (context.Context, context.CancelFunc) {
	limit := cmp.Or(d.TimeLimit, time.Minute*time.Duration(1+pixels/16e6))
	seconds := int64(math.Ceil(limit.Seconds()))
	return context.WithTimeoutCause(ctx, limit, &LimitError{Unit: unitSeconds, Limit: seconds})
}
