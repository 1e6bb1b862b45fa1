package color

import (
	"math"
	"slices"
)

// fill writes the patches to a zeroed descriptor.
func (d *descriptor) fill(patches []patch, behind patch, prominence float64) {
	var all [slots]patch
	copy(all[:], patches)
	all[backdropSlot] = behind
	var weights, saliences [MaxColors]float64
	area := behind.weight
	for slot, p := range patches {
		weights[slot], saliences[slot] = p.weight, p.salience
		area += p.cells.sum()
	}
	apportion(d.plane(sharePlane)[:], weights[:], wholeShare)
	apportion(d.plane(saliencePlane)[:], saliences[:], int(prominence*wholeShare+0.5))
	if behind.weight > 0 {
		share := uint8(min(max(math.Round(wholeShare*behind.weight/area), 1), wholeShare-1))
		// No more than that, so that a color's mass lies between those with and without the backdrop, which bound the scan.
		interior := min(share, uint8(math.Round(wholeShare*behind.enclosed/(area-behind.weight+behind.enclosed))))
		d.plane(sharePlane)[backdropSlot], d.plane(saliencePlane)[backdropSlot] = share, interior
	}
	for slot, p := range all {
		if p.weight > 0 {
			d.setColor(slot, &p)
		}
	}
	for cell := range cellCount {
		const fullCell = 255 * sampleSide * sampleSide / cellCount
		var covers [slots]float64
		var nibbles [slots]uint8
		covered := 0.0
		for slot := range all {
			covers[slot] = all[slot].cells[cell]
			covered += covers[slot]
		}
		roundShares(nibbles[:], covers[:], max(1, int(wholeNibble*covered/fullCell+0.5)))
		plane, shift := coverNibble(cell)
		for slot, nibble := range nibbles {
			d.plane(plane)[slot] |= nibble << shift
		}
	}
	d.setTraits()
}

// roundShares divides whole in proportion to the weights, by largest remainders.
func roundShares(dst []uint8, weights []float64, whole int) {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	if total == 0 {
		return
	}
	var remainders [slots]float64
	left := whole
	for i, weight := range weights {
		exact := weight / total * float64(whole)
		dst[i] = uint8(exact)
		remainders[i], left = exact-float64(dst[i]), left-int(dst[i])
	}
	for range left {
		largest := 0
		for i, remainder := range remainders {
			if remainder > remainders[largest] {
				largest = i
			}
		}
		dst[largest]++
		remainders[largest] = -1
	}
}

// apportion is roundShares, but lets no weight vanish: the largest gives up what that takes.
func apportion(dst []uint8, weights []float64, whole int) {
	roundShares(dst, weights, whole)
	for i, weight := range weights {
		if weight > 0 && dst[i] == 0 {
			dst[slices.Index(dst, slices.Max(dst))]--
			dst[i]++
		}
	}
}
