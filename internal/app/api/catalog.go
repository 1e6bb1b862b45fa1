package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/huedex/huedex"
)

// GivenTags are tags as a caller writes them: for each name a value, a list, or null for none.
type GivenTags huedex.Tags

// UnmarshalJSON keeps a number's digits, and reads true and false as text.
func (t *GivenTags) UnmarshalJSON(data []byte) error {
	if !utf8.Valid(data) {
		return errors.New("tags must be UTF-8 text")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var given map[string]any
	if err := decoder.Decode(&given); err != nil {
		return errors.New(`tags must be an object, such as {"category": "shoes", "sizes": [38, 39]}`)
	}
	if given == nil {
		return nil
	}
	tags := huedex.Tags{}
	for name, value := range given {
		list, isList := value.([]any)
		if !isList && value != nil {
			list = []any{value}
		}
		if len(list) > huedex.MaxTagValues {
			return fmt.Errorf("the tag %q has more than %d values", name, huedex.MaxTagValues)
		}
		tags[name] = nil
		for _, item := range list {
			switch item := item.(type) {
			case string:
				tags.Add(name, huedex.Text(item))
			case json.Number:
				tags.Add(name, huedex.Value{Text: item.String(), IsNumber: true})
			case bool:
				tags.Add(name, huedex.Text(strconv.FormatBool(item)))
			default:
				return fmt.Errorf("the values of the tag %q must be text or numbers", name)
			}
		}
	}
	*t = GivenTags(tags)
	return nil
}

// TagEdit changes a picture's tags.
type TagEdit struct {
	Clear bool      `json:"clear,omitempty" doc:"Drops all its tags first."`
	Tags  GivenTags `json:"tags,omitempty" doc:"Each name gets exactly this value or list of values; null removes it."`
}

// TagChanges edits the tags of several pictures, all or none.
type TagChanges struct {
	Changes []TagChange `json:"changes"`
}

// TagChange is an edit of the picture with an id or a key.
type TagChange struct {
	ID  string `json:"id,omitempty"`
	Key string `json:"key,omitempty"`
	TagEdit
}

// TagAction changes one tag of several pictures.
type TagAction struct {
	IDs    []string `json:"ids" minItems:"1" maxItems:"1000"`
	Action string   `json:"action" enum:"add,set,remove" doc:"Add keeps the tag's other values, and set drops them."`
	Name   string   `json:"name"`
	Value  string   `json:"value,omitempty" doc:"A plain decimal is a number. With none, remove drops the whole tag."`
}

// TagsChanged says what a [TagAction] did.
type TagsChanged struct {
	Changed int    `json:"changed"`
	Undo    string `json:"undo,omitempty" doc:"As the body of PATCH /v1/pictures, it takes the change back."`
}

// Names names indexed pictures.
type Names struct {
	IDs  []string `json:"ids,omitempty"`
	Keys []string `json:"keys,omitempty"`
}

// Deleted counts the pictures that existed, and now do not.
type Deleted struct {
	Deleted int `json:"deleted"`
}

// Stored says what became of each upload, in the order given.
type Stored struct {
	Results []Outcome `json:"results"`
	Failed  int       `json:"failed"`
}

// Outcome says what became of an upload.
type Outcome struct {
	Key    string `json:"key"`
	ID     string `json:"id,omitempty"`
	Result string `json:"result" enum:"added,replaced,unchanged,failed" doc:"Tags are set even if it is unchanged."`
	Error  string `json:"error,omitempty"`
}

// NewOutcome converts the result of an upload.
func NewOutcome(key string, added huedex.Added) Outcome {
	outcome := Outcome{Key: key, ID: added.ID, Result: "replaced"}
	switch {
	case added.Err != nil:
		outcome.Result = "failed"
		outcome.Error = added.Err.Error()
	case added.New:
		outcome.Result = "added"
	case added.Unchanged:
		outcome.Result = "unchanged"
	}
	return outcome
}

// SplitTag reads a tag as people type it: name=value.
func SplitTag(text string) (name, value string, isTag bool) {
	name, value, isTag = strings.Cut(text, "=")
	return strings.TrimSpace(name), strings.TrimSpace(value), isTag
}
