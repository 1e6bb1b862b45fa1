package hevc

import (
	"image"
	"slices"
)

// offsets are the sample adaptive offsets of one component of a tree (8.7.3).
type offsets struct {
	kind uint8
	// choice is the first band, or the direction in which samples are compared.
	choice uint8
	values [4]int16
}

// The kinds of offsets: for four of the 32 bands of levels, or for valleys and peaks.
const (
	noOffsets = iota
	byBand
	byShape
)

// readOffsets reads those of the tree at an address, whose corner is (x, y) (7.3.8.3).
func (d *decoder) readOffsets(address, x, y int) {
	all := &d.trees[address].offsets
	switch {
	case d.slice.hasOffsets == [3]bool{}:
	case d.isAvailable(x-1, y) && d.flag(mergeOffsetsBit):
		*all = d.trees[address-1].offsets
	case d.isAvailable(x, y-1) && d.flag(mergeOffsetsBit):
		*all = d.trees[address-d.across].offsets
	default:
		for c := range d.Components {
			if c == 2 {
				all[c] = all[1]
			} else if d.slice.hasOffsets[c] && d.flag(offsetKindBit) {
				all[c].kind = byBand + uint8(d.cabac.raw(1))
			}
			if all[c].kind != noOffsets {
				d.readOffsetValues(&all[c], c)
			}
		}
	}
}

func (d *decoder) readOffsetValues(o *offsets, component int) {
	for i := range o.values {
		o.values[i] = int16(d.cabac.rawOnes(1<<(min(d.Depth, 10)-5)-1)) << d.slice.offsetShifts[component]
	}
	for i, value := range o.values {
		if o.kind == byShape && i >= 2 || o.kind == byBand && value != 0 && d.cabac.raw(1) == 1 {
			o.values[i] = -value
		}
	}
	if o.kind == byBand {
		o.choice = uint8(d.cabac.raw(5))
	} else if component < 2 {
		o.choice = uint8(d.cabac.raw(2))
	}
}

func (d *decoder) addOffsets() {
	for c, plane := range d.planes[:d.Components] {
		if !slices.ContainsFunc(d.trees, func(t tree) bool { return t.offsets[c].kind != noOffsets }) {
			continue
		}
		d.spare = append(d.spare[:0], plane.Samples...)
		shift := d.Shift(c)
		size := image.Pt(1<<(d.treeLog-shift.X), 1<<(d.treeLog-shift.Y))
		for address := range d.trees {
			corner := image.Pt(address%d.across*size.X, address/d.across*size.Y)
			area := image.Rectangle{corner, corner.Add(size)}.Intersect(image.Rectangle{Max: d.sizeOf(c)})
			switch t := &d.trees[address]; t.offsets[c].kind {
			case byBand:
				d.addByBand(plane, area, &t.offsets[c])
			case byShape:
				d.addByShape(c, area, t)
			}
			if d.trees[address].slice.hasLossless || d.pcm.unfiltered {
				d.restoreUnfiltered(c, area)
			}
		}
	}
}

func (d *decoder) addByBand(plane Plane, area image.Rectangle, o *offsets) {
	var byBand [32]int32
	for i, value := range o.values {
		byBand[(int(o.choice)+i)%32] = int32(value)
	}
	shift, highest := uint(d.Depth-5)&15, int32(1)<<d.Depth-1
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := plane.row(y, area.Max.X)[area.Min.X:]
		for x, sample := range row {
			row[x] = uint16(clamp(int32(sample)+byBand[sample>>shift%32], 0, highest))
		}
	}
}

// addByShape compares each sample with two neighbors. One whose neighbor is out of reach stays as it is.
func (d *decoder) addByShape(component int, area image.Rectangle, t *tree) {
	plane, o := d.planes[component], &t.offsets[component]
	to := [4]image.Point{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}[o.choice]
	step, highest := to.Y*plane.Stride+to.X, int32(1)<<d.Depth-1
	byShape := [8]int32{int32(o.values[0]), int32(o.values[1]), 0, int32(o.values[2]), int32(o.values[3])}
	sign := func(x int32) int32 { return x>>31 | int32(uint32(-x)>>31) }
	reaches := func(p image.Point) bool { return p.In(area) || d.reaches(t, component, p) }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		// Between the first and the last column, all samples have their neighbors in the same trees.
		columns := [4]int{area.Min.X, area.Min.X + 1, area.Max.X - 1, area.Max.X}
		for i, x := range columns[:3] {
			if first := image.Pt(x, y); !reaches(first.Add(to)) || !reaches(first.Sub(to)) {
				continue
			}
			at := y*plane.Stride + x
			row := plane.Samples[at:][:columns[i+1]-x]
			before, after := d.spare[at-step:][:len(row)], d.spare[at+step:][:len(row)]
			for j, sample := range row {
				own := int32(sample)
				shape := 2 + sign(own-int32(before[j])) + sign(own-int32(after[j]))
				row[j] = uint16(clamp(own+byShape[shape&7], 0, highest))
			}
		}
	}
}

// reaches reports whether the offsets of a tree may depend on a sample outside it.
func (d *decoder) reaches(t *tree, component int, sample image.Point) bool {
	if !sample.In(image.Rectangle{Max: d.sizeOf(component)}) {
		return false
	}
	shift := d.Shift(component)
	return canFilterBetween(t, d.treeAt(sample.X<<shift.X, sample.Y<<shift.Y))
}

// restoreUnfiltered takes the offsets back from the units that keep their exact samples.
func (d *decoder) restoreUnfiltered(component int, area image.Rectangle) {
	plane, shift := d.planes[component], d.Shift(component)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if d.cellAt(x<<shift.X, y<<shift.Y).flags&unfiltered != 0 {
				plane.Samples[y*plane.Stride+x] = d.spare[y*plane.Stride+x]
			}
		}
	}
}
