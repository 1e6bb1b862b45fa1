package query

import "fmt"

// Error is a fault in a query's text.
type Error struct {
	// Message says what is wrong, and quotes the words.
	Message string
	// Start and End are the byte offsets of those words in the text.
	Start, End int
	// Suggestion could replace them. It may be empty.
	Suggestion string
}

func (e *Error) Error() string {
	if e.Suggestion == "" {
		return e.Message
	}
	return fmt.Sprintf("%s; did you mean %q?", e.Message, e.Suggestion)
}

// span is a range of bytes in the text.
type span struct{ start, end int }

func (s span) errorf(format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Start: s.start, End: s.end}
}

func (e *Error) suggest(text string) *Error {
	e.Suggestion = text
	return e
}
