package hevc

import (
	"context"
	"errors"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
	"github.com/huedex/huedex/picture/internal/format"
)

// slice is the header of a run of trees that is coded on its own (7.3.6.1).
// It may come in several segments, of which the later ones are called dependent.
type slice struct {
	*parameters
	// chromaQP is added to that of the parameters, and the others replace theirs.
	qp            int
	chromaQP      [3]int
	deblocking    deblocking
	crossesSlices bool

	hasOffsets      [3]bool
	choosesChromaQP bool
}

var (
	errSlice = errors.New("bad slice header")
	errCoded = errors.New("bad coded data")
)

// readSegment decodes a segment of a slice.
func (d *decoder) readSegment(ctx context.Context, kind int, r *bitstream.Reader) error {
	first := r.Flag()
	if kind >= firstRandomAccess {
		r.Skip(1)
	}
	p := d.parameterSets[r.Golomb()]
	if p == nil || first != (d.next == 0) {
		return errSlice
	}
	if first {
		if err := d.start(p); err != nil {
			return err
		}
	}
	dependent := !first && p.hasDependentSlices && r.Flag()
	if !first && r.Bits(indexBits(len(d.trees))) != d.order[d.next] {
		return errSlice
	}
	if !dependent {
		if err := d.readSliceHeader(kind, p, r); err != nil {
			return err
		}
		d.startRegion()
	}
	if p.hasTiles || p.wavefronts {
		// Each tile or row starts where the one before ends, so their offsets are not needed.
		if offsets := r.Golomb(); offsets > 0 {
			r.Skip(offsets * (min(r.Golomb(), 31) + 1))
		}
	}
	if p.hasSliceExtension {
		r.Skip(8 * r.Golomb())
	}
	if ends := r.Flag(); !ends {
		return errSlice
	}
	d.cabac.start(r.Data, (r.At+7)/8)
	return d.readTrees(ctx)
}

func (d *decoder) readSliceHeader(kind int, p *parameters, r *bitstream.Reader) error {
	const intra = 2
	s := &slice{parameters: p, deblocking: p.deblocking, crossesSlices: p.crossesSlices}
	r.Skip(p.extraSliceBits)
	if r.Golomb() != intra {
		return format.Unsupported("HEIC that is predicted from another picture")
	}
	r.Skip(p.outputBits)
	if kind != refreshWithLeading && kind != refresh {
		d.references.skipInSlice(r)
	}
	if d.hasOffsets {
		luma, chroma := r.Flag(), d.Components > 1 && r.Flag()
		s.hasOffsets = [3]bool{luma, chroma, chroma}
	}
	s.qp = p.qp + r.SignedGolomb()
	if p.hasSliceChromaQP {
		s.chromaQP = readChromaQP(r)
	}
	s.choosesChromaQP = len(p.chromaQPChoices) > 0 && r.Flag()
	if p.hasSliceDeblocking && r.Flag() {
		s.deblocking.read(r)
	}
	if p.crossesSlices && (s.hasOffsets != [3]bool{} || !s.deblocking.off) {
		s.crossesSlices = r.Flag()
	}
	if s.qp < -d.extraQP() || s.qp > maxQP {
		return errSlice
	}
	d.slice = s
	d.chosenChromaQP = [3]int{}
	return nil
}

// startRegion starts a slice or a tile, which knows nothing of the earlier ones.
func (d *decoder) startRegion() {
	d.region++
	d.contexts.reset(d.slice.qp)
	d.qp = d.slice.qp
}

// readTrees decodes the data of a segment (7.3.8.1).
func (d *decoder) readTrees(ctx context.Context) error {
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		d.readTree(d.order[d.next])
		d.next++
		ends := d.cabac.terminates()
		switch {
		case d.cabac.position() > len(d.cabac.data):
			return format.ErrCutShort
		case d.damaged, !ends && d.isWhole():
			return errCoded
		case ends:
			return nil
		}
		if next := &d.trees[d.order[d.next]]; next.startsTile || d.slice.wavefronts && next.column == 0 {
			if !d.cabac.terminates() {
				return errCoded
			}
			d.cabac.start(d.cabac.data, d.cabac.position())
		}
	}
}

func (d *decoder) readTree(address int) {
	t := &d.trees[address]
	x, y := address%d.across<<d.treeLog, address/d.across<<d.treeLog
	if t.startsTile {
		d.startRegion()
	} else if d.slice.wavefronts && t.column == 0 {
		d.contexts.reset(d.slice.qp)
		d.qp = d.slice.qp
		if d.isAvailable(x+1<<d.treeLog, y-1) {
			d.contexts = d.contextsAbove
		}
	}
	t.slice = d.slice
	d.readOffsets(address, x, y)
	d.readQuadtree(x, y, d.treeLog)
	if t.column == 1 {
		d.contextsAbove = d.contexts
	}
}
