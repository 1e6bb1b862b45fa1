package dsch

import (
	"math"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/signature"
)

// estimateError is well above what single precision can lose of a similarity.
const estimateError = 1e-4

// estimator works out the similarity of the rows that pass the bound, in vectors
// of single precision, and offers only those that come near the threshold.
type estimator struct {
	*scorer
	segment   method.Segment
	collector method.Collector
	query     []signature.EntryGroup
	// A row waits for the next one to be added, while its descriptor is fetched.
	waiting    int
	descriptor []byte

	forward [][signature.MatchLanes]float32
	decoded []entry
	scaled  []signature.Entry
}

func scaled(e *entry) signature.Entry {
	// A spread of next to nothing gives the ratio of 1 that two of 0 have.
	const color, place, tiny = 0.4472135955, 1 / math.Sqrt2, 1e-20
	return signature.Entry{
		signature.ColorX: float32(color * e.color.x), signature.ColorY: float32(color * e.color.y),
		signature.ColorZ: float32(color * e.color.v),
		signature.PlaceX: float32(place * e.X), signature.PlaceY: float32(place * e.Y),
		signature.EntryShare: float32(e.Share), signature.EntrySpread: float32(e.Spread + tiny),
	}
}

func (s *scorer) newEstimator(segment method.Segment, collector method.Collector) *estimator {
	groups := (len(s.entries) + signature.MatchLanes - 1) / signature.MatchLanes
	query := make([]signature.EntryGroup, groups)
	// Spare lanes repeat entries, which changes no best match.
	for i := range groups * signature.MatchLanes {
		for f, value := range scaled(&s.entries[i%len(s.entries)]) {
			query[i/signature.MatchLanes][f][i%signature.MatchLanes] = value
		}
	}
	forward := make([][signature.MatchLanes]float32, groups)
	return &estimator{scorer: s, segment: segment, collector: collector, query: query, forward: forward}
}

func (s *estimator) add(row int) {
	width := s.segment.Rows.Len() / s.segment.Count
	descriptor := s.segment.Rows.Slice(row*width, width)
	simd.Prefetch(descriptor)
	s.flush()
	s.waiting, s.descriptor = row, descriptor
}

func (s *estimator) flush() {
	if s.descriptor != nil && s.estimate(s.descriptor)+estimateError >= s.collector.Floor() {
		s.collector.Offer(s.waiting)
	}
}

func (s *estimator) estimate(descriptor []byte) float64 {
	s.decoded, s.scaled = decode(s.decoded[:0], descriptor), s.scaled[:0]
	if len(s.decoded) == 0 {
		return 0
	}
	for u := range s.decoded {
		s.scaled = append(s.scaled, scaled(&s.decoded[u]))
	}
	backward := float64(signature.BestMatches(s.forward, s.query, s.scaled)) / float64(len(s.scaled))
	forward := 0.0
	for k, weight := range s.weights {
		forward += weight * float64(s.forward[k/signature.MatchLanes][k%signature.MatchLanes])
	}
	if s.symmetric {
		return max(forward, backward) / 3
	}
	return forward / 3
}
