package api

import (
	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/vector"
)

// Measure is a score, with the paper's own measure for a paper's method.
type Measure struct {
	Score      float64  `json:"score" minimum:"0" maximum:"1" doc:"Higher is better."`
	Distance   *float64 `json:"distance,omitempty"`
	Similarity *float64 `json:"similarity,omitempty"`
}

func newMeasure(score, raw float64, kind method.RawKind) Measure {
	switch kind {
	case method.Distance:
		return Measure{Score: score, Distance: &raw}
	case method.Similarity:
		return Measure{Score: score, Similarity: &raw}
	}
	return Measure{Score: score}
}

// Description is a picture's descriptor under one method.
type Description struct {
	Method     string `json:"method"`
	Bytes      int    `json:"bytes" doc:"The size of the descriptor in an index."`
	Descriptor any    `json:"descriptor"`
}

// NewDescription converts a description.
func NewDescription(description huedex.Description) Description {
	return Description{Method: description.Method, Bytes: len(description.Descriptor), Descriptor: description.Values}
}

// Comparisons has the scores of two pictures under several methods.
type Comparisons struct {
	Scores []Comparison `json:"scores"`
}

// Comparison is the score of two pictures under one method.
type Comparison struct {
	Method string `json:"method"`
	Measure
}

// NewComparisons converts comparisons.
func NewComparisons(comparisons []huedex.Comparison) Comparisons {
	return Comparisons{lists.Map(comparisons, func(c huedex.Comparison) Comparison {
		return Comparison{c.Method, newMeasure(c.Score, c.Raw, c.RawKind)}
	})}
}

// Methods lists the built-in methods.
type Methods struct {
	Methods []Method `json:"methods"`
}

// Method is a built-in method.
type Method struct {
	Name    string         `json:"name"`
	Summary string         `json:"summary"`
	Options []MethodOption `json:"options"`
}

// MethodOption is one key of a method's spec.
type MethodOption struct {
	Name    string   `json:"name"`
	Summary string   `json:"summary"`
	Choices []string `json:"choices" doc:"The first is the default."`
	Open    bool     `json:"open" doc:"Set when other values are allowed too."`
}

// NewMethods lists the built-in methods.
func NewMethods() Methods {
	return Methods{lists.Map(append(huedex.Methods(), vector.Definition), func(definition method.Definition) Method {
		options := lists.Map(definition.Options, func(option method.Option) MethodOption { return MethodOption(option) })
		return Method{definition.Name, definition.Summary, options}
	})}
}
