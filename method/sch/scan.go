package sch

import (
	"math"
	"math/bits"
	"sync"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/signature"
)

// The accelerator has planes of one byte a row, padded to whole blocks of lanes.
// For each color in turn they are the root of its share, rounded up, and under
// sch11 its x, y and spread. A scan reads only the planes of the query's colors,
// and sums an upper bound of each row's similarity.
const (
	placedPlanes = 4
	lanes        = signature.Lanes
	// wholeShare is the kernels' number for a share of 1.
	wholeShare = 255.0 * 255 / 2
	// chunkRows keeps the sums in the cache while plane after plane is added.
	chunkRows = 8192
)

// A term that can bring less than the first of these parts of the score is
// taken as met, and one that can bring less than the second as well placed.
const negligible, minor = 0.002, 0.05

func planeSize(count int) int { return (count + lanes - 1) / lanes * lanes }

func (m *sch) Accelerate(rows []byte) []byte {
	width := m.Column().Width
	count := len(rows) / width
	size := planeSize(count)
	planes := make([]byte, m.palette.Size*m.planes*size)
	for row := range count {
		for label := range m.palette.Size {
			e := m.entry(rows[row*width:], label)
			if e.Share == 0 {
				continue
			}
			at := planes[label*m.planes*size+row:]
			at[0] = byte(min(math.Ceil(255*math.Sqrt(e.Share)), 255))
			if m.planes == placedPlanes {
				at[size], at[2*size], at[3*size] = e.Features()
			}
		}
	}
	return planes
}

// bound is a query in the kernels' numbers.
type bound struct {
	terms []boundTerm
	// A row's sum is at least its score × scale − slack.
	scale, slack float64
}

type boundTerm struct {
	colors        labels
	share, weight int16
	placed        bool
	x, y, spread  uint8
}

func (s *scorer) newBound() bound {
	// The heaviest weight must fit a fraction, and the best sum an int16.
	unit := s.best / 2
	for _, t := range s.terms {
		unit = max(unit, t.weight)
	}
	b := bound{scale: wholeShare * s.best / 2 / unit}
	for _, t := range s.terms {
		part := 2 * t.weight * t.Share / s.best
		if part < negligible {
			b.slack += part * b.scale
			continue
		}
		rounded := boundTerm{
			colors: t.colors,
			share:  int16(math.Ceil(t.Share * wholeShare)),
			weight: int16(math.Ceil(t.weight / unit * math.MaxInt16)),
			placed: s.planes == placedPlanes && part >= minor,
		}
		rounded.x, rounded.y, rounded.spread = t.Features()
		b.terms = append(b.terms, rounded)
		// Each root, and each of two products, may lose half a step; each fraction, one.
		b.slack += 3 + float64(bits.OnesCount64(uint64(t.colors)))/2
	}
	return b
}

var chunks = sync.Pool{New: func() any { return new([chunkRows]int16) }}

func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	chunk := chunks.Get().(*[chunkRows]int16)
	defer chunks.Put(chunk)
	size := planeSize(segment.Count)
	roots := make([][]uint8, 0, s.palette.Size)
	for first := 0; first < size; first += chunkRows {
		sums := chunk[:min(chunkRows, size-first)]
		clear(sums)
		plane := func(label, n int) []uint8 {
			return segment.Accelerator.Slice((label*s.planes+n)*size+first, len(sums))
		}
		for _, t := range s.bound.terms {
			if t.placed {
				label := t.colors.first()
				planes := signature.Placed{
					Roots: plane(label, 0), X: plane(label, 1), Y: plane(label, 2), Spread: plane(label, 3),
				}
				signature.AddPlacedOverlaps(sums, planes, t.share, t.weight, t.x, t.y, t.spread)
				continue
			}
			roots = roots[:0]
			for colors := t.colors; colors != 0; colors = colors.rest() {
				roots = append(roots, plane(colors.first(), 0))
			}
			signature.AddOverlaps(sums, roots, t.share, t.weight)
		}
		s.offer(sums, first, segment, collector)
	}
}

// offer offers the rows, from first on, whose sums reach the threshold. A few wait
// in line while their descriptors are fetched.
func (s *scorer) offer(sums []int16, first int, segment method.Segment, collector method.Collector) {
	width := s.Column().Width
	waiting := make([]int, 0, 2*lanes)
	for at := 0; at < len(sums); {
		threshold := int16(collector.Threshold()*s.bound.scale - s.bound.slack)
		for at < len(sums) && len(waiting) < lanes/2 {
			at += signature.FirstAtLeast(sums[at:], threshold)
			for end := min(at+lanes, len(sums)); at < end; at++ {
				if row := first + at; sums[at] >= threshold && row < segment.Count && segment.Allowed.Has(row) {
					simd.Prefetch(segment.Rows.Slice(row*width, width))
					waiting = append(waiting, row)
				}
			}
		}
		for _, row := range waiting {
			collector.Offer(row)
		}
		waiting = waiting[:0]
	}
}
