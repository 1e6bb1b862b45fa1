package server

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/tag"
)

// usefulnessSample is the number of pictures by which tags are judged.
const usefulnessSample = 1000

type tagNamesInput struct {
	Order string `query:"order" enum:"name,useful" default:"name" doc:"Useful puts first what is best to filter by."`
}

func tagNames(c *call, in *tagNamesInput) (api.TagNames, error) {
	names, err := c.ix.TagNames(c)
	if err != nil || in.Order != "useful" || len(names) == 0 {
		return api.TagNames{Names: append([]string{}, names...)}, err
	}
	sample, err := c.ix.List(c, huedex.Filter{}, "", usefulnessSample)
	scores := map[string]float64{}
	for _, name := range names {
		scores[name] = usefulness(name, sample)
	}
	byScore := func(a, b string) int { return cmp.Compare(scores[b], scores[a]) }
	return api.TagNames{Names: slices.SortedStableFunc(slices.Values(names), byScore)}, err
}

// usefulness counts the pictures that a tag helps to choose among: those whose value some others
// share, but not all. A number need not repeat, since it can be filtered by range.
func usefulness(name string, sample []huedex.Record) (score float64) {
	pictures := map[huedex.Value]int{}
	for _, record := range sample {
		if values := record.Tags[name]; len(values) > 0 {
			pictures[values[0]]++
		}
	}
	for value, count := range pictures {
		switch {
		case count == len(sample):
		case count > 1:
			score += float64(count - 1)
		case value.IsNumber:
			score += 0.5
		}
	}
	return score
}

// editTag changes one tag of several pictures, and returns the changes that take that back.
// Pictures that are gone are passed over.
func editTag(c *call, in *struct{ Body api.TagAction }) (api.TagsChanged, error) {
	action := in.Body
	name := strings.TrimSpace(action.Name)
	value := huedex.ParseValue(strings.TrimSpace(action.Value))
	if value.Text == "" && action.Action != "remove" {
		return api.TagsChanged{}, invalidf("give a value to %s", action.Action)
	}
	records, err := c.ix.List(c, huedex.Filter{IDs: action.IDs}, "", maxBatch)
	if err != nil {
		return api.TagsChanged{}, err
	}
	var changes []huedex.TagChange
	var undo []any
	for _, record := range records {
		id := record.ID
		// The name may be stored in another case, which the change keeps.
		spelling := name
		before := api.Tags{name: nil}
		var old []huedex.Value
		for stored, values := range record.Tags {
			if tag.SameName(stored, name) {
				spelling = stored
				before[stored] = lists.Map(values, api.NewValue)
				old = append(old, values...)
			}
		}
		if values := afterAction(action.Action, old, value); !slices.Equal(values, old) {
			changes = append(changes, huedex.TagChange{Picture: huedex.ID(id), Set: huedex.Tags{spelling: values}})
			undo = append(undo, map[string]any{"id": id, "tags": before})
		}
	}
	if err := c.ix.Tag(c, changes...); err != nil || len(changes) == 0 {
		return api.TagsChanged{}, err
	}
	body, err := json.Marshal(map[string]any{"changes": undo})
	return api.TagsChanged{Changed: len(changes), Undo: string(body)}, err
}

func afterAction(action string, old []huedex.Value, value huedex.Value) []huedex.Value {
	number, isNumber := value.Number()
	isSame := func(other huedex.Value) bool {
		otherNumber, otherIsNumber := other.Number()
		return other.Text == value.Text || isNumber && otherIsNumber && number == otherNumber
	}
	switch {
	case action == "set":
		return []huedex.Value{value}
	case action == "remove" && value.Text == "":
		return nil
	case action == "remove":
		return slices.DeleteFunc(slices.Clone(old), isSame)
	case slices.ContainsFunc(old, isSame):
		return old
	}
	return append(slices.Clip(old), value)
}
