package palette

import (
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/stage"
)

// inksNear returns the inks within two pixels of one.
func (d *drawing) inksNear(at int) (near inkSet) {
	x, y := at%d.width, at/d.width
	for row := max(y-2, 0); row <= min(y+2, d.height-1); row++ {
		for _, px := range d.pixels[row*d.width:][max(x-2, 0):min(x+3, d.width)] {
			near |= 1 << px.ink
		}
	}
	return near &^ (1 << noInk)
}

// mix finds the blend of two colors that is nearest to a third. It returns how much of the second
// color that has, from 0 to 1, and whether it is near enough for the third to be such a blend.
func mix(from, to, c colorspace.RGB) (part, miss float64, isBlend bool) {
	offset := func(c colorspace.RGB) [3]float64 {
		return [3]float64{
			float64(c.R) - float64(from.R), float64(c.G) - float64(from.G), float64(c.B) - float64(from.B),
		}
	}
	span, way := offset(to), offset(c)
	squaredSpan := span[0]*span[0] + span[1]*span[1] + span[2]*span[2]
	part = min(max((span[0]*way[0]+span[1]*way[1]+span[2]*way[2])/max(squaredSpan, 1), 0), 1)
	for channel := range span {
		miss = max(miss, math.Abs(way[channel]-part*span[channel]))
	}
	// Blending in linear light, and JPEG's coarser color, both bend the line between the two.
	return part, miss, miss <= ringing+0.1*math.Sqrt(squaredSpan)
}

// resolve returns the ink that a pixel at an edge has most of, and whether it is a blend of that with another.
// One of the two must be near it. The other need not be, since a thin line has few pure pixels.
func (d *drawing) resolve(at int) (ink uint8, isBlend bool) {
	// strangeness is what it counts against an ink that it is not near.
	const strangeness = 8
	near := d.inksNear(at)
	ink = noInk
	least := math.Inf(1)
	for first := range near.all() {
		for second := range d.inks {
			part, miss, blends := mix(d.colorOf(first), d.colorOf(second), d.pixels[at].color)
			if near>>second&1 == 0 {
				miss += strangeness
			}
			if miss < least {
				least = miss
				isBlend = blends
				ink = uint8(first)
				if part >= 0.5 {
					ink = uint8(second)
				}
			}
		}
	}
	return ink, isBlend
}

// findLineInks adds the inks of lines so thin or so compressed that they have no exact color.
// Their pixels lie on a ray from the color behind them, and the ink is at its end.
func (d *drawing) findLineInks() {
	behind := groundInk
	if !d.hasGround {
		if len(d.inks) == 0 {
			return
		}
		behind = 0
	}
	from := d.colorOf(behind)
	var loose []int
	for at := range d.pixels {
		if px := &d.pixels[at]; px.isOpen() && !px.solid && stage.Difference(px.color, from) > 2*ringing {
			if _, isBlend := d.resolve(at); !isBlend {
				loose = append(loose, at)
			}
		}
	}
	slices.SortStableFunc(loose, func(a, b int) int {
		return stage.Difference(d.pixels[b].color, from) - stage.Difference(d.pixels[a].color, from)
	})
	const rays, fewest = 12, 12
	for range rays {
		if len(loose) < fewest || len(d.inks) == maxInks {
			break
		}
		end := d.pixels[loose[0]].color
		var ray []colorspace.RGB
		onGround := 0
		loose = slices.DeleteFunc(loose, func(at int) bool {
			_, _, onRay := mix(from, end, d.pixels[at].color)
			if onRay {
				ray = append(ray, d.pixels[at].color)
				onGround += int(d.inksNear(at) >> behind & 1)
			}
			return onRay
		})
		if len(ray) < fewest || 10*onGround < 8*len(ray) {
			continue
		}
		line := ink{color: plateau(ray, from), pixels: len(ray), estimated: true}
		if !d.isKnown(line) {
			d.inks = append(d.inks, line)
		}
	}
	d.label()
}

