package huedex

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// The limits of a picture's tags, as they are given in one call: 256 bytes for a name,
// 16 KiB for a value, and 1,000 values.
const (
	MaxTagNameBytes  = ingest.MaxTagNameBytes
	MaxTagValueBytes = ingest.MaxTagValueBytes
	MaxTagValues     = ingest.MaxTagValues
)

type (
	// Tags are a picture's labels: for each name, one value or several.
	Tags = tag.Set
	// Value is a tag's value. Text is how it was written, and IsNumber says
	// whether ranges such as price<50 apply to it.
	Value = tag.Value
)

// Text returns a value that is text, even if it looks like a number.
func Text(text string) Value { return Value{Text: text} }

// Number returns a value that is a number.
func Number(number float64) Value {
	return Value{Text: strconv.FormatFloat(number, 'f', -1, 64), IsNumber: true}
}

// ParseValue reads typed text: a plain decimal such as 49.90 is a number,
// and all else, such as 007, is text.
func ParseValue(text string) Value { return tag.ParseValue(text) }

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

// ChangeError says which of the changes given to [Index.Tag] or [Index.TagAll] is wrong.
type ChangeError struct {
	Index int
	Err   error
}

func (e *ChangeError) Error() string { return e.Err.Error() }
func (e *ChangeError) Unwrap() error { return e.Err }

// Tag makes all the changes, or none.
func (ix *Index) Tag(ctx context.Context, changes ...TagChange) error {
	var edits []store.TagChange
	err := ix.checkChanges(ctx, slices.Values(changes), func(edit store.TagChange) { edits = append(edits, edit) })
	if err != nil || len(edits) == 0 {
		return err
	}
	_, err = ix.store.Apply(ctx, &store.Batch{Tags: edits})
	return err
}

// TagAll is [Index.Tag] for any number of changes, such as the rows of a table, and returns the
// number of pictures. Changes to one picture add up: a name gets the values that all of them give it.
// The sequence may be read more than once.
func (ix *Index) TagAll(ctx context.Context, changes iter.Seq[TagChange]) (int, error) {
	var list ingest.TagList
	if err := ix.checkChanges(ctx, changes, list.Add); err != nil || list.Len() == 0 {
		return 0, err
	}
	pictures, wrong, err := list.Finish()
	if err != nil {
		return 0, &ChangeError{Index: wrong, Err: err}
	}
	if _, err := ix.store.Apply(ctx, &store.Batch{MoreTags: list.Chunks}); err != nil {
		return 0, err
	}
	return pictures, nil
}

// checkChanges finds each change's picture, and passes on what the store must do to it.
func (ix *Index) checkChanges(ctx context.Context, changes iter.Seq[TagChange], keep func(store.TagChange)) error {
	done := 0
	_, err := search.Read(ctx, ix.reader, func(s *search.Snapshot) (int, error) {
		seen := 0
		for change := range changes {
			seen++
			if seen <= done { // the store lost its first snapshot, and this is another
				continue
			}
			var edit store.TagChange
			record, err := s.Require(change.Picture.named)
			if err == nil {
				edit, err = ingest.Retag(record, change.Clear, change.Set)
			}
			if err != nil {
				return done, &ChangeError{Index: done, Err: err}
			}
			keep(edit)
			done++
			if ctx.Err() != nil {
				return done, ctx.Err()
			}
		}
		return done, nil
	})
	return err
}

// TagNames lists, in order, the names under which some picture has a tag.
// Names that differ only in case are one name, and are listed once.
func (ix *Index) TagNames(ctx context.Context) ([]string, error) {
	return search.Read(ctx, ix.reader, (*search.Snapshot).DistinctTagNames)
}
