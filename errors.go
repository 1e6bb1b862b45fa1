package huedex

import (
	"errors"
	"fmt"

	"github.com/huedex/huedex/internal/store"
)

// Errors to test for with [errors.Is].
var (
	// ErrNoIndex means that there is no index at the location.
	ErrNoIndex = store.ErrNoIndex
	// ErrDamaged means that the index needs [Index.Repair].
	ErrDamaged = store.ErrDamaged
	// ErrReadOnly means that the index cannot be changed.
	ErrReadOnly = store.ErrReadOnly
	// ErrInvalid means that the request is wrong, such as a mistyped color, method or filter.
	ErrInvalid = errors.New("invalid request")
	// ErrNotFound means that the index has no such picture or folder.
	ErrNotFound = errors.New("not in the index")
	// ErrUnavailable means that a picture is indexed, but its pixels cannot be had now.
	ErrUnavailable = errors.New("picture unavailable")
)

// NotIndexedError is the error for a method whose descriptors the index does not store.
type NotIndexedError struct {
	// Spec is the method to add, with [WithMethods] or `huedex index --method`.
	Spec string
}

func (e *NotIndexedError) Error() string {
	return fmt.Sprintf("the index lacks the method %s; add it with: huedex index --method %[1]s", e.Spec)
}

// markedError is of a kind without repeating the kind's words.
type markedError struct{ kind, cause error }

func (e markedError) Error() string   { return e.cause.Error() }
func (e markedError) Unwrap() []error { return []error{e.kind, e.cause} }

func mark(kind, cause error) error {
	if cause == nil {
		return nil
	}
	return markedError{kind, cause}
}

func invalidf(format string, args ...any) error { return mark(ErrInvalid, fmt.Errorf(format, args...)) }