// plateau returns the color at which a ray is densest near its end. JPEG overshoots in a few pixels beyond that.
func plateau(ray []colorspace.RGB, from colorspace.RGB) colorspace.RGB {
	size := 2 + len(ray)/8
	extent := func(first int) int {
		return stage.Difference(ray[first], from) - stage.Difference(ray[first+size-1], from)
	}
	densest := 0
	for first := range len(ray) / 4 {
		if extent(first) < extent(densest) {
			densest = first
		}
	}
	return stage.Median(ray[densest:][:size])
}

// dropBlends removes the inks that only arise where two others meet, by blending or by ringing.
func (d *drawing) dropBlends() {
	var blends []int
	for i, candidate := range d.inks {
		if candidate.isThin() && (d.isBlend(i) || d.isCrossing(candidate) || d.isHalo(candidate)) {
			blends = append(blends, i)
		}
	}
	for _, i := range slices.Backward(blends) {
		d.inks = slices.Delete(d.inks, i, i+1)
	}
	if len(blends) > 0 {
		d.label()
	}
}

// isCrossing reports whether an estimated ink is so rare beside another that it comes from where lines cross.
func (d *drawing) isCrossing(candidate ink) bool {
	dwarfs := func(other ink) bool { return other.estimated && other.pixels > 6*candidate.pixels }
	return candidate.estimated && slices.ContainsFunc(d.inks, dwarfs)
}

// isHalo reports whether an ink is the faint tint that JPEG leaves on the ground beside a colored line.
func (d *drawing) isHalo(candidate ink) bool {
	return d.hasGround && stage.Difference(candidate.color, d.ground) <= 2*ringing &&
		stage.TintDifference(candidate.color, d.ground) > 2*noise
}

// isBlend reports whether an ink lies where two others meet, and is a mix of them or almost one of them.
func (d *drawing) isBlend(candidate int) bool {
	var surroundings []inkSet
	var neighbors inkSet
	for at := range d.pixels {
		if int(d.pixels[at].ink) == candidate {
			near := d.inksNear(at) &^ (1 << candidate)
			surroundings = append(surroundings, near)
			neighbors |= near
		}
	}
	// liesBetween asks whether many of its pixels are near both an ink and one of some others.
	liesBetween := func(first int, others inkSet) bool {
		count := 0
		for _, near := range surroundings {
			if near>>first&1 != 0 && near&others != 0 {
				count++
			}
		}
		return 5*count >= 2*len(surroundings) && count > 0
	}
	own := d.inks[candidate]
	for first := range neighbors.all() {
		// In a fine pattern of three colors, the middle one is as common as the others.
		if first != groundInk && 7*d.inks[first].pixels <= 10*own.pixels {
			continue
		}
		rings := stage.Difference(d.colorOf(first), own.color) <= 3*ringing
		var others inkSet
		for second := range (neighbors &^ (1 << first)).all() {
			part, _, blends := mix(d.colorOf(first), d.colorOf(second), own.color)
			if rings || blends && part > 0 && part < 1 {
				others |= 1 << second
			}
		}
		if liesBetween(first, others) {
			return true
		}
	}
	return false
}

// resolveEdges gives every pixel at an edge to an ink or to the ground, and every inked pixel its ink's color.
func (d *drawing) resolveEdges() {
	resolved := map[int]uint8{}
	for at := range d.pixels {
		if px := &d.pixels[at]; px.isOpen() && !px.solid {
			resolved[at], _ = d.resolve(at)
		}
	}
	for at, ink := range resolved {
		d.pixels[at].ink = ink
	}
	var counts [noInk + 1]float64
	subject := 0.0
	for i := range d.pixels {
		px := &d.pixels[i]
		switch {
		case px.role != stage.Subject || px.alpha == 0:
			continue
		case px.ink == groundInk:
			px.role = stage.Ground
			continue
		case px.ink != noInk:
			px.color = d.inks[px.ink].color
		}
		counts[px.ink]++
		subject++
	}
	for i := range d.inks {
		d.inks[i].share = counts[i] / max(subject, 1)
	}
}
