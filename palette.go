package huedex

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
)

// Swatch is one color of a palette.
type Swatch struct {
	Color colorspace.RGB
	Name  string
	Share float64
}

// Reason says how a hit answers one part of a query.
type Reason struct{}

func colorMethod() method.Configured { return mustMethod(DefaultMethod) }

func (s snapshot) annotate([]Hit, Query, selection) error { return nil }
