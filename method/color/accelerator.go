package color

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/kernel"
	"github.com/huedex/huedex/method"
)

// accelerator is the descriptors transposed, so that the kernels can measure a
// block of 16 pictures at once, and a query reads only the planes that it needs.
// Each plane but the sRGB ones runs over the whole segment, padded to whole
// blocks. Each trait follows, and then the row that each position stands for.
type accelerator struct {
	method.Blob
	// length is the number of positions, with the padding.
	length int
}

const (
	lanes         = kernel.PaletteLanes
	scannedPlanes = rgbPlanes
	originSize    = 4
	// The offsets of the sections, for each position.
	traitsSection  = scannedPlanes * slots
	originsSection = traitsSection + traitCount
)

func padded(rows int) int { return (rows + lanes - 1) / lanes * lanes }

func (a accelerator) plane(plane, first, count int) []byte {
	return a.Slice((plane*a.length+first)*slots, count*slots)
}

func (a accelerator) trait(trait, first, count int) []byte {
	return a.Slice((traitsSection+trait)*a.length+first, count)
}

func (a accelerator) origins(first, count int) []byte {
	return a.Slice(originsSection*a.length+originSize*first, originSize*count)
}

func (colorMethod) Accelerate(rows []byte) []byte {
	length := padded(len(rows) / width)
	bytes := make([]byte, length*(originsSection+originSize))
	a := accelerator{method.NewBlob(bytes, nil), length}
	for position, row := range arrange(rows) {
		d, lane := view(rows[int(row)*width:]), position%lanes
		for plane := range scannedPlanes {
			block := a.plane(plane, position-lane, lanes)
			for slot, value := range d.plane(plane) {
				block[slot*lanes+lane] = value
			}
		}
		for trait := range traitCount {
			a.trait(trait, position, 1)[0] = d[traitsOffset+trait]
		}
		binary.LittleEndian.PutUint32(a.origins(position, 1), row)
	}
	return bytes
}

// arrange orders the rows so that a block holds similar pictures, which a query
// then rules out together. Runs of them are shuffled, so that a scan meets good
// hits early, wherever their colors sort.
func arrange(rows []byte) []uint32 {
	const run = 4 * lanes
	keys := make([]uint64, len(rows)/width)
	for row := range keys {
		keys[row] = uint64(view(rows[row*width:]).sortKey())<<32 | uint64(row)
	}
	slices.Sort(keys)
	order, runs := make([]uint32, 0, len(keys)), len(keys)/run
	take := func(keys []uint64) {
		for _, key := range keys {
			order = append(order, uint32(key))
		}
	}
	depth := bits.Len(uint(runs))
	for i := range uint64(1) << depth {
		if at := int(bits.Reverse64(i) >> (64 - depth)); at < runs {
			take(keys[at*run:][:run])
		}
	}
	take(keys[runs*run:])
	return order
}

// sortKey is the basic names with the largest shares, and then their rough shares.
func (d *descriptor) sortKey() uint32 {
	var shares [16]uint8
	for slot, first := range d.plane(firstNamePlane)[:MaxColors] {
		shares[first>>4] += d.plane(sharePlane)[slot]
	}
	var names, amounts uint32
	for range 3 {
		largest := slices.Max(shares[:])
		name := slices.Index(shares[:], largest)
		names, amounts, shares[name] = names<<4|uint32(name), amounts<<6|uint32(largest>>2), 0
	}
	return names<<18 | amounts
}
