// Package lists has the few functions on slices that package slices lacks.
package lists

import "slices"

// Map converts each item. The result is never nil, so that JSON shows an empty one as [].
func Map[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// Spaced returns up to count items, spread evenly over the list.
func Spaced[T any](list []T, count int) []T {
	taken := make([]T, min(count, len(list)))
	for i := range taken {
		taken[i] = list[i*len(list)/len(taken)]
	}
	return taken
}

// Resized returns n items of any value, in the old slice's memory if they fit.
func Resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }

// TrueFirst is a comparison for sorting that puts true before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
