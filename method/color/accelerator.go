package color

import (
	"encoding/binary"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
)

// accelerator has the rows in another order, in which each block of 16 holds similar pictures.
// It is a series of sections, each with so many bytes for every block. After them come the
// lists of maxima, each with one byte for every block; see [envelope].
type accelerator struct {
	method.Blob
	// blocks is their number, padded to whole leaves.
	blocks int
}

const (
	lanes = kernel.Lanes
	// A leaf is the blocks that a scan visits together while it looks for its first hits.
	leafBlocks = 4
	originSize = 4
)

// The sections. Those before the origins are laid out as the kernels want them.
const (
	// colorSection has the planes of lightness, chroma and hue.
	colorSection = iota
	firstNameSection
	secondNameSection
	shareSection
	salienceSection
	skinSection
	// bandSections have the covers, one for each row of the grid.
	bandSections
	// originSection has the row that each picture has in the segment, as a uint32.
	originSection = bandSections + gridSide
	// traitSections have a byte for each picture, one for each trait.
	traitSections = originSection + 1
	// nameSections have the bucket of each picture's mass and peak, for each of the [storedNames].
	nameSections = traitSections + scannedTraitCount
	sectionCount = nameSections + 2*int(colorspace.NameCount)
)

// sectionOf says which section holds each of the descriptor's planes that has its own.
var sectionOf = [planeCount]int{
	firstNamePlane: firstNameSection, secondNamePlane: secondNameSection,
	sharePlane: shareSection, saliencePlane: salienceSection, skinPlane: skinSection,
}

// sectionBytes is what one block takes of a section.
func sectionBytes(section int) int {
	switch {
	case section == colorSection:
		return kernel.ColorBytes
	case section < bandSections:
		return kernel.PlaneBytes
	case section < originSection:
		return kernel.BandBytes
	case section == originSection:
		return lanes * originSize
	}
	return lanes
}

// bytesBefore is what one block takes of all the sections before each.
var bytesBefore = func() (before [sectionCount + 1]int) {
	for section := range sectionCount {
		before[section+1] = before[section] + sectionBytes(section)
	}
	return before
}()

func blocksFor(rows int) int {
	const leafRows = leafBlocks * lanes
	return (rows + leafRows - 1) / leafRows * leafBlocks
}

// offset is where a block lies in a section.
func (a *accelerator) offset(section, block int) int {
	return bytesBefore[section]*a.blocks + block*sectionBytes(section)
}

func (a *accelerator) block(section int, block int32) []byte {
	return a.Slice(a.offset(section, int(block)), sectionBytes(section))
}

// span returns as much of a section as the kernels want for a batch.
func (a *accelerator) span(section int, blocks batch) []byte {
	start := a.offset(section, int(blocks[0]))
	end := a.offset(section, int(blocks[len(blocks)-1])+1)
	return a.Slice(start, end-start+lanes)
}

func (a *accelerator) maxima(list int) []byte {
	return a.Slice((bytesBefore[sectionCount]+list)*a.blocks, a.blocks)
}

func originOf(origins []byte, lane int) int {
	return int(binary.LittleEndian.Uint32(origins[lane*originSize:]))
}

func (colorMethod) Accelerate(rows []byte) []byte {
	if len(rows) == 0 {
		return nil
	}
	blocks := blocksFor(len(rows) / width)
	bytes := make([]byte, (bytesBefore[sectionCount]+listCount())*blocks)
	a := accelerator{method.NewBlob(bytes, nil), blocks}
	for position, row := range similarOrder(rows) {
		block := int32(position / lanes)
		lane := position % lanes
		a.put(block, lane, view(rows[int(row)*width:]))
		binary.LittleEndian.PutUint32(a.block(originSection, block)[lane*originSize:], row)
	}
	a.findMaxima()
	return bytes
}

// put writes a picture into a lane of a block.
func (a *accelerator) put(block int32, lane int, d *descriptor) {
	transpose := func(to []byte, plane int) {
		for slot, value := range d.plane(plane) {
			to[slot*lanes+lane] = value
		}
	}
	for i, plane := range [...]int{lightnessPlane, chromaPlane, huePlane} {
		transpose(a.block(colorSection, block)[i*kernel.PlaneBytes:], plane)
	}
	for _, plane := range [...]int{firstNamePlane, secondNamePlane, sharePlane, saliencePlane, skinPlane} {
		transpose(a.block(sectionOf[plane], block), plane)
	}
	for cell := range cellCount {
		covers := a.block(bandSections+cell/gridSide, block)[cell%gridSide*kernel.CellBytes:]
		plane, shift := coverNibble(cell)
		for slot, both := range d.plane(plane) {
			kernel.PutCover(covers, lane, slot, both>>shift&15)
		}
	}
	for trait, value := range d.traits() {
		a.block(traitSections+trait, block)[lane] = value
	}
}
