package color

import (
	"encoding/binary"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/method/internal/boxtree"
)

// accelerator has the rows in another order, in which each block of 16 positions holds similar pictures:
//
//	planes     each but the sRGB ones, transposed so that the kernels measure a block at once
//	traits     each a byte for every position
//	origins    the row that each position stands for, as a uint32
//	summaries  each a byte for every block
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
	traitsSection    = scannedPlanes * slots
	originsSection   = traitsSection + traitCount
	summariesSection = originsSection + originSize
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

func (a *accelerator) summary(summary int) []byte {
	return a.Slice(summariesSection*a.length+summary*a.length/lanes, a.length/lanes)
}

func (colorMethod) Accelerate(rows []byte) []byte {
	count := len(rows) / width
	if count == 0 {
		return nil
	}
	length := padded(count)
	bytes := make([]byte, length*summariesSection+summaryOf(len(probes()), 0)*length/lanes)
	a := accelerator{method.NewBlob(bytes, nil), length}
	order := boxtree.Order(boxtree.Vectors{Count: count, Axes: outlineAxes, Read: func(row int, outline []uint16) {
		view(rows[row*width:]).outline(outline)
	}}, lanes)
	for position, row := range order {
		a.transpose(position, view(rows[int(row)*width:]))
		binary.LittleEndian.PutUint32(a.origins(position, 1), row)
	}
	// So many rows stay in the cache while every probe is measured.
	const run = 8 * leafRows
	for first := 0; first < length; first += run {
		a.summarize(first, min(run, length-first))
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
	for trait := range traitCount {
		a.trait(trait, position, 1)[0] = d[traitsOffset+trait]
	}
}
