package ingest

import (
	"encoding/json"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/tag"
)

// The limits of what callers may store.
const (
	MaxKeyBytes      = 1024
	MaxTagNameBytes  = 256
	MaxTagValueBytes = 16 << 10
	MaxTagValues     = 1000
)

// CheckKey says why a picture cannot be kept under a key.
func CheckKey(key string) error {
	if key == "" {
		return store.Invalidf("the key is empty")
	}
	return checkText("a key", key, MaxKeyBytes)
}

// CheckTags says why a picture cannot be given these tags.
func CheckTags(tags tag.Set) error {
	count := 0
	for name, values := range tags {
		if strings.TrimSpace(name) == "" || tag.IsProperty(name) {
			return store.Invalidf(`a tag's name cannot be blank or start with "file.", as %q does`, name)
		}
		if err := checkText("a tag's name", name, MaxTagNameBytes); err != nil {
			return err
		}
		count += len(values)
		if count > MaxTagValues {
			return store.Invalidf("a picture can be given at most %d tag values", MaxTagValues)
		}
		for _, value := range values {
			if err := checkValue(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkValue(name string, value tag.Value) error {
	if err := checkText("the value of "+name, value.Text, MaxTagValueBytes); err != nil {
		return err
	}
	_, finite := value.Number()
	if value.IsNumber && (!finite || !json.Valid([]byte(value.Text))) {
		return store.Invalidf("the value of %s is not a finite number: %q", name, value.Text)
	}
	return nil
}

func checkText(what, text string, limit int) error {
	if len(text) > limit {
		return store.Invalidf("%s has %d bytes; the limit is %d", what, len(text), limit)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return store.Invalidf("%s must be UTF-8 text with no NUL, unlike %q", what, text)
	}
	return nil
}

// Retag returns the change that sets some of a picture's tags. It also removes the stored
// names that are other spellings of these, since a filter would still match them.
func Retag(record store.Record, clearFirst bool, set tag.Set) (store.TagChange, error) {
	change := store.TagChange{ID: record.ID, Clear: clearFirst, Set: maps.Clone(set)}
	for old := range record.Tags {
		for name := range set {
			if _, kept := set[old]; !kept && tag.SameName(old, name) {
				change.Set[old] = nil
			}
		}
	}
	return change, CheckTags(set)
}
