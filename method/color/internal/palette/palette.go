// Package palette finds the colors of a picture: how much there is of each, where it lies,
// and how much it says about the subject.
package palette

import (
	"cmp"
	"slices"
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/cluster"
	"github.com/huedex/huedex/method/color/internal/stage"
	"github.com/huedex/huedex/method/color/internal/subjectnet"
	"github.com/huedex/huedex/picture"
)

// A picture's colors are counted in each cell of a grid.
const (
	GridSide = 3
	Cells    = GridSide * GridSide
)

// A picture has three palettes, and each starts with the colors of the one before.
const (
	// LeadingColors are those that sum up a photo.
	LeadingColors = 5
	// MaxPatches is the most colors that search uses.
	MaxPatches = 10
	// MaxColors is the most colors in all.
	MaxColors = 16
)

// Palette is what is known of a picture's colors. Weights are fractions of the picture.
type Palette struct {
	// Patches are the subject's distinct colors, largest first.
	Patches []Patch
	// Colors are all that were found, the leading ones first.
	Colors []Color
	// Leading has the weights of the leading colors when they stand for the whole subject.
	// It is empty for a drawing, whose colors stand for nothing but themselves.
	Leading []float64
	// Backdrop is the ground, or else the border. Enclosed is the part of its weight that the subject surrounds.
	Backdrop Patch
	Enclosed float64
	// Frame is the border, if there is a ground inside it.
	Frame Color
	// Prominence is the salience that the picture has to give, from 0.5 to 1.
	Prominence float64
	// Subject is what the network read, in the order of the patches. It is empty for a scene or a drawing.
	Subject []subjectnet.Patch
}

// Color is a color with its weight.
type Color struct {
	RGB    colorspace.RGB
	Weight float64
}

// Patch is a color with its names and its places.
type Patch struct {
	Color
	Lab colorspace.OKLab
	// Names are its memberships in the basic names.
	Names [colorspace.NameCount]float64
	// Covers are the fractions of the grid's cells that it covers, row by row.
	Covers [Cells]float64
	// Salience is its weight toward what the picture is of, relative to the other patches.
	Salience float64
	// Skin says that it is a model's skin around the subject.
	Skin bool
}

// NewPatch returns a patch that has only a color.
func NewPatch(c colorspace.RGB) Patch {
	lab := c.OKLab()
	return Patch{Color: Color{RGB: c}, Lab: lab, Names: lab.Memberships()}
}

// Membership is how well a basic name fits a color, as a descriptor keeps it.
type Membership struct {
	Name       colorspace.Name
	Fifteenths int
}

// TopNames returns a color's two best names. The first always has more than half, so that a filter sees it.
func TopNames(memberships *[colorspace.NameCount]float64) [2]Membership {
	best := slices.Index(memberships[:], slices.Max(memberships[:]))
	others := *memberships
	others[best] = -1
	next := slices.Index(others[:], slices.Max(others[:]))
	greater := max(int(15*memberships[best]+0.6), 8)
	lesser := min(int(15*others[next]+0.5), 15-greater)
	return [2]Membership{{colorspace.Name(best), greater}, {colorspace.Name(next), lesser}}
}

// Options changes what Extract does.
type Options struct {
	// Patches is the most that there are; 0 means MaxPatches.
	Patches int
	// NoBackdrop makes all of the picture its subject.
	NoBackdrop bool
}

// extractor holds the memory that one extraction needs.
type extractor struct {
	stage      stage.Stage
	samples    samples
	drawing    drawing
	histogram  cluster.Histogram
	clustering cluster.Clustering
	// patchOf has the patch of each bin that the samples refer to.
	patchOf []uint8
}

var extractors = sync.Pool{New: func() any { return new(extractor) }}

