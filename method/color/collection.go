package color

import "github.com/huedex/huedex/method"

// MaxCollectionColors is the most colors in the palette of a collection.
const MaxCollectionColors = 32

// Collection merges the palettes of many pictures, each of which counts the
// same. Its memory does not grow with them. It is not safe for concurrent use.
type Collection struct {
	background method.Background
	histogram  histogram
}

// NewCollection returns an empty collection.
func NewCollection(background method.Background) *Collection {
	return &Collection{background: background}
}

// Add takes in a picture's descriptor.
func (c *Collection) Add(descriptor []byte) {
	d := view(descriptor)
	for slot := range slots {
		if share := d.share(slot, c.background); share > 0 {
			c.histogram.add(d.color(slot), share)
		}
	}
}

// Palette returns at most n colors, largest first. With n ≤ 0 the limit is MaxCollectionColors.
func (c *Collection) Palette(n int) []Swatch {
	if n <= 0 || n > MaxCollectionColors {
		n = MaxCollectionColors
	}
	var clusters clustering
	swatches := []Swatch{}
	for i, color := range clusters.run(&c.histogram, n) {
		swatches = append(swatches, newSwatch(color, color.OKLab().Name(), float64(clusters.shares[i])))
	}
	return finish(swatches)
}
