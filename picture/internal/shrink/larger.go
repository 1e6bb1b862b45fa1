package shrink

import (
	"context"
	"iter"
)

type largerKey struct{}

// WithLarger asks a decoder to fill [Planes.Larger] at a side, if it can do so in the same pass.
func WithLarger(ctx context.Context, side int) context.Context {
	return context.WithValue(ctx, largerKey{}, side)
}

// LargerSide returns the side that [WithLarger] asked for, or 0.
func LargerSide(ctx context.Context) int {
	side, _ := ctx.Value(largerKey{}).(int)
	return side
}

// Reduce averages converted rows as they come from next, and never holds the whole picture.
func (l *RowLayout) Reduce(ctx context.Context, height, side int, next func() ([]uint8, error)) (*Planes, error) {
	if LargerSide(ctx) == 0 {
		return l.reduce(ctx, height, side, next)
	}
	// The larger reduction is a coroutine, which waits whenever it wants the next row.
	var row []uint8
	var larger *Planes
	resume, stop := iter.Pull(func(wait func(struct{}) bool) {
		planes, err := l.reduce(ctx, height, LargerSide(ctx), func() ([]uint8, error) {
			if !wait(struct{}{}) {
				return nil, context.Canceled
			}
			return row, nil
		})
		if err == nil {
			larger = planes
		}
	})
	defer stop()
	resume()
	p, err := l.reduce(ctx, height, side, func() (_ []uint8, err error) {
		if row, err = next(); err == nil {
			resume()
		}
		return row, err
	})
	p.Larger = larger
	return p, err
}
