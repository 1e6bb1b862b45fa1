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
	// raised has, for each group and color, the counts that some member has raised.
	raised []findings
}

// findings are what a picture adds to a [Count].
type findings struct{ some, mostly, main bool }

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
	c := &Counter{background: background, filters: make([]*term, len(colors)), counts: make([]Count, len(colors))}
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
	c.raised = c.raised[:0]
	c.AddMember(0, descriptor)
}

// AddMember takes in a picture of a numbered group. A group adds at most one to each count.
// A counter takes either pictures or members, not both.
func (c *Counter) AddMember(group int, descriptor []byte) {
	start := group * len(c.counts)
	if lacking := start + len(c.counts) - len(c.raised); lacking > 0 {
		c.raised = append(c.raised, make([]findings, lacking)...)
	}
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
		raised := &c.raised[start+i]
		raise(&count.Main, &raised.main, hasMain && isMain)
		raise(&count.Pictures, &raised.some, share >= NoticeableShare-leeway)
		raise(&count.Mostly, &raised.mostly, share >= MostShare-leeway)
	}
}

func raise(count *int, raised *bool, found bool) {
	if found && !*raised {
		*raised = true
		*count++
	}
}

// Counts are in the order of the colors.
func (c *Counter) Counts() []Count { return slices.Clone(c.counts) }
