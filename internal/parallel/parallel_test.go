package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEachTakesEveryStepOnce(t *testing.T) {
	for _, threads := range []int{AllCores, 1, 3, 200} {
		calls := make([]int, 100)
		err := Each(t.Context(), threads, len(calls), func(i int) error {
			calls[i]++
			return nil
		})
		if err != nil || slices.Min(calls) != 1 || slices.Max(calls) != 1 {
			t.Errorf("%d threads: %v, %v", threads, calls, err)
		}
	}
}

func TestEachStopsAtAFailure(t *testing.T) {
	failure := errors.New("failed")
	steps := 0
	err := Each(t.Context(), 1, 100, func(int) error {
		steps++
		return failure
	})
	if !errors.Is(err, failure) || steps != 1 {
		t.Errorf("%d steps, %v", steps, err)
	}
}

func TestEachStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	steps := 0
	err := Each(ctx, 1, 100, func(int) error {
		steps++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || steps != 1 {
		t.Errorf("%d steps, %v", steps, err)
	}
}
