package hevc

import (
	"errors"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
)

// parameters is a picture parameter set (7.3.2.3).
type parameters struct {
	id, sequence int
	// These say what the header of a slice holds.
	hasDependentSlices, hasSliceChromaQP, hasSliceDeblocking, hasSliceExtension bool
	extraSliceBits, outputBits                                                  int

	hidesSigns, hasLossless, predictsChroma bool
	// maxUntransformedLog is 0 if all lossy blocks are transformed.
	maxUntransformedLog int
	// scaling is nil if the sequence's lists count.
	scaling *scalingLists

	qp int
	// chromaQP is added to the quantization parameter of each component.
	chromaQP [3]int
	// With variesQP, the QP changes for each group of units, which lies groupDepth splits down a tree.
	variesQP   bool
	groupDepth int
	// chromaQPChoices are further offsets, which groups at chromaGroupDepth choose from.
	chromaQPChoices  [][3]int
	chromaGroupDepth int

	// With wavefronts, each row of trees starts with the probabilities of the row above.
	hasTiles, wavefronts bool
	columns, rows        tiling

	deblocking                  deblocking
	crossesTiles, crossesSlices bool
	offsetShifts                [3]int
}

// tiling divides one side of a picture into tiles.
type tiling struct {
	count int
	// sizes are in trees, for all tiles but the last. If there are none, the tiles are equal.
	sizes []int
}

// maxTiles is along one side. The standard's highest level allows 22.
const maxTiles = 64

var errParameters = errors.New("bad picture parameter set")

func readParameters(r *bitstream.Reader) (*parameters, error) {
	p := &parameters{id: r.Golomb(), sequence: r.Golomb(), crossesTiles: true}
	p.hasDependentSlices = r.Flag()
	p.outputBits = r.Bits(1)
	p.extraSliceBits = r.Bits(3)
	p.hidesSigns = r.Flag()
	r.Skip(1) // This and the other fields that are passed over are for moving pictures.
	r.SkipGolombs(2)
	p.qp = 26 + r.SignedGolomb()
	r.Skip(1)
	p.maxUntransformedLog = 2 * r.Bits(1)
	p.variesQP = r.Flag()
	if p.variesQP {
		p.groupDepth = r.Golomb()
	}
	p.chromaQP = readChromaQP(r)
	p.hasSliceChromaQP = r.Flag()
	r.Skip(2)
	p.hasLossless = r.Flag()
	p.hasTiles = r.Flag()
	p.wavefronts = r.Flag()
	p.readTiles(r)
	p.crossesSlices = r.Flag()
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
		return nil, errParameters
	}
	return p, nil
}

func readChromaQP(r *bitstream.Reader) [3]int { return [3]int{0, r.SignedGolomb(), r.SignedGolomb()} }

func (p *parameters) readTiles(r *bitstream.Reader) {
	p.columns.count, p.rows.count = 1, 1
	if !p.hasTiles {
		return
	}
	p.columns.count += r.Golomb()
	p.rows.count += r.Golomb()
	if equal := r.Flag(); !equal {
		for _, t := range [2]*tiling{&p.columns, &p.rows} {
			for range min(t.count, maxTiles) - 1 {
				t.sizes = append(t.sizes, 1+r.Golomb())
			}
		}
	}
	p.crossesTiles = r.Flag()
}

func (p *parameters) readRangeExtension(r *bitstream.Reader) {
	if p.maxUntransformedLog > 0 {
		p.maxUntransformedLog += r.Golomb()
	}
	p.predictsChroma = r.Flag()
	if present := r.Flag(); present {
		p.chromaGroupDepth = r.Golomb()
		for range min(1+r.Golomb(), 6) {
			p.chromaQPChoices = append(p.chromaQPChoices, readChromaQP(r))
		}
	}
	luma, chroma := r.Golomb(), r.Golomb()
	p.offsetShifts = [3]int{luma, chroma, chroma}
}

// edges returns where each tile starts along a side of so many trees, and then where the last one ends.
func (t tiling) edges(trees int) []int {
	edges := make([]int, t.count+1)
	for i := range edges {
		edges[i] = i * trees / t.count
	}
	for i, size := range t.sizes {
		edges[i+1] = min(edges[i]+size, trees)
	}
	return edges
}
