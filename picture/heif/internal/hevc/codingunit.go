package hevc

import (
	"slices"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
)

// codingUnit is the CU that is being decoded.
type codingUnit struct {
	transquantBypass bool
	// With partNxN, each quarter has its own prediction mode.
	partNxN     bool
	chromaModes [4]int
	// derivedChroma says that the chroma mode is that of luma.
	derivedChroma [4]bool
}

// readQuadtree decodes a node of the coding quadtree (7.3.8.4).
func (d *decoder) readQuadtree(x, y, log int) {
	split := log > d.minCULog
	if split && x+1<<log <= d.Coded.X && y+1<<log <= d.Coded.Y {
		isSmaller := func(c *cell) int { return count(c.region == d.region && int(c.cuLog) < log) }
		split = d.flag(ctxSplitCU + isSmaller(d.cellAt(x-1, y)) + isSmaller(d.cellAt(x, y-1)))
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
	d.startQuantizationGroups(x, y)
	d.transquantBypass = d.slice.hasTransquantBypass && d.flag(ctxTransquantBypass)
	d.partNxN = log == d.minCULog && !d.flag(ctxPartMode)
	isPCM := !d.partNxN && log >= d.pcm.minLog && log <= d.pcm.maxLog && d.cabac.terminates()
	if isPCM {
		d.readPCM(x, y, log)
	} else {
		d.readModes(x, y, log)
		d.readTransformTree(transformNode{x: x, y: y, log: log, cbf: [3]int{1, 1, 1}})
	}
	flags := uint8(unfiltered * count(d.transquantBypass || isPCM && d.pcm.unfiltered))
	d.eachCell(x, y, log, func(c *cell) {
		c.cuLog = uint8(log)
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
	d.eachCell(x, y, log, func(c *cell) { c.mode = dc })
	d.markDecoded(x, y, log)
}

// readModes reads the intra prediction modes of a CU (8.4.2 and 8.4.3).
// A luma mode is either one of three most probable modes (MPM), or one of the other 32.
func (d *decoder) readModes(x, y, log int) {
	parts, partLog := 1, log
	if d.partNxN {
		parts, partLog = 4, log-1
	}
	var isMPM [4]bool
	var modes [4]int
	for i := range parts {
		isMPM[i] = d.flag(ctxPrevIntraLumaPred)
	}
	for i := range parts {
		x, y := quarter(x, y, log, i)
		modes[i] = d.readLumaMode(x, y, isMPM[i])
		d.eachCell(x, y, partLog, func(c *cell) { c.mode = uint8(modes[i]) })
	}
	for i := range 4 {
		if i < parts && d.is444() || i == 0 && d.Components > 1 {
			d.derivedChroma[i] = !d.flag(ctxChromaPredMode)
			d.chromaModes[i] = d.readChromaMode(modes[i], d.derivedChroma[i])
		} else {
			d.chromaModes[i], d.derivedChroma[i] = d.chromaModes[0], d.derivedChroma[0]
		}
	}
}

func (d *decoder) readLumaMode(x, y int, isMPM bool) int {
	left, above := dc, dc
	if d.isInsideCTU(x) || d.isAvailable(x-1, y) {
		left = int(d.cellAt(x-1, y).mode)
	}
	if d.isInsideCTU(y) {
		above = int(d.cellAt(x, y-1).mode)
	}
	candidates := mostProbableModes(left, above)
	if isMPM {
		return candidates[d.cabac.bypassUnary(2)]
	}
	slices.Sort(candidates[:])
	mode := d.cabac.bypass(5)
	for _, skipped := range candidates {
		mode += count(mode >= skipped)
	}
	return mode
}

// isInsideCTU reports whether the column or row before this one is in the same CTU.
func (d *decoder) isInsideCTU(coordinate int) bool { return coordinate&(1<<d.ctuLog-1) != 0 }

func mostProbableModes(left, above int) [3]int {
	switch {
	case left == above && left <= dc:
		return [3]int{planar, dc, vertical}
	case left == above:
		return [3]int{left, 2 + (left+29)%32, 2 + (left-1)%32}
	case left != planar && above != planar:
		return [3]int{left, above, planar}
	case left != dc && above != dc:
		return [3]int{left, above, dc}
	}
	return [3]int{left, above, vertical}
}

// modesFor422 turns each direction for samples that are twice as wide as high (table 8-3).
// Some copies of the table have 11 and 16 for modes 11 and 14; x265, FFmpeg and libde265 have these values.
var modesFor422 = [lastMode + 1]uint8{
	0, 1, 2, 2, 2, 2, 3, 5, 7, 8, 10, 12, 13, 15, 17, 18, 19, 20,
	21, 22, 23, 23, 24, 24, 25, 25, 26, 27, 27, 28, 28, 29, 29, 30, 31,
}

func (d *decoder) readChromaMode(luma int, derived bool) int {
	mode := luma
	if !derived {
		mode = [4]int{planar, vertical, horizontal, dc}[d.cabac.bypass(2)]
		if mode == luma {
			mode = lastMode
		}
	}
	if d.is422() {
		return int(modesFor422[mode])
	}
	return mode
}
