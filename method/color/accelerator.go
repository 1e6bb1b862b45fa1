package color

import (
	"encoding/binary"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color/internal/kernel"
)

// accelerator has the rows in another order, in which each block of 16 positions holds similar pictures:
//
//	planes     each but the sRGB ones, transposed so that the kernels measure a block at once;
//	           a block's lightness, chroma and hue lie together, since they are read together
//	traits     each a byte for every position
//	origins    the row that each position stands for, as a uint32
//	maxima     lists with a byte for every block; see [envelope]
type accelerator struct {
	method.Blob
	// length is the number of positions, padded to whole leaves.
	length int
}

const (
	lanes = kernel.Lanes
	// A leaf is the positions that a scan visits together while it looks for its first hits.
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

// place returns the offset of a plane's first block, and the distance from each block to the next.
func (a *accelerator) place(plane int) (offset, stride int) {
	if plane <= huePlane {
		return plane * kernel.BlockBytes, kernel.ColorBytes
	}
	return plane * a.length * slots, kernel.BlockBytes
}

// plane returns as much of a plane as the kernels want for a batch. The lightness comes with chroma and hue.
func (a *accelerator) plane(plane int, blocks batch) []byte {
	offset, stride := a.place(plane)
	first, last := int(blocks[0]), int(blocks[len(blocks)-1])
	return a.Slice(offset+first*stride, (last-first+1)*stride+lanes)
}

func (a *accelerator) trait(trait, first, count int) []byte {
	return a.Slice((traitsSection+trait)*a.length+first, count)
}

func (a *accelerator) origins(block int32) []byte {
	return a.Slice(originsSection*a.length+int(block)*lanes*originSize, lanes*originSize)
}

func originOf(origins []byte, lane int) int {
	return int(binary.LittleEndian.Uint32(origins[lane*originSize:]))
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
	bytes := make([]byte, length*maximaSection+listCount()*length/lanes)
	a := accelerator{method.NewBlob(bytes, nil), length}
	for position, row := range similarOrder(rows) {
		a.transpose(position, view(rows[int(row)*width:]))
		binary.LittleEndian.PutUint32(a.origins(int32(position / lanes))[position%lanes*originSize:], row)
	}
	a.findMaxima()
	return bytes
}

func (a *accelerator) transpose(position int, d *descriptor) {
	lane := position % lanes
	for plane := range scannedPlanes {
		block := a.plane(plane, batch{int32(position / lanes)})
		for slot, value := range d.plane(plane) {
			block[slot*lanes+lane] = value
		}
	}
	for trait, value := range d.traits() {
		a.trait(trait, position, 1)[0] = value
	}
}
