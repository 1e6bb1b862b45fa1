package search

import (
	"context"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
)

// Pictures are what a palette or a count sums up: a query's selection, or some given pictures.
type Pictures struct {
	snapshot   *Snapshot
	background method.Background
	// indexed selects those that have records.
	indexed store.Selection
	// given has the color descriptors of pictures that a caller named one by one, and is otherwise nil.
	given [][]byte
	// grouping, unless nil, makes counts those of groups.
	grouping *grouping
}

// Pictures returns all that the plan selects.
func (p *Plan) Pictures() Pictures {
	return Pictures{snapshot: p.Snapshot, background: p.query.Background, indexed: p.unranked(), grouping: p.grouping}
}

// Among returns some given pictures, indexed or not.
func (s *Snapshot) Among(ctx context.Context, sources []Source, background method.Background) (Pictures, error) {
	descriptors := make([][]byte, len(sources))
	ids := store.IDs{}
	for i, source := range sources {
		id, descriptor, err := s.Describe(ctx, s.colorMethod(), source)
		if err != nil {
			return Pictures{}, err
		}
		descriptors[i] = descriptor
		if id != 0 {
			ids = append(ids, id)
		}
	}
	return Pictures{snapshot: s, background: background, indexed: store.Selection{Filter: ids}, given: descriptors}, nil
}

// eachColor visits the color descriptor of every picture. The id of a given one is 0.
func (p Pictures) eachColor(visit func(id store.ID, descriptor []byte)) error {
	if p.given != nil {
		for _, descriptor := range p.given {
			visit(0, descriptor)
		}
		return nil
	}
	column, err := p.snapshot.Column(p.snapshot.colorMethod())
	if err != nil {
		return err
	}
	return p.snapshot.Rows(p.indexed, []store.Column{column}, func(id store.ID, descriptors [][]byte) error {
		visit(id, descriptors[0])
		return nil
	})
}

// Palette returns up to a number of main colors of the pictures taken together.
func (p Pictures) Palette(colors int) ([]color.Swatch, error) {
	collection := color.NewCollection(p.background)
	if err := p.eachColor(func(_ store.ID, descriptor []byte) { collection.Add(descriptor) }); err != nil {
		return nil, err
	}
	return collection.Palette(colors), nil
}
