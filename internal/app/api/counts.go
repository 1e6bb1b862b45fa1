package api

import "github.com/huedex/huedex"

// Counts says how many pictures there are, and how many have each tag value and color.
type Counts struct {
	Pictures int                     `json:"pictures"`
	Tags     map[string][]ValueCount `json:"tags" doc:"Each name's values, the most frequent first."`
	Colors   []ColorCount            `json:"colors"`
}

// ValueCount is the number of pictures that have a tag's value.
type ValueCount struct {
	Value    any `json:"value"`
	Pictures int `json:"pictures"`
}

// ColorCount is the number of pictures that have a color.
type ColorCount struct {
	Color    string `json:"color" example:"red"`
	Pictures int    `json:"pictures" doc:"Those of which it covers at least 5%."`
	Mostly   int    `json:"mostly" doc:"Those of which it covers at least 60%."`
}

// NewCounts converts counts, keeping up to a number of values for each tag.
func NewCounts(counts huedex.Counts, values int) Counts {
	converted := Counts{Pictures: counts.Pictures, Tags: map[string][]ValueCount{}}
	for name, all := range counts.Tags {
		converted.Tags[name] = Map(all[:min(len(all), values)], func(count huedex.ValueCount) ValueCount {
			return ValueCount{NewValue(count.Value), count.Pictures}
		})
	}
	converted.Colors = Map(counts.Colors, func(count huedex.ColorCount) ColorCount {
		return ColorCount{count.Color.String(), count.Pictures, count.Mostly}
	})
	return converted
}

// TagNames lists the names that pictures have tags under.
type TagNames struct {
	Names []string `json:"names"`
}
