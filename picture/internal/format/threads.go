package format

import (
	"context"
	"runtime"
)

type oneThreadKey struct{}

// WithOneThread asks the codec that opens a picture to decode it on one thread.
func WithOneThread(ctx context.Context) context.Context {
	return context.WithValue(ctx, oneThreadKey{}, true)
}

// Threads returns how many threads a codec may decode one picture on.
func Threads(ctx context.Context) int {
	if ctx.Value(oneThreadKey{}) != nil {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}
