package search

import (
	"context"
	"errors"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
)

// annotate adds the palettes and reasons that the query asks for.
func (p *Plan) annotate(ctx context.Context, hits []Hit) error {
	explainer, err := p.explainer(ctx)
	if err != nil || p.query.Palette <= 0 && explainer == nil {
		return err
	}
	column, err := p.Column(p.colorMethod())
	if _, lacking := errors.AsType[*method.NotIndexedError](err); lacking && explainer == nil {
		return nil
	}
	if err != nil {
		return err
	}
	for i := range hits {
		descriptor, err := p.Descriptor(hits[i].Record, column)
		if err != nil {
			return err
		}
		if descriptor != nil && p.query.Palette > 0 {
			hits[i].Palette = color.Palette(descriptor, p.query.Palette, p.query.Background)
		}
		if descriptor != nil && explainer != nil {
			hits[i].Why = color.Explain(explainer, descriptor)
		}
	}
	return nil
}

// explainer returns the scorer whose parts explain a hit, or nil. Whatever method ranks,
// the reasons are in colors: the named ones, or else the first example's.
func (p *Plan) explainer(ctx context.Context) (method.Scorer, error) {
	switch {
	case p.query.Explain && p.hasColors():
		return p.colorMethod().Prepare(p.colors)
	case p.query.Explain && len(p.query.Like) > 0:
		likes, err := p.describeExamples(ctx, p.colorMethod(), p.query.Like[:1], false)
		if err != nil {
			return nil, err
		}
		return p.colorMethod().Prepare(method.Query{Likes: likes, Background: p.query.Background})
	}
	return nil, nil
}
