package api

import (
	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
)

// Exported is one line of an export as JSON.
type Exported struct {
	Picture
	Main       *Swatch    `json:"main,omitempty"`
	Palette    []Swatch   `json:"palette"`
	Descriptor any        `json:"descriptor,omitempty"`
	Neighbors  []Neighbor `json:"neighbors,omitempty"`
}

// Neighbor is one of the pictures that are most like an exported one.
type Neighbor struct {
	ID string `json:"id"`
	FilePath
	Key   string  `json:"key,omitempty"`
	Score float64 `json:"score"`
}

// NewExported converts a picture of an export.
func NewExported(picture huedex.Exported) Exported {
	exported := Exported{
		Picture: NewPicture(picture.Record), Palette: lists.Map(picture.Palette, newSwatch), Descriptor: picture.Descriptor,
		Neighbors: lists.Map(picture.Neighbors, func(hit huedex.Hit) Neighbor {
			return Neighbor{ID: hit.ID, FilePath: NewFilePath(hit.Path), Key: hit.Key, Score: hit.Score}
		}),
	}
	if picture.Main != nil {
		exported.Main = new(newSwatch(*picture.Main))
	}
	return exported
}

// Vectors gives pictures their vectors.
type Vectors struct {
	Vectors []Vector `json:"vectors"`
}

// Vector is that of the picture with an id or a key.
type Vector struct {
	ID     string    `json:"id,omitempty"`
	Key    string    `json:"key,omitempty"`
	Values []float32 `json:"values"`
}

// StoredVectors counts the vectors that a call stored.
type StoredVectors struct {
	Stored int `json:"stored"`
}
