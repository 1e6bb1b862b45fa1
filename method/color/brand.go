package color

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/query"
)

// brandTerm returns a term that counts the swatches within a CIEDE2000 difference of a color.
// That formula is too slow for a scan, so the term's matcher first picks the swatches that may be within it.
func brandTerm(brand query.Within, background method.Background) term {
	m := around(brand.Color, typedLooseness)
	cut := 0.8 * leastMatchWithin(&m, brand)
	if cut < 0.002 {
		m = matcher{box: everyColor}
	}
	t := newTerm(m, counting{cut, kernel.PaletteOne}, 0, background)
	t.brand = &brand
	return t
}

// leastMatchWithin returns the lowest match of a color within the difference, or just beyond it.
// It flood-fills a lattice in sRGB, from the brand's color outward.
func leastMatchWithin(m *matcher, brand query.Within) float64 {
	step := max(1, int(1.2*brand.Difference))
	seen := map[colorspace.RGB]bool{brand.Color: true}
	queue := []colorspace.RGB{brand.Color}
	least := int16(kernel.PaletteOne)
	for next := 0; next < len(queue); next++ {
		c := queue[next]
		least = min(least, m.box.Match(polarBytes(c.OKLab())))
		if c.CIEDE2000(brand.Color) > brand.Difference {
			continue
		}
		for direction := range 27 {
			move := func(level uint8, sign int) uint8 { return uint8(min(max(int(level)+(sign%3-1)*step, 0), 255)) }
			neighbor := colorspace.RGB{R: move(c.R, direction), G: move(c.G, direction/3), B: move(c.B, direction/9)}
			if !seen[neighbor] {
				seen[neighbor] = true
				queue = append(queue, neighbor)
			}
		}
	}
	return fraction(least)
}

// dropUnlikeBrand clears the matches of the swatches that are not within the term's difference.
func (t *term) dropUnlikeBrand(d *descriptor, matches *[slots]int16) {
	for slot, match := range matches {
		if match <= t.tally.Cut || d.color(slot).CIEDE2000(t.brand.Color) > t.brand.Difference {
			matches[slot] = 0
		}
	}
}
