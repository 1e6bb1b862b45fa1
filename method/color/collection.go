package color

import (
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/cluster"
	"github.com/huedex/huedex/method/color/internal/palette"
)

// MaxCollectionColors is the most colors in the palette of a collection.
const MaxCollectionColors = cluster.MaxColors

// Collection merges the palettes of many pictures, each of which counts the
// same. Its memory does not grow with them. It is not safe for concurrent use.
type Collection struct {
	background method.Background
	histogram  cluster.Histogram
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
			c.histogram.Add(d.color(slot), uint64(share*wholeShare*wholeShare+0.5))
		}
	}
}

// Palette returns at most n colors, largest first. With n ≤ 0 the limit is MaxCollectionColors.
func (c *Collection) Palette(n int) []Swatch {
	if n <= 0 || n > MaxCollectionColors {
		n = MaxCollectionColors
	}
	return c.palette(n, n > palette.MaxPatches)
}

// palette lists distinct colors, and with shades also finer ones until it has n.
func (c *Collection) palette(n int, shades bool) []Swatch {
	const reach = 0.15
	var clustering cluster.Clustering
	clustering.Lead(&c.histogram, min(max(n, palette.LeadingColors), palette.MaxPatches), reach)
	clustering.Grow(n, cluster.Distinct)
	if shades {
		clustering.Grow(n, cluster.Discernible)
	}
	var swatches []Swatch
	for _, found := range clustering.Clusters {
		if found.Share > 0 {
			swatches = append(swatches, newSwatch(found.Color, found.Color.OKLab().Name(), float64(found.Share)))
		}
	}
	return shorten(byShare(swatches), n)
}
