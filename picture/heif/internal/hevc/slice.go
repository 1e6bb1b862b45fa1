package hevc

import (
	"context"
	"errors"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
	"github.com/huedex/huedex/picture/internal/format"
)

// slice is the header of a run of CTUs that is coded on its own (7.3.6.1).
// It may come in several segments, of which the later ones are called dependent.
type slice struct {
	*pps
	// chromaQPOffsets are added to those of the PPS, and the others replace its values.
	qp                 int
	chromaQPOffsets    [3]int
	deblocking         deblocking
	filterAcrossSlices bool

	hasSAO              [3]bool
	hasCUChromaQPOffset bool
}

var (
	errSlice = errors.New("bad slice header")
	errCoded = errors.New("bad coded data")
)

// readSegment decodes a segment of a slice.
func (d *decoder) readSegment(ctx context.Context, unitType int, r *bitstream.Reader) error {
	first := r.Flag()
	if unitType >= nalFirstIRAP {
		r.Skip(1)
	}
	p := d.ppsByID[r.Golomb()]
	if p == nil || first != (d.next == 0) {
		return errSlice
	}
	if first {
		if err := d.start(p); err != nil {
			return err
		}
	}
	dependent := !first && p.hasDependentSlices && r.Flag()
	if !first && r.Bits(indexBits(len(d.ctus))) != d.tileScan[d.next] {
		return errSlice
	}
	if !dependent {
		if err := d.readSliceHeader(unitType, p, r); err != nil {
			return err
		}
		d.startRegion()
	}
	if p.hasTiles || p.wpp {
		// Each tile or row starts where the one before ends, so the entry points are not needed.
		if entryPoints := r.Golomb(); entryPoints > 0 {
			r.Skip(entryPoints * (min(r.Golomb(), 31) + 1))
		}
	}
	if p.hasSliceExtension {
		r.Skip(8 * r.Golomb())
	}
	if ends := r.Flag(); !ends {
		return errSlice
	}
	d.cabac.start(r.Data, (r.At+7)/8)
	return d.readSegmentData(ctx)
}

func (d *decoder) readSliceHeader(unitType int, p *pps, r *bitstream.Reader) error {
	const intra = 2
	s := &slice{pps: p, deblocking: p.deblocking, filterAcrossSlices: p.filterAcrossSlices}
	r.Skip(p.extraSliceBits)
	if r.Golomb() != intra {
		return format.Unsupported("HEIC that is predicted from another picture")
	}
	r.Skip(p.outputBits)
	if unitType != nalIDRWithLeading && unitType != nalIDR {
		d.rps.skipInSlice(r)
	}
	if d.hasSAO {
		luma, chroma := r.Flag(), d.Components > 1 && r.Flag()
		s.hasSAO = [3]bool{luma, chroma, chroma}
	}
	s.qp = p.qp + r.SignedGolomb()
	if p.hasSliceChromaQP {
		s.chromaQPOffsets = readChromaQPOffsets(r)
	}
	s.hasCUChromaQPOffset = len(p.chromaQPOffsetList) > 0 && r.Flag()
	if p.hasSliceDeblocking && r.Flag() {
		s.deblocking.read(r)
	}
	if p.filterAcrossSlices && (s.hasSAO != [3]bool{} || !s.deblocking.disabled) {
		s.filterAcrossSlices = r.Flag()
	}
	if s.qp < -d.qpBitDepthOffset() || s.qp > maxQP {
		return errSlice
	}
	d.slice = s
	d.cuChromaQPOffsets = [3]int{}
	return nil
}

// startRegion starts a slice or a tile, which knows nothing of the earlier ones.
func (d *decoder) startRegion() {
	d.region++
	d.contexts.reset(d.slice.qp)
	d.qp = d.slice.qp
}

// readSegmentData decodes the CTUs of a slice segment (7.3.8.1).
func (d *decoder) readSegmentData(ctx context.Context) error {
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		d.readCTU(d.tileScan[d.next])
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
		if next := &d.ctus[d.tileScan[d.next]]; next.startsTile || d.slice.wpp && next.column == 0 {
			if !d.cabac.terminates() {
				return errCoded
			}
			d.cabac.start(d.cabac.data, d.cabac.position())
		}
	}
}

func (d *decoder) readCTU(address int) {
	t := &d.ctus[address]
	x, y := address%d.widthInCTUs<<d.ctuLog, address/d.widthInCTUs<<d.ctuLog
	if t.startsTile {
		d.startRegion()
	} else if d.slice.wpp && t.column == 0 {
		d.contexts.reset(d.slice.qp)
		d.qp = d.slice.qp
		if d.isAvailable(x+1<<d.ctuLog, y-1) {
			d.contexts = d.wppContexts
		}
	}
	t.slice = d.slice
	d.readSAO(address, x, y)
	d.readQuadtree(x, y, d.ctuLog)
	if t.column == 1 {
		d.wppContexts = d.contexts
	}
}
