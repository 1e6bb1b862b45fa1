package color

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// MaxCollectionColors is the most colors in the palette of a collection.
const MaxCollectionColors = 32

// Collection merges the palettes of many pictures, each of which counts the
// same. Its memory does not grow with them. It is not safe for concurrent use.
type Collection struct {
	withBackdrop bool
	histogram    histogram
}

// NewCollection returns an empty collection.
func NewCollection(withBackdrop bool) *Collection { return &Collection{withBackdrop: withBackdrop} }

// Add takes in a picture's descriptor.
func (c *Collection) Add(descriptor []byte) {
	d := view(descriptor)
	for slot := range slots {
		if share := d.share(slot, c.withBackdrop); share > 0 {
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
		swatches = append(swatches, Swatch{color, nameOf(color, color.OKLab().Name()), float64(clusters.shares[i])})
	}
	return finish(swatches)
}

// NoticeableShare is the share from which a [Counter] takes a picture to contain a color.
const NoticeableShare = 0.05

// Counter counts the pictures that contain each of some colors: those that
// "at least 5%" of the color finds. It is not safe for concurrent use.
type Counter struct {
	withBackdrop bool
	colors       []query.Color
	// filters is nil for a plain basic name, which needs no matching.
	filters []*term
	counts  []int
}

// Count is the number of pictures that contain a color.
type Count struct {
	Color    query.Color
	Pictures int
}

// NewCounter returns a counter of the colors, or with none, of the 11 basic names.
func NewCounter(withBackdrop bool, colors ...query.Color) *Counter {
	if len(colors) == 0 {
		for name := range colorspace.Name(colorspace.NameCount) {
			colors = append(colors, query.Basic{Name: name})
		}
	}
	c := &Counter{withBackdrop, colors, make([]*term, len(colors)), make([]int, len(colors))}
	for i, color := range colors {
		if basic, ok := color.(query.Basic); !ok || basic.Tone != query.Plain {
			c.filters[i] = new(filterTerm(query.Part{Color: color, Amount: query.AtLeast, Share: NoticeableShare}, withBackdrop))
		}
	}
	return c
}

// Add takes in a picture's descriptor.
func (c *Counter) Add(descriptor []byte) {
	d := view(descriptor)
	var byName [16]float64
	for slot, first := range d.plane(firstNamePlane) {
		byName[first>>4] += d.share(slot, c.withBackdrop)
	}
	var counted [slots]int16
	for i, filter := range c.filters {
		if filter == nil && byName[c.colors[i].(query.Basic).Name] >= NoticeableShare-leeway || filter != nil && filter.score(filter.measure(d, &counted)) > 0 {
			c.counts[i]++
		}
	}
}

// Counts are in the order of the colors.
func (c *Counter) Counts() []Count {
	counts := make([]Count, len(c.colors))
	for i, color := range c.colors {
		counts[i] = Count{color, c.counts[i]}
	}
	return counts
}
