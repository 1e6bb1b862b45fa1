package hevc

import (
	"slices"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
)

// unit is the coding unit that is being decoded.
type unit struct {
	lossless bool
	// A quartered unit has a mode for each quarter.
	quartered   bool
	chromaModes [4]int
	// followsLuma says that the chroma mode is not one of its own.
	followsLuma [4]bool
}

// readQuadtree decodes a square of a tree, whose side is 1<<log (7.3.8.4).
func (d *decoder) readQuadtree(x, y, log int) {
	split := log > d.minUnitLog
	if split && x+1<<log <= d.Coded.X && y+1<<log <= d.Coded.Y {
		isSmaller := func(c *cell) int { return count(c.region == d.region && int(c.unitLog) < log) }
		split = d.flag(splitUnitBit + isSmaller(d.cellAt(x-1, y)) + isSmaller(d.cellAt(x, y-1)))
	}
	if !split {
		d.readCodingUnit(x, y, log)
		return
	}
	for i := range 4 {
		if x, y := quarter(x, y, log, i); x < d.Coded.X && y < d.Coded.Y {
			d.readQuadtree(x, y, log-1)
		}
	}
}

// quarter returns the corner of one of a square's quarters, in reading order.
func quarter(x, y, log, i int) (int, int) { return x + i&1<<(log-1), y + i>>1<<(log-1) }

// eachCell calls change for the cells of a square.
func (d *decoder) eachCell(x, y, log int, change func(*cell)) {
	side, first := 1<<(log-2), d.cellIndex(x, y)
	for j := range side {
		row := d.cells[first+j*d.cellStride:][:side]
		for i := range row {
			change(&row[i])
		}
	}
}

// readCodingUnit decodes a coding unit (7.3.8.5).
func (d *decoder) readCodingUnit(x, y, log int) {
	d.startGroups(x, y)
	d.lossless = d.slice.hasLossless && d.flag(losslessBit)
	d.quartered = log == d.minUnitLog && !d.flag(wholeUnitBit)
	isPCM := !d.quartered && log >= d.pcm.minLog && log <= d.pcm.maxLog && d.cabac.terminates()
	if isPCM {
		d.readPCM(x, y, log)
	} else {
		d.readModes(x, y, log)
		d.readBlocks(node{x: x, y: y, log: log, coded: [3]int{1, 1, 1}})
	}
	flags := uint8(unfiltered * count(d.lossless || isPCM && d.pcm.unfiltered))
	d.eachCell(x, y, log, func(c *cell) {
		c.unitLog = uint8(log)
		c.qp = int8(d.qp)
		c.flags |= flags
	})
}

// readPCM reads plain samples, which interrupt the arithmetic code (7.3.8.7).
func (d *decoder) readPCM(x, y, log int) {
	r := bitstream.Reader{Data: d.cabac.data, At: 8 * d.cabac.position()}
	for c, plane := range d.planes[:d.Components] {
		shift, depth := d.Shift(c), d.pcm.depths[c]
		for j := range 1 << (log - shift.Y) {
			row := plane.Samples[(y>>shift.Y+j)*plane.Stride+x>>shift.X:]
			for i := range 1 << (log - shift.X) {
				row[i] = uint16(r.Bits(depth) << (d.Depth - depth))
			}
		}
	}
	d.cabac.start(r.Data, r.At/8)
	d.eachCell(x, y, log, func(c *cell) { c.mode = flat })
	d.markDecoded(x, y, log)
}

// readModes reads how a unit is predicted (8.4.2 and 8.4.3).
func (d *decoder) readModes(x, y, log int) {
	parts, partLog := 1, log
	if d.quartered {
		parts, partLog = 4, log-1
	}
	var isLikely [4]bool
	var modes [4]int
	for i := range parts {
		isLikely[i] = d.flag(likelyModeBit)
	}
	for i := range parts {
		x, y := quarter(x, y, log, i)
		modes[i] = d.readLumaMode(x, y, isLikely[i])
		d.eachCell(x, y, partLog, func(c *cell) { c.mode = uint8(modes[i]) })
	}
	for i := range 4 {
		if i < parts && d.is444() || i == 0 && d.Components > 1 {
			d.followsLuma[i] = !d.flag(chromaModeBit)
			d.chromaModes[i] = d.readChromaMode(modes[i], d.followsLuma[i])
		} else {
			d.chromaModes[i], d.followsLuma[i] = d.chromaModes[0], d.followsLuma[0]
		}
	}
}

func (d *decoder) readLumaMode(x, y int, isLikely bool) int {
	left, above := flat, flat
	if d.isInsideTree(x) || d.isAvailable(x-1, y) {
		left = int(d.cellAt(x-1, y).mode)
	}
	if d.isInsideTree(y) {
		above = int(d.cellAt(x, y-1).mode)
	}
	likely := likelyModes(left, above)
	if isLikely {
		return likely[d.cabac.rawOnes(2)]
	}
	slices.Sort(likely[:])
	mode := d.cabac.raw(5)
	for _, skipped := range likely {
		mode += count(mode >= skipped)
	}
	return mode
}

// isInsideTree reports whether the column or row before this one is in the same tree.
func (d *decoder) isInsideTree(coordinate int) bool { return coordinate&(1<<d.treeLog-1) != 0 }

func likelyModes(left, above int) [3]int {
	switch {
	case left == above && left <= flat:
		return [3]int{planar, flat, vertical}
	case left == above:
		return [3]int{left, 2 + (left+29)%32, 2 + (left-1)%32}
	case left != planar && above != planar:
		return [3]int{left, above, planar}
	case left != flat && above != flat:
		return [3]int{left, above, flat}
	}
	return [3]int{left, above, vertical}
}

// modesFor422 turns each direction for samples that are twice as wide as high (table 8-3).
var modesFor422 = [lastMode + 1]uint8{
	0, 1, 2, 2, 2, 2, 3, 5, 7, 8, 10, 12, 13, 15, 17, 18, 19, 20,
	21, 22, 23, 23, 24, 24, 25, 25, 26, 27, 27, 28, 28, 29, 29, 30, 31,
}

func (d *decoder) readChromaMode(luma int, followsLuma bool) int {
	mode := luma
	if !followsLuma {
		mode = [4]int{planar, vertical, horizontal, flat}[d.cabac.raw(2)]
		if mode == luma {
			mode = lastMode
		}
	}
	if d.is422() {
		return int(modesFor422[mode])
	}
	return mode
}
