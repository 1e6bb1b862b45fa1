// Package color is the method behind search by color, palette, layout and
// sketch. A picture's descriptor is its palette: up to ten colors and the
// backdrop, each with its share, its names and its places.
package color

import (
	"errors"

	"github.com/huedex/huedex/method"
)

// Definition is the method "color".
var Definition = method.Definition{
	Name:    "color",
	Summary: "a palette with places, for text, sketches and palettes",
	New:     func(map[string]string) (method.Method, error) { return colorMethod{}, nil },
}

type colorMethod struct{}

func (colorMethod) Column() method.Column {
	return method.Column{Spec: "color", Version: 2, AcceleratorVersion: 4, Width: width}
}

func (colorMethod) Prepare(q method.Query) (method.Scorer, error) {
	s := &scorer{}
	if q.Colors != nil {
		if err := q.Colors.Validate(); err != nil {
			return nil, err
		}
		s.add(wordTerms(q.Colors, q.Background))
	}
	if q.Sketch != nil {
		terms := sketchTerms(q.Sketch)
		if len(terms) == 0 {
			return nil, ErrEmptySketch
		}
		s.add(terms)
	}
	if len(q.Likes) > 0 {
		s.add(exampleTerms(q.Likes, q.Background))
	} else if len(s.terms) == 0 {
		return nil, errors.New("the query has no colors, sketch or example")
	}
	s.add(unlikeTerms(q.Unlikes, q.Likes, q.Background))
	return s, nil
}

// ErrEmptySketch is the error for a sketch on which nothing is painted.
var ErrEmptySketch = errors.New("the sketch is entirely transparent")
