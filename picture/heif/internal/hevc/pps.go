package hevc

import (
	"errors"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
)

// pps is a picture parameter set (7.3.2.3).
type pps struct {
	id, spsID int
	// These say what the header of a slice holds.
	hasDependentSlices, hasSliceChromaQP, hasSliceDeblocking, hasSliceExtension bool
	extraSliceBits, outputBits                                                  int

	signHiding, hasTransquantBypass, crossComponent bool
	// maxTransformSkipLog is 0 if transform skip is off.
	maxTransformSkipLog int
	// scaling is nil if the lists of the SPS count.
	scaling *scalingLists

	qp int
	// chromaQPOffsets are added to the QP, by component.
	chromaQPOffsets [3]int
	// With hasQPDelta, the QP changes for each quantization group, which lies qpDeltaDepth splits down a CTU.
	hasQPDelta   bool
	qpDeltaDepth int
	// chromaQPOffsetList has further offsets, which the groups at chromaQPOffsetDepth choose from.
	chromaQPOffsetList  [][3]int
	chromaQPOffsetDepth int

	// With wavefront parallel processing (WPP), each row of CTUs starts with the contexts of the row above.
	hasTiles, wpp bool
	columns, rows tiling

	deblocking                            deblocking
	filterAcrossTiles, filterAcrossSlices bool
	saoShifts                             [3]int
}

// tiling divides one side of a picture into tiles.
type tiling struct {
	count int
	// sizes are in CTUs, for all tiles but the last. If there are none, the spacing is uniform.
	sizes []int
}

// maxTiles is along one side. The standard's highest level allows 22.
const maxTiles = 64

var errPPS = errors.New("bad picture parameter set")

func readPPS(r *bitstream.Reader) (*pps, error) {
	p := &pps{id: r.Golomb(), spsID: r.Golomb(), filterAcrossTiles: true}
	p.hasDependentSlices = r.Flag()
	p.outputBits = r.Bits(1)
	p.extraSliceBits = r.Bits(3)
	p.signHiding = r.Flag()
	r.Skip(1) // This and the other fields that are passed over are for inter prediction.
	r.SkipGolombs(2)
	p.qp = 26 + r.SignedGolomb()
	r.Skip(1)
	p.maxTransformSkipLog = 2 * r.Bits(1)
	p.hasQPDelta = r.Flag()
	if p.hasQPDelta {
		p.qpDeltaDepth = r.Golomb()
	}
	p.chromaQPOffsets = readChromaQPOffsets(r)
	p.hasSliceChromaQP = r.Flag()
	r.Skip(2)
	p.hasTransquantBypass = r.Flag()
	p.hasTiles = r.Flag()
	p.wpp = r.Flag()
	p.readTiles(r)
	p.filterAcrossSlices = r.Flag()
	if present := r.Flag(); present {
		p.hasSliceDeblocking = r.Flag()
		p.deblocking.read(r)
	}
	if present := r.Flag(); present {
		p.scaling = defaultScalingLists()
		p.scaling.read(r)
	}
	r.Skip(1)
	r.Golomb()
	p.hasSliceExtension = r.Flag()
	if extended := r.Flag(); extended && r.Bits(8)>>7 == 1 {
		p.readRangeExtension(r)
	}
	if r.Short() || max(p.columns.count, p.rows.count) > maxTiles {
		return nil, errPPS
	}
	return p, nil
}

func readChromaQPOffsets(r *bitstream.Reader) [3]int {
	return [3]int{0, r.SignedGolomb(), r.SignedGolomb()}
}

func (p *pps) readTiles(r *bitstream.Reader) {
	p.columns.count, p.rows.count = 1, 1
	if !p.hasTiles {
		return
	}
	p.columns.count += r.Golomb()
	p.rows.count += r.Golomb()
	if uniform := r.Flag(); !uniform {
		for _, t := range [2]*tiling{&p.columns, &p.rows} {
			for range min(t.count, maxTiles) - 1 {
				t.sizes = append(t.sizes, 1+r.Golomb())
			}
		}
	}
	p.filterAcrossTiles = r.Flag()
}

func (p *pps) readRangeExtension(r *bitstream.Reader) {
	if p.maxTransformSkipLog > 0 {
		p.maxTransformSkipLog += r.Golomb()
	}
	p.crossComponent = r.Flag()
	if present := r.Flag(); present {
		p.chromaQPOffsetDepth = r.Golomb()
		for range min(1+r.Golomb(), 6) {
			p.chromaQPOffsetList = append(p.chromaQPOffsetList, readChromaQPOffsets(r))
		}
	}
	luma, chroma := r.Golomb(), r.Golomb()
	p.saoShifts = [3]int{luma, chroma, chroma}
}

// edges returns where each tile starts along a side of so many CTUs, and then where the last one ends.
func (t tiling) edges(ctus int) []int {
	edges := make([]int, t.count+1)
	for i := range edges {
		edges[i] = i * ctus / t.count
	}
	for i, size := range t.sizes {
		edges[i+1] = min(edges[i]+size, ctus)
	}
	return edges
}
