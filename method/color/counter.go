package color

import (
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/query"
)

// The shares from which a [Counter] takes a picture to contain a color, and to be mostly that color.
const (
	NoticeableShare = 0.05
	MostShare       = 0.6
)

// Counter counts the pictures that "at least 5%" and "at least 60%" of each of some colors find.
// It is not safe for concurrent use.
type Counter struct {
	background method.Background
	// filters is nil for a plain basic name, which needs no matching.
	filters []*term
	counts  []Count
}

// Count is the number of pictures that contain a color, of those that
// are mostly that color, and of those whose main color it is.
type Count struct {
	Color                  query.Color
	Pictures, Mostly, Main int
}

// NewCounter returns a counter of the colors, or with none, of the 11 basic names.
func NewCounter(background method.Background, colors ...query.Color) *Counter {
	if len(colors) == 0 {
		for name := range colorspace.Name(colorspace.NameCount) {
			colors = append(colors, query.Basic{Name: name})
		}
	}
	c := &Counter{background, make([]*term, len(colors)), make([]Count, len(colors))}
	for i, color := range colors {
		c.counts[i].Color = color
		if basic, ok := color.(query.Basic); !ok || basic.Tone != query.Plain {
			part := query.Part{Color: color, Amount: query.AtLeast}
			c.filters[i] = new(filterTerm(part, backgroundOf(part, background)))
		}
	}
	return c
}

// Add takes in a picture's descriptor.
func (c *Counter) Add(descriptor []byte) {
	d := view(descriptor)
	var byName [16]float64
	for slot, first := range d.plane(firstNamePlane) {
		if d.plane(skinPlane)[slot] != isSkin {
			byName[first>>4] += d.share(slot, c.background)
		}
	}
	mainName, hasMain := d.mainName()
	for i, filter := range c.filters {
		count := &c.counts[i]
		var share float64
		var isMain bool
		if filter == nil {
			name := count.Color.(query.Basic).Name
			share = byName[name]
			isMain = name == mainName
		} else {
			var counted [slots]int16
			share = fraction(filter.measure(d, &counted)[mass])
			isMain = share > 0 && counted[d.mainSlot(mainName)] > 0
		}
		if hasMain && isMain {
			count.Main++
		}
		if share >= NoticeableShare-leeway {
			count.Pictures++
		}
		if share >= MostShare-leeway {
			count.Mostly++
		}
	}
}

// Counts are in the order of the colors.
func (c *Counter) Counts() []Count { return slices.Clone(c.counts) }
