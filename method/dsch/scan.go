package dsch

import (
	"math"
	"math/bits"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/method/internal/signature"
)

// The scan bounds the similarity of 64 pictures at a time, in bytes.
//
// An entry's similarity is (1−S)(1−C), with S the spatial loss and C the loss in
// color. That is at most (1 − T/2)² = 1 − (T − T²/4) for T = S + C, and nearly equal
// to it for a good match. So signature.LeastLosses finds each entry's least T from
// below, and signature.LossesWithin averages T − T²/4. About one row in a hundred
// passes, and goes on to an estimator.
//
// The accelerator is a block for every 32 rows, of k times signature.EntryBytes.
const (
	lanes = signature.Lanes
	// lossScale is the kernel's loss for a T of 1. A third of T is 1 − place and
	// another 1 − spread, and the kernel halves their losses.
	lossScale = 3 * layout.LossScale / 2
	vScale    = lossScale / 2.2361 / layout.Overshoot
	xyScale   = vScale / layout.Overshoot
	// On this scale of the logarithm, the kernel's bent line is two chords under (1 − ratio)/3.
	shareScale = 50
	// roundingLoss is the most that rounding adds: 3 for color, 2 for share, 2.5 for the rest.
	roundingLoss = 7.5
)

func features(e *entry) [signature.EntryFeatures]byte {
	x, y, spread := e.Features()
	return [...]byte{
		signature.ColorX:      layout.Feature(xyScale * e.color.x),
		signature.ColorY:      layout.Feature(xyScale * e.color.y),
		signature.ColorZ:      layout.Feature(127 - vScale*e.color.v),
		signature.EntryShare:  layout.Feature(127 + shareScale*math.Log(e.Share)),
		signature.PlaceX:      x,
		signature.PlaceY:      y,
		signature.EntrySpread: spread,
	}
}

func putEntries(block []byte, lane int, entries []entry) {
	for u := range entries {
		for f, feature := range features(&entries[u]) {
			block[u*signature.EntryBytes+f*lanes+lane] = feature
		}
	}
}

func (m *dsch) Accelerate(rows []byte) []byte {
	width, blockSize := m.k*entrySize, m.k*signature.EntryBytes
	count := len(rows) / width
	blocks := make([]byte, (count+lanes-1)/lanes*blockSize)
	for i := range blocks {
		blocks[i] = signature.NoEntry & 0xff
	}
	var entries []entry
	for row := range count {
		entries = decode(entries[:0], rows[row*width:][:width])
		putEntries(blocks[row/lanes*blockSize:], row%lanes, entries)
	}
	return blocks
}

// bound is a query as the kernels take it.
type bound struct {
	// query has the same entries in every lane.
	query             []byte
	forward, backward []int16
}

func newBound(entries []entry, weights []float64, k int) bound {
	fixed := func(weights []float64) []int16 {
		return lists.Map(weights, func(weight float64) int16 { return int16(weight * math.MaxInt16) })
	}
	b := bound{make([]byte, len(entries)*signature.EntryBytes), fixed(weights), fixed(equalWeights(k))}
	for lane := range lanes {
		putEntries(b.query, lane, entries)
	}
	return b
}

func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	b := &s.bound
	forward, backward := make([]signature.Losses, len(b.forward)), make([]signature.Losses, len(b.backward))
	blockSize := len(backward) * signature.EntryBytes
	estimator := s.newEstimator(segment, collector)
	block := func(row int) []byte { return segment.Accelerator.Slice(row/lanes*blockSize, blockSize) }
	for first := 0; first < segment.Count; first += 2 * lanes {
		allowed := uint64(math.MaxUint64) >> max(0, first+2*lanes-segment.Count)
		if segment.Allowed != nil {
			allowed &= segment.Allowed[first/64]
		}
		if allowed == 0 {
			continue
		}
		// The entries that pad a short signature get the mean loss that is allowed,
		// which lets the others average as much.
		loss := (1-collector.Threshold())*lossScale + roundingLoss
		// A last block with no partner stands in for it.
		second := min(first+lanes, segment.Count-1)
		signature.LeastLosses(forward, backward, b.query, block(first), block(second), uint8(min(loss, 255)))
		// Each term of the mean may be rounded up by half a step.
		limit := int16(min(128*loss+quantize.MaxColors, math.MaxInt16))
		candidates := signature.LossesWithin(forward, b.forward, limit)
		if s.symmetric {
			candidates |= signature.LossesWithin(backward, b.backward, limit)
		}
		for candidates &= allowed; candidates != 0; candidates &= candidates - 1 {
			estimator.add(first + bits.TrailingZeros64(candidates))
		}
	}
	estimator.flush()
}
