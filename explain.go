package huedex

import (
	"errors"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
)

// Reason says which of a hit's colors answer one part of a query, and how well.
type Reason = color.Reason

// explainer returns the scorer whose parts explain a hit. Whatever method ranks,
// the reasons are in colors: the named ones, or else the first example's.
func (p *planner) explainer(colors method.Query) (_ method.Scorer, err error) {
	if colors.Colors == nil && colors.Sketch == nil {
		if len(p.q.Like) == 0 {
			return nil, nil
		}
		if colors.Likes, err = p.descriptors(colorMethod(), p.q.Like[:1]); err != nil {
			return nil, err
		}
	}
	return colorMethod().Prepare(colors)
}

// annotate adds the palettes and reasons that a query asks for.
func (s snapshot) annotate(hits []Hit, q Query, selected selection) error {
	if q.Palette <= 0 && selected.explainer == nil {
		return nil
	}
	column, err := s.column(colorMethod())
	if _, lacking := errors.AsType[*NotIndexedError](err); lacking && selected.explainer == nil {
		return nil
	}
	if err != nil {
		return err
	}
	for i := range hits {
		id, _ := parseID(hits[i].ID)
		descriptors, err := s.Descriptors(id, column)
		if err != nil {
			return err
		}
		if len(descriptors) == 0 || descriptors[0] == nil {
			continue
		}
		if q.Palette > 0 {
			hits[i].Palette = color.Palette(descriptors[0], q.Palette, q.Background)
		}
		if selected.explainer != nil {
			hits[i].Why = color.Explain(selected.explainer, descriptors[0])
		}
	}
	return nil
}
