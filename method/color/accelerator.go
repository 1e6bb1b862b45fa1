package color

import (
	"encoding/binary"
	"math"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/method/internal/boxtree"
)

// accelerator has the rows in another order, in which each block of 16 positions holds similar pictures:
//
//	planes     each but the sRGB ones, transposed so that the kernels measure a block at once
//	traits     each a byte for every position
//	origins    the row that each position stands for, as a uint32
//	maxima     lists with a byte for every block; see [envelopes]
type accelerator struct {
	method.Blob
	// length is the number of positions, padded to whole leaves.
	length int
}

const (
	lanes = kernel.PaletteLanes
	// A leaf is the positions that a scan visits together.
	leafRows      = 64
	leafBlocks    = leafRows / lanes
	scannedPlanes = rgbPlanes
	originSize    = 4
	// The offsets of the sections, for each position.
	traitsSection  = scannedPlanes * slots
	originsSection = traitsSection + scannedTraitCount
	maximaSection  = originsSection + originSize
)

func padded(rows int) int { return (rows + leafRows - 1) / leafRows * leafRows }

func (a *accelerator) plane(plane, first, count int) []byte {
	return a.Slice((plane*a.length+first)*slots, count*slots)
}

func (a *accelerator) trait(trait, first, count int) []byte {
	return a.Slice((traitsSection+trait)*a.length+first, count)
}

func (a *accelerator) origins(first, count int) []byte {
	return a.Slice(originsSection*a.length+originSize*first, originSize*count)
}

func (a *accelerator) maxima(list int) []byte {
	return a.Slice(maximaSection*a.length+list*a.length/lanes, a.length/lanes)
}

func (colorMethod) Accelerate(rows []byte) []byte {
	count := len(rows) / width
	if count == 0 {
		return nil
	}
	length := padded(count)
	bytes := make([]byte, length*maximaSection+maximaOf(len(envelopes())+len(paletteEnvelopes()), 0)*length/lanes)
	a := accelerator{method.NewBlob(bytes, nil), length}
	read := func(row int, outline []uint16) { view(rows[row*width:]).outline(outline) }
	order := boxtree.Order(boxtree.Vectors{Count: count, Axes: outlineAxes, Read: read}, lanes)
	for position, row := range order {
		a.transpose(position, view(rows[int(row)*width:]))
		binary.LittleEndian.PutUint32(a.origins(position, 1), row)
	}
	// So many rows stay in the cache while every envelope is measured.
	const run = 8 * leafRows
	for first := 0; first < length; first += run {
		a.findMaxima(first, min(run, length-first))
	}
	return bytes
}

func (a *accelerator) transpose(position int, d *descriptor) {
	lane := position % lanes
	for plane := range scannedPlanes {
		block := a.plane(plane, position-lane, lanes)
		for slot, value := range d.plane(plane) {
			block[slot*lanes+lane] = value
		}
	}
	for trait, value := range d.traits() {
		a.trait(trait, position, 1)[0] = value
	}
}

// An outline has the shares of the basic names, of grays by lightness, of dull colors by hue and
// lightness, and of vivid ones by hue. Then comes the lightness down the middle of the grid.
const (
	grayAxes    = int(colorspace.NameCount)
	dullAxes    = grayAxes + 5
	vividAxes   = dullAxes + 4*3
	layoutAxes  = vividAxes + 6
	outlineAxes = layoutAxes + gridSide
)

// outline writes the point by which a picture is stored with similar ones. It affects speed alone.
func (d *descriptor) outline(outline []uint16) {
	const grayChroma, dullChroma = 0.027 * chromaScale, 0.076 * chromaScale
	var shares [layoutAxes]int
	clear(outline)
	for slot, share := range d.plane(sharePlane) {
		lightness := int(d.plane(lightnessPlane)[slot])
		hue := int(d.plane(huePlane)[slot])
		axis := vividAxes + hue*6/256
		if chroma := float64(d.plane(chromaPlane)[slot]); chroma < grayChroma {
			axis = grayAxes + lightness*5/256
		} else if chroma < dullChroma {
			axis = dullAxes + hue*4/256*3 + max(lightness-40, 0)*3/216
		}
		shares[axis] += int(share)
		shares[d.plane(firstNamePlane)[slot]>>4] += int(share)
		for band := range gridSide {
			plane, shift := coverNibble(band*gridSide + 1)
			outline[layoutAxes+band] += uint16(int(d.plane(plane)[slot]>>shift&15) * lightness * 12)
		}
	}
	for axis, share := range shares {
		outline[axis] = uint16(math.MaxUint16 * math.Sqrt(float64(min(share, wholeShare))/wholeShare))
	}
}
