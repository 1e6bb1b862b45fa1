package pixels

import (
	"cmp"
	"math"
	"slices"

	"github.com/huedex/huedex/picture"
)

// A Crowd finds, among many pictures that look alike, the few pairs that are worth
// comparing, from one small decoding of each. The first picture is the template.
// Of each other one, it keeps only the cells that differ most from the template,
// which on a form are the places that were filled in.
type Crowd struct {
	width, height int
	// lenient is for a crowd so small that comparing too many pairs costs little.
	lenient  bool
	template []uint8
	members  []crowdMember
}

const (
	// gridCells is the most cells of an outline. On a page, a digit then covers a few.
	gridCells = 50_000
	// keptCells is how many of them are kept for each member.
	keptCells = 384
	// maxPartners bounds the comparisons for each member, and so the time for all.
	maxPartners = 3
)

// NewCrowd prepares for a number of pictures, of which the first has this size.
func NewCrowd(count, width, height int) *Crowd {
	const few, pixelsPerCell = 32, 2
	shrink := min(1.0/pixelsPerCell, math.Sqrt(gridCells/float64(width)/float64(height)))
	c := &Crowd{lenient: count <= few}
	c.width, c.height = picture.Fit(width, height, min(max(1, int(shrink*float64(max(width, height)))), gridCells/4))
	return c
}

// Side is the long side at which to decode a member. It is twice the grid's, since
// a decoder blurs each size of picture in its own way.
func (c *Crowd) Side() int { return 2 * max(c.width, c.height) }

// An Outline is a picture's lightness on the grid of a crowd.
type Outline struct {
	sums   []float32
	frames float32
	info   picture.Info
}

// Draw adds a frame to an outline, which is the mean of all frames. It is safe for concurrent use.
func (c *Crowd) Draw(o *Outline, frame *picture.Picture, info picture.Info) {
	if frame.A != nil {
		frame = onWhite(frame)
	}
	luma := channel{toLuma(frame), float64(frame.Width), float64(frame.Height)}
	levels := luma.scaledTo(c.width, c.height).samples
	addFloats(levels[:len(o.sums)], o.sums, 1)
	*o = Outline{levels, o.frames + 1, info}
}

// A cell is one place on the grid, with a member's level there.
type cell struct {
	at    uint16
	level uint8
}

type crowdMember struct {
	// cells start with the one that differs most from the template.
	cells []cell
	// rest is the most that any other cell differs by.
	rest int
	// noise is how far compression moves a cell, and blur how far resizing does.
	noise, blur   float32
	width, height int
	format        string
	// steps is equal for JPEGs of one quality.
	steps float64
}

// Add takes the next picture, and returns the earlier ones that it may be a copy
// of, by their numbers and the nearest first.
// Those of the commonest size should come first, as they are the easiest to tell apart.
func (c *Crowd) Add(o Outline) (partners []int) {
	levels := make([]uint8, len(o.sums))
	share := 1 / o.frames
	for i, sum := range o.sums {
		levels[i] = uint8(sum*share + 0.5)
	}
	if c.template == nil {
		c.template = levels
	}
	added := c.describe(levels, o.info)
	type candidate struct{ number, distance int }
	var nearest []candidate
	for number := range c.members {
		member := &c.members[number]
		distance, agrees := c.distance(levels, member, c.tolerance(&added, member))
		if !agrees || len(nearest) == maxPartners && distance >= nearest[maxPartners-1].distance {
			continue
		}
		nearest = append(nearest, candidate{number, distance})
		slices.SortStableFunc(nearest, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
		nearest = nearest[:min(len(nearest), maxPartners)]
	}
	for _, near := range nearest {
		if c.covers(&c.members[near.number], &added) {
			partners = append(partners, near.number)
		}
	}
	c.members = append(c.members, added)
	return partners
}

// Crowded reports whether a member differs from the template in more cells than
// are kept. A template that is more like it would tell it better from others.
func (c *Crowd) Crowded(number int) bool {
	member := &c.members[number]
	return member.rest > c.tolerance(member, &c.members[0])
}

func (c *Crowd) describe(levels []uint8, info picture.Info) crowdMember {
	member := crowdMember{width: info.Width, height: info.Height, format: info.Format}
	noise := unknownNoise
	if info.Encoding.Quantization != nil || info.Encoding.Lossless && info.Format != "gif" {
		noise = jpegNoise(info.Encoding.Quantization)
	}
	cellsPerPixel := float64(c.width) / float64(info.Width)
	member.noise = float32(noise * min(1.5+8*cellsPerPixel, 6))
	member.blur = float32(10 + 100*cellsPerPixel)
	member.steps = jpegNoise(info.Encoding.Quantization)

	var counts [256]int
	var differing []cell
	for i, level := range levels {
		if level != c.template[i] {
			counts[apart(level, c.template[i])]++
			differing = append(differing, cell{uint16(i), level})
		}
	}
	// Only those that can be among the kept are sorted.
	least := len(counts) - 1
	for found := counts[least]; least > 1 && found <= keptCells; found += counts[least] {
		least--
	}
	difference := func(one cell) int { return apart(one.level, c.template[one.at]) }
	differing = slices.DeleteFunc(differing, func(one cell) bool { return difference(one) < least })
	slices.SortFunc(differing, func(a, b cell) int { return cmp.Or(difference(b)-difference(a), int(a.at)-int(b.at)) })
	if len(differing) > keptCells {
		member.rest = difference(differing[keptCells])
	}
	member.cells = slices.Clone(differing[:min(len(differing), keptCells)])
	return member
}

func apart(a, b uint8) int { return max(int(a)-int(b), int(b)-int(a)) }

// tolerance is the most by which a cell differs between two copies.
func (c *Crowd) tolerance(a, b *crowdMember) int {
	tolerance := 1.5 + a.noise + b.noise
	switch {
	case c.lenient:
		tolerance += 1.5 * max(a.blur, b.blur)
	case a.width != b.width || a.height != b.height:
		tolerance += max(a.blur, b.blur)
	case a.format != b.format:
		// Each decoder reduces a picture in its own way.
		tolerance += max(a.blur, b.blur) / 2
	case a.steps != 0 && a.steps == b.steps:
		// Compressing again in the same way changes little.
		tolerance -= a.noise
	}
	return int(tolerance)
}

// distance is the sum of the squared differences between a picture and what is
// known of a member, less that between the picture and the template.
func (c *Crowd) distance(levels []uint8, member *crowdMember, tolerance int) (distance int, agrees bool) {
	for _, kept := range member.cells {
		toMember := apart(levels[kept.at], kept.level)
		if toMember > tolerance {
			return 0, false
		}
		toTemplate := apart(levels[kept.at], c.template[kept.at])
		distance += toMember*toMember - toTemplate*toTemplate
	}
	return distance, true
}

// covers reports whether a member can have the marks of another. Where it keeps no
// cell, it is within its rest of the template.
func (c *Crowd) covers(member, other *crowdMember) bool {
	kept := make(map[uint16]bool, len(member.cells))
	for _, own := range member.cells {
		kept[own.at] = true
	}
	limit := member.rest + c.tolerance(member, other)
	return !slices.ContainsFunc(other.cells, func(mark cell) bool {
		return !kept[mark.at] && apart(mark.level, c.template[mark.at]) > limit
	})
}
