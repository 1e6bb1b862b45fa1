package color

import (
	"math"
	"math/cmplx"
	"sync"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/query"
)

// Color schemes and copy space are traits that a descriptor does not store, since they follow from
// its palette. The accelerator has them after the stored ones.
const (
	// schemeTraits has one for each [query.Scheme].
	schemeTraits = traitCount
	// plainTraits has one for each of plainAreas.
	plainTraits = schemeTraits + int(query.Triadic) + 1
	// anySideTrait is the best of the four sides.
	anySideTrait      = plainTraits + len(plainAreas)
	scannedTraitCount = anySideTrait + 1
)

// cellSet has a bit for each cell of the grid, row by row.
type cellSet uint16

const (
	allCells cellSet = 1<<cellCount - 1
	sides            = 4
)

// plainAreas are the four sides, and then each cell.
var plainAreas = [...]cellSet{0o111, 0o444, 0o007, 0o700, 1, 2, 4, 8, 16, 32, 64, 128, 256}

// traits returns the stored traits and those that follow from them, each from 0 to 255.
func (d *descriptor) traits() (traits [scannedTraitCount]uint8) {
	copy(traits[:], d[traitsOffset:][:traitCount])
	for scheme, fit := range d.schemeFits() {
		traits[schemeTraits+scheme] = traitByte(fit)
	}
	cells := d.cellSpreads()
	for i, area := range plainAreas {
		traits[plainTraits+i] = traitByte(cells.roomIn(area))
		if i < sides {
			traits[anySideTrait] = max(traits[anySideTrait], traits[plainTraits+i])
		}
	}
	return traits
}

func traitByte(fit float32) uint8 { return uint8(255*fit + 0.5) }

// traitOf returns the trait that a term measures.
func (d *descriptor) traitOf(t *term) uint8 {
	switch {
	case t.trait < traitCount:
		return d[traitsOffset+t.trait]
	case t.plainCells != 0:
		// The scan sees only the trait, of a part of the area, which this must not exceed.
		cells := d.cellSpreads()
		return traitByte(min(cells.roomIn(t.plainCells), cells.roomIn(plainAreas[t.trait-plainTraits])))
	}
	return d.traits()[t.trait]
}

// qualityTerm returns the term of a scheme or of copy space, and false for any other part.
func qualityTerm(part query.Part) (term, bool) {
	if scheme, ok := part.Color.(query.Scheme); ok {
		return traitTerm(schemeTraits+int(scheme), part.Amount), true
	}
	if part.Color != (query.CopySpace{}) {
		return term{}, false
	}
	t := traitTerm(anySideTrait, part.Amount)
	t.background = method.KeepBackground
	if part.Place == (query.Place{}) {
		return t, true
	}
	for cell, overlap := range gridOf(part.Place) {
		if overlap > 1e-6 {
			t.plainCells |= 1 << cell
		}
	}
	for i, area := range plainAreas {
		if area&^t.plainCells == 0 {
			t.trait = plainTraits + i
			break
		}
	}
	return t, true
}

// hueDirections has, for each hue byte, its direction in OKLab and on the painter's color wheel.
var hueDirections = sync.OnceValue(func() (all *[256]struct{ oklab, wheel complex64 }) {
	all = new([256]struct{ oklab, wheel complex64 })
	for hue := range all {
		degrees := float64(hue) * 360 / 256
		all[hue].oklab = complex64(cmplx.Rect(1, degrees*math.Pi/180))
		all[hue].wheel = complex64(cmplx.Rect(1, query.WheelAngle(degrees)*math.Pi/180))
	}
	return all
})

// schemeFits says how well the subject's hues fit each scheme, from 0 to 1.
//
// It uses their circular moments on the color wheel. The k-th moment is 1 when all hues lie on k
// evenly spaced directions, and near 0 when they are spread otherwise.
func (d *descriptor) schemeFits() (fits [query.Triadic + 1]float32) {
	var sums [3]complex64
	var total, colored float32
	for slot, share := range d.plane(sharePlane)[:backdropSlot] {
		c := d.polar(slot)
		weight := float32(share) / wholeShare * ramp(c.chroma, 0.02, 0.11)
		total += weight
		colored += float32(share) / wholeShare * ramp(c.chroma, 0.02, 0.07)
		power := complex(weight, 0)
		for k := range sums {
			power *= hueDirections()[c.hue].wheel
			sums[k] += power
		}
	}
	if total == 0 {
		return fits
	}
	moment := func(k int) float32 {
		return root(real(sums[k-1])*real(sums[k-1])+imag(sums[k-1])*imag(sums[k-1])) / total
	}
	first, second, third := moment(1), moment(2), moment(3)
	strength := root(min(total, 1))
	fits[query.Monochromatic] = ramp(first, 0.9, 0.995) * root(min(colored, 1))
	fits[query.Complementary] = ramp(second, 0.4, 0.95) * ramp(first, 0.9, 0.4) * strength
	fits[query.Analogous] = ramp(first, 0.65, 0.82) * ramp(second, 0.9, 0.68) * strength
	fits[query.Triadic] = ramp(third, 0.25, 0.85) * ramp(max(first, second), 0.6, 0.3) * strength
	return fits
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// spread has the sums from which the variance of some colors follows.
type spread struct{ weight, l, a, b, squares float32 }

func (s *spread) add(other *spread, weight float32) {
	s.weight += weight * other.weight
	s.l += weight * other.l
	s.a += weight * other.a
	s.b += weight * other.b
	s.squares += weight * other.squares
}

// plainness falls from 1 as the colors' standard deviation in OKLab grows. A transparent area is plain.
func (s *spread) plainness() float32 {
	// halfway is about the deviation of a sky that fades toward the horizon.
	const halfway = 0.05
	if s.weight == 0 {
		return 1
	}
	variance := max(0, s.squares-(s.l*s.l+s.a*s.a+s.b*s.b)/s.weight) / s.weight
	return 1 / (1 + variance/(halfway*halfway))
}

// cellSpreads has the colors of each cell, and how plain the whole picture is.
type cellSpreads struct {
	cells [cellCount]spread
	whole float32
}

func (d *descriptor) cellSpreads() (c cellSpreads) {
	for slot, share := range d.plane(sharePlane) {
		if share == 0 {
			continue
		}
		color := d.polar(slot)
		direction := hueDirections()[color.hue].oklab
		one := spread{
			weight: 1, l: color.lightness, a: color.chroma * real(direction), b: color.chroma * imag(direction),
			squares: color.lightness*color.lightness + color.chroma*color.chroma,
		}
		for cell := range c.cells {
			plane, shift := coverNibble(cell)
			if cover := d.plane(plane)[slot] >> shift & 15; cover > 0 {
				c.cells[cell].add(&one, float32(cover))
			}
		}
	}
	c.whole = c.plainness(allCells)
	return c
}

func (c *cellSpreads) plainness(area cellSet) float32 {
	var sum spread
	for cell := range c.cells {
		if area>>cell&1 != 0 {
			sum.add(&c.cells[cell], 1)
		}
	}
	return sum.plainness()
}

// roomIn says how well an area can take text: it is plain, and the picture has something elsewhere.
func (c *cellSpreads) roomIn(area cellSet) float32 { return c.plainness(area) * (1 - 0.25*c.whole) }