// Extract returns the palette of a picture of any size.
func Extract(p *picture.Picture, options Options) (result Palette) {
	if p.Pixels() == 0 {
		return result
	}
	if max(p.Width, p.Height) > picture.WorkingSide {
		p = p.Reduce(picture.WorkingSide)
	}
	e := extractors.Get().(*extractor)
	defer extractors.Put(e)
	if options.NoBackdrop {
		e.stage.Clear()
	} else {
		e.stage.Find(p)
	}
	e.samples.takePhoto(p, &e.stage)
	if e.stage.HasGround && !e.samples.hasSubject(e.stage.Neutral) {
		e.stage.DropGround()
		e.samples.takePhoto(p, &e.stage)
	}
	var inks []ink
	if e.samples.lookDrawn(p, &e.stage) {
		inks = e.drawing.trace(p, &e.stage)
	}
	if len(inks) > 0 {
		e.samples.takeDrawing(p, &e.drawing)
	}
	e.samples.settleEnclosed(&e.stage, len(inks) > 0)

	isolated := e.stage.HasGround || e.samples.isCutOut()
	limit := cmp.Or(options.Patches, MaxPatches)
	isDrawing := e.samples.shareInInks() > 0.9
	if isDrawing {
		e.listInks(&result, inks, limit)
	} else {
		e.clusterColors(&result, inks, limit, isolated)
	}
	tally := e.samples.tally(e.patchOf, isolated)
	tally.fill(&result, &e.stage)
	if isolated {
		tally.readSubject(&result, isDrawing, isLit(&e.stage))
	} else {
		favorCenter(result.Patches)
	}
	result.sortPatches()
	return result
}

// isLit reports whether a subject is shown as shops show things, on a light ground or on none.
func isLit(s *stage.Stage) bool { return !s.HasGround || s.Neutral && s.Color.OKLab().L > 0.75 }

func (p *Palette) sortPatches() {
	p.Patches = slices.DeleteFunc(p.Patches, func(patch Patch) bool { return patch.Weight == 0 })
	slices.SortStableFunc(p.Patches, func(a, b Patch) int { return cmp.Compare(b.Weight, a.Weight) })
	slices.SortStableFunc(p.Subject, func(a, b subjectnet.Patch) int { return cmp.Compare(b.Share, a.Share) })
}

// clusterColors finds the colors of a photo. Where it has flat inks too, they keep their values.
func (e *extractor) clusterColors(result *Palette, inks []ink, limit int, isolated bool) {
	// In a scene, one color stands for light and shade. A product's navy must not blend with its black.
	reach := float32(0.2)
	if isolated {
		reach = 0.13
	}
	bins := e.samples.addTo(&e.histogram)
	c := &e.clustering
	c.Lead(&e.histogram, min(limit, LeadingColors), reach)
	c.Grow(limit, cluster.Distinct)
	result.Patches = make([]Patch, len(c.Clusters))
	for i := range c.Clusters {
		c.Clusters[i].Color = nearestLargeInk(inks, c.Clusters[i])
		result.Patches[i] = NewPatch(c.Clusters[i].Color)
	}
	e.patchOf = e.patchOf[:0]
	for bin := range uint16(bins) {
		e.patchOf = append(e.patchOf, uint8(c.Of(bin)))
	}
	leading := c.Summary(LeadingColors, reach)
	c.Grow(MaxColors, cluster.Discernible)
	result.Colors = make([]Color, len(leading), MaxColors)
	result.Leading = make([]float64, len(leading))
	for _, found := range c.Clusters {
		color := Color{found.Color, float64(found.Share)}
		rank := slices.IndexFunc(leading, func(other cluster.Cluster) bool { return other.Color == found.Color })
		if rank < 0 || result.Leading[rank] > 0 {
			result.Colors = append(result.Colors, color)
			continue
		}
		result.Colors[rank] = color
		result.Leading[rank] = max(float64(leading[rank].Share), 1e-9)
	}
}

// nearestLargeInk returns the ink that makes up much of a cluster, or else the cluster's own color.
func nearestLargeInk(inks []ink, c cluster.Cluster) colorspace.RGB {
	for _, ink := range inks {
		if stage.Difference(ink.color, c.Color) <= 20 && ink.share > 0.3*float64(c.Share) {
			return ink.color
		}
	}
	return c.Color
}

// listInks makes a drawing's inks its colors. Those that are too many for the patches join the most similar one.
func (e *extractor) listInks(result *Palette, inks []ink, limit int) {
	weights := e.samples.binByInk(inks)
	var order []int
	for i, weight := range weights {
		if weight > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	var patchInks []ink
	for rank, i := range order {
		if rank < MaxColors {
			result.Colors = append(result.Colors, Color{inks[i].color, weights[i]})
		}
		if rank < limit {
			patchInks = append(patchInks, inks[i])
			result.Patches = append(result.Patches, NewPatch(inks[i].color))
		}
	}
	e.patchOf = e.patchOf[:0]
	for _, ink := range inks {
		e.patchOf = append(e.patchOf, uint8(nearestInk(patchInks, ink.color)))
	}
}
