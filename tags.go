package huedex

import (
	"context"
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/search/where"
	"github.com/huedex/huedex/internal/store"
)

// The limits of a picture's tags, as they are given in one call.
const (
	MaxTagNameBytes  = 256
	MaxTagValueBytes = 16 << 10
	MaxTagValues     = 1000
)

type (
	// Tags are a picture's labels: for each name, one value or several.
	Tags = store.Tags
	// Value is a tag's value. Text is how it was written, and IsNumber says
	// whether ranges such as price<50 apply to it.
	Value = store.Value
)

// Text returns a value that is text, even if it looks like a number.
func Text(text string) Value { return Value{Text: text} }

// Number returns a value that is a number.
func Number(number float64) Value {
	return Value{Text: strconv.FormatFloat(number, 'f', -1, 64), IsNumber: true}
}

// ParseValue reads typed text: a plain decimal such as 49.90 is a number, and all else, such as 007, is text.
func ParseValue(text string) Value { return store.ParseValue(text) }

// TagChange edits one picture's tags.
type TagChange struct {
	// Picture is named by [ID], [Key] or [File].
	Picture Source
	// Clear drops all its tags first.
	Clear bool
	// Set gives each name exactly these values; with none, the tag is removed.
	// It also replaces the same name in another case, which a filter would still match.
	Set Tags
}

// Tag makes all the changes, or none.
func (ix *Index) Tag(ctx context.Context, changes ...TagChange) error {
	edits, err := inSnapshot(ctx, ix, func(s snapshot) ([]store.TagChange, error) {
		edits := make([]store.TagChange, len(changes))
		for i, change := range changes {
			record, err := s.require(change.Picture)
			if err == nil {
				err = checkTags(change.Set)
			}
			if err != nil {
				return nil, &ChangeError{Index: i, Err: err}
			}
			edits[i] = store.TagChange{ID: record.ID, Clear: change.Clear, Set: replacingSpellings(change.Set, record.Tags)}
		}
		return edits, nil
	})
	if err != nil || len(edits) == 0 {
		return err
	}
	return ix.apply(ctx, &store.Batch{Tags: edits})
}

// replacingSpellings extends a change to remove the stored names that are other spellings of its own.
func replacingSpellings(set, stored Tags) Tags {
	extended := maps.Clone(set)
	for old := range stored {
		for name := range set {
			if _, kept := set[old]; !kept && where.SameName(old, name) {
				extended[old] = nil
			}
		}
	}
	return extended
}

// ChangeError says which of the changes given to [Index.Tag] is wrong.
type ChangeError struct {
	Index int
	Err   error
}

func (e *ChangeError) Error() string { return e.Err.Error() }
func (e *ChangeError) Unwrap() error { return e.Err }

func checkTags(tags Tags) error {
	count := 0
	for name, values := range tags {
		if strings.TrimSpace(name) == "" || where.IsProperty(name) {
			return invalidf("a tag's name cannot be blank or start with \"file.\", as %q does", name)
		}
		if err := checkText("a tag's name", name, MaxTagNameBytes); err != nil {
			return err
		}
		if count += len(values); count > MaxTagValues {
			return invalidf("a picture can be given at most %d tag values", MaxTagValues)
		}
		for _, value := range values {
			if err := checkText("the value of "+name, value.Text, MaxTagValueBytes); err != nil {
				return err
			}
			if _, finite := value.Number(); value.IsNumber && (!finite || !json.Valid([]byte(value.Text))) {
				return invalidf("the value of %s is not a finite number: %q", name, value.Text)
			}
		}
	}
	return nil
}

func withoutEmpty(tags Tags) Tags {
	tags = maps.Clone(tags)
	maps.DeleteFunc(tags, func(_ string, values []Value) bool { return len(values) == 0 })
	return tags
}
