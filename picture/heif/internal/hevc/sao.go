package hevc

import (
	"image"
	"slices"
)

// saoParameters are for one component of a CTU (8.7.3).
type saoParameters struct {
	kind uint8
	// class is the first band, or the direction in which an edge offset compares samples.
	class   uint8
	offsets [4]int16
}

// The types of SAO. A band offset changes four of the 32 bands of levels, and an edge offset valleys and peaks.
const (
	saoOff = iota
	saoBand
	saoEdge
)

// readSAO reads the parameters of the CTU at an address, whose corner is (x, y) (7.3.8.3).
func (d *decoder) readSAO(address, x, y int) {
	all := &d.ctus[address].sao
	switch {
	case d.slice.hasSAO == [3]bool{}:
	case d.isAvailable(x-1, y) && d.flag(ctxSAOMerge):
		*all = d.ctus[address-1].sao
	case d.isAvailable(x, y-1) && d.flag(ctxSAOMerge):
		*all = d.ctus[address-d.widthInCTUs].sao
	default:
		for c := range d.Components {
			if c == 2 {
				all[c] = all[1]
			} else if d.slice.hasSAO[c] && d.flag(ctxSAOType) {
				all[c].kind = saoBand + uint8(d.cabac.bypass(1))
			}
			if all[c].kind != saoOff {
				d.readSAOOffsets(&all[c], c)
			}
		}
	}
}

func (d *decoder) readSAOOffsets(o *saoParameters, component int) {
	for i := range o.offsets {
		o.offsets[i] = int16(d.cabac.bypassUnary(1<<(min(d.Depth, 10)-5)-1)) << d.slice.saoShifts[component]
	}
	for i, value := range o.offsets {
		if o.kind == saoEdge && i >= 2 || o.kind == saoBand && value != 0 && d.cabac.bypass(1) == 1 {
			o.offsets[i] = -value
		}
	}
	if o.kind == saoBand {
		o.class = uint8(d.cabac.bypass(5))
	} else if component < 2 {
		o.class = uint8(d.cabac.bypass(2))
	}
}

func (d *decoder) applySAO() {
	for c, plane := range d.planes[:d.Components] {
		if !slices.ContainsFunc(d.ctus, func(t ctu) bool { return t.sao[c].kind != saoOff }) {
			continue
		}
		d.deblocked = append(d.deblocked[:0], plane.Samples...)
		shift := d.Shift(c)
		size := image.Pt(1<<(d.ctuLog-shift.X), 1<<(d.ctuLog-shift.Y))
		for address := range d.ctus {
			corner := image.Pt(address%d.widthInCTUs*size.X, address/d.widthInCTUs*size.Y)
			area := image.Rectangle{corner, corner.Add(size)}.Intersect(image.Rectangle{Max: d.sizeOf(c)})
			switch t := &d.ctus[address]; t.sao[c].kind {
			case saoBand:
				d.applyBandOffset(plane, area, &t.sao[c])
			case saoEdge:
				d.applyEdgeOffset(c, area, t)
			}
			if d.ctus[address].slice.hasTransquantBypass || d.pcm.unfiltered {
				d.restoreUnfiltered(c, area)
			}
		}
	}
}

func (d *decoder) applyBandOffset(plane Plane, area image.Rectangle, o *saoParameters) {
	var byBand [32]int32
	for i, value := range o.offsets {
		byBand[(int(o.class)+i)%32] = int32(value)
	}
	shift, highest := uint(d.Depth-5)&15, int32(1)<<d.Depth-1
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := plane.row(y, area.Max.X)[area.Min.X:]
		for x, sample := range row {
			row[x] = uint16(clamp(int32(sample)+byBand[sample>>shift%32], 0, highest))
		}
	}
}

// applyEdgeOffset compares each sample with two neighbors. One whose neighbor is out of reach stays as it is.
func (d *decoder) applyEdgeOffset(component int, area image.Rectangle, t *ctu) {
	plane, o := d.planes[component], &t.sao[component]
	to := [4]image.Point{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}[o.class]
	step, highest := to.Y*plane.Stride+to.X, int32(1)<<d.Depth-1
	byCategory := [8]int32{int32(o.offsets[0]), int32(o.offsets[1]), 0, int32(o.offsets[2]), int32(o.offsets[3])}
	sign := func(x int32) int32 { return x>>31 | int32(uint32(-x)>>31) }
	reaches := func(p image.Point) bool { return p.In(area) || d.reaches(t, component, p) }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		// Between the first and the last column, all samples have their neighbors in the same CTUs.
		columns := [4]int{area.Min.X, area.Min.X + 1, area.Max.X - 1, area.Max.X}
		for i, x := range columns[:3] {
			if first := image.Pt(x, y); !reaches(first.Add(to)) || !reaches(first.Sub(to)) {
				continue
			}
			at := y*plane.Stride + x
			row := plane.Samples[at:][:columns[i+1]-x]
			before, after := d.deblocked[at-step:][:len(row)], d.deblocked[at+step:][:len(row)]
			for j, sample := range row {
				own := int32(sample)
				category := 2 + sign(own-int32(before[j])) + sign(own-int32(after[j]))
				row[j] = uint16(clamp(own+byCategory[category&7], 0, highest))
			}
		}
	}
}

// reaches reports whether the SAO of a CTU may depend on a sample outside it.
func (d *decoder) reaches(t *ctu, component int, sample image.Point) bool {
	if !sample.In(image.Rectangle{Max: d.sizeOf(component)}) {
		return false
	}
	shift := d.Shift(component)
	return canFilterBetween(t, d.ctuAt(sample.X<<shift.X, sample.Y<<shift.Y))
}

// restoreUnfiltered undoes SAO in the CUs that keep their exact samples.
func (d *decoder) restoreUnfiltered(component int, area image.Rectangle) {
	plane, shift := d.planes[component], d.Shift(component)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if d.cellAt(x<<shift.X, y<<shift.Y).flags&unfiltered != 0 {
				plane.Samples[y*plane.Stride+x] = d.deblocked[y*plane.Stride+x]
			}
		}
	}
}
