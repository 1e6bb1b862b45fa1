package store

import (
	"errors"
	"fmt"
)

var (
	// ErrNoIndex is the error for a location that holds no index.
	ErrNoIndex = errors.New("no index")
	// ErrDamaged is wrapped by every error that a repair could mend.
	ErrDamaged = errors.New("the index is damaged")
	// ErrReadOnly is wrapped by the error for a write to an index that can only be read.
	ErrReadOnly = errors.New("read-only")
)

// The kinds of error that the write side and the read side share. Package huedex exports them.
var (
	ErrInvalid     = errors.New("invalid request")
	ErrNotFound    = errors.New("not in the index")
	ErrUnavailable = errors.New("picture unavailable")
)

type markedError struct{ kind, cause error }

func (e markedError) Error() string   { return e.cause.Error() }
func (e markedError) Unwrap() []error { return []error{e.kind, e.cause} }

// Mark makes an error match a kind without changing its message. It returns nil for nil.
func Mark(kind, cause error) error {
	if cause == nil {
		return nil
	}
	return markedError{kind, cause}
}

// Invalidf returns an error of the kind [ErrInvalid].
func Invalidf(format string, args ...any) error {
	return Mark(ErrInvalid, fmt.Errorf(format, args...))
}
