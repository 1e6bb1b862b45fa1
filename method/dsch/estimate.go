package dsch

import (
	"math"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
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
	matcher   *signature.Matcher
	decoded   [quantize.MaxColors]signature.Entry
	// A row waits for the next one to be added, while its descriptor is fetched.
	waiting    int
	descriptor []byte
}

// The matcher wants distances of at most 1. A spread of next to nothing gives
// the ratio of 1 that two of 0 have.
const colorUnit, placeUnit, tinySpread = 0.4472135955, 1 / math.Sqrt2, 1e-20

func (s *scorer) newEstimator(segment method.Segment, collector method.Collector) *estimator {
	var query []signature.Entry
	for _, e := range s.entries {
		query = append(query, signature.Entry{
			signature.ColorX: float32(colorUnit * e.color.x), signature.ColorY: float32(colorUnit * e.color.y),
			signature.ColorZ: float32(colorUnit * e.color.v),
			signature.PlaceX: float32(placeUnit * e.X), signature.PlaceY: float32(placeUnit * e.Y),
			signature.EntryShare: float32(e.Share), signature.EntrySpread: float32(e.Spread + tinySpread),
		})
	}
	return &estimator{scorer: s, segment: segment, collector: collector, matcher: signature.NewMatcher(query)}
}

func (s *estimator) add(row int) {
	descriptor := s.segment.Row(row)
	simd.Prefetch(descriptor)
	s.flush()
	s.waiting, s.descriptor = row, descriptor
}

func (s *estimator) flush() {
	if s.descriptor != nil && s.estimate(s.descriptor)+estimateError >= s.collector.Threshold() {
		s.collector.Offer(s.waiting)
	}
}

// decode is the function of that name in single precision, which takes a third of the time.
func (s *estimator) decode(descriptor []byte) []signature.Entry {
	const colorStep = colorUnit / colorScale
	count := 0
	for ; len(descriptor) >= entrySize; descriptor = descriptor[entrySize:] {
		share, x, y, spread := layout.QuickFine(descriptor)
		colorX, colorY, colorV := unpackColor(descriptor)
		e := &s.decoded[count]
		e[signature.ColorX], e[signature.ColorY] = float32(colorX)*colorStep, float32(colorY)*colorStep
		e[signature.ColorZ] = float32(colorV) * colorStep
		e[signature.PlaceX], e[signature.PlaceY] = x*placeUnit, y*placeUnit
		e[signature.EntryShare], e[signature.EntrySpread] = share, spread+tinySpread
		if share > 0 {
			count++
		}
	}
	return s.decoded[:count]
}

func (s *estimator) estimate(descriptor []byte) float64 {
	entries := s.decode(descriptor)
	backward := float64(s.matcher.Match(entries)) / float64(max(len(entries), 1))
	forward := 0.0
	for k, weight := range s.weights {
		forward += weight * float64(s.matcher.Best[k])
	}
	if s.symmetric {
		return max(forward, backward) / 3
	}
	return forward / 3
}
