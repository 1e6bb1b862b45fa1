package method

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// maxParts is the most methods that rank together.
const maxParts = 8

// Part is one of the methods that rank together. The weights of all parts sum to 1.
type Part struct {
	Configured
	Weight float64
}

// Parts returns the methods of a combination, or else the method itself.
func (c Configured) Parts() []Part {
	if c.parts == nil {
		return []Part{{c, 1}}
	}
	return c.parts
}

// bareSpace finds a space between two methods, which is what a + becomes in a URL.
var bareSpace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w) +(\w)`) })

// ParseCombined is [Parse] for a spec that may join several methods, each with an optional
// weight, such as "look+2*dsch". A combination has no Method of its own, only [Configured.Parts].
func ParseCombined(spec string, definitions ...Definition) (Configured, error) {
	pieces := strings.Split(bareSpace().ReplaceAllString(spec, "$1+$2"), "+")
	if len(pieces) > maxParts {
		return Configured{}, specErrorf("at most %d methods can be combined", maxParts)
	}
	var combined Configured
	total := 0.0
	for i, piece := range pieces {
		part, err := parsePart(piece, definitions)
		if err != nil || len(pieces) == 1 {
			return part.Configured, err
		}
		pieces[i] = part.Spec
		if part.Weight != 1 {
			pieces[i] = strconv.FormatFloat(part.Weight, 'f', -1, 64) + "*" + part.Spec
		}
		total += part.Weight
		combined.parts = append(combined.parts, part)
	}
	for i := range combined.parts {
		combined.parts[i].Weight /= total
	}
	combined.Spec = strings.Join(pieces, "+")
	return combined, nil
}

func parsePart(piece string, definitions []Definition) (part Part, err error) {
	part.Weight = 1
	if number, spec, weighted := strings.Cut(piece, "*"); weighted {
		piece = spec
		part.Weight, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
		if inRange := part.Weight >= 0.001 && part.Weight <= 1000; err != nil || !inRange {
			return Part{}, specErrorf("a weight is a number from 0.001 to 1000 before its method, "+
				"as in look+2*dsch, unlike %q", number)
		}
	}
	part.Configured, err = Parse(piece, definitions...)
	return part, err
}

// The common scale of combined methods is the standard score: how many standard deviations
// a picture's score lies above the collection's mean.
const (
	// outlier is the standard score past which all the rest, up to a perfect match, counts as one more.
	outlier = 8
	// costPerDeviation is what a standard deviation changes in the logarithm of a score.
	costPerDeviation = 0.2
	// leastDeviation keeps a collection of near copies from giving a method all the weight.
	leastDeviation = 1e-3
)

// Balance puts a scorer on the common scale, which it takes from a sample of the collection's
// descriptors. The product of balanced scores ranks by the weighted sum of standard scores.
func Balance(scorer Scorer, weight float64, sample [][]byte) Scorer {
	var count, sum, squares float64
	for _, descriptor := range sample {
		if score := scorer.Score(descriptor); !score.Rejected {
			count++
			sum += score.Value
			squares += score.Value * score.Value
		}
	}
	mean := sum / max(count, 1)
	deviation := max(math.Sqrt(max(0, squares/max(count, 1)-mean*mean)), leastDeviation)
	b := &balanced{inner: scorer, slope: weight * costPerDeviation / deviation}
	b.knee = min(1, mean+outlier*deviation)
	b.topSlope = b.slope * min(1, deviation/(1-b.knee))
	return b
}

// balanced scores exp(−cost). The cost grows as the inner score falls from 1: at topSlope down
// to the knee, and at slope below it.
type balanced struct {
	inner                 Scorer
	knee, slope, topSlope float64
}

func (b *balanced) scale(inner float64) float64 {
	return math.Exp(-b.topSlope*(1-max(inner, b.knee)) - b.slope*max(0, b.knee-inner))
}

// unscale returns an inner score below which none reaches a scaled one.
func (b *balanced) unscale(scaled float64) float64 {
	const rounding = 1e-9
	cost := -math.Log(scaled) + rounding
	kneeCost := b.topSlope * (1 - b.knee)
	return max(0, 1-min(cost, kneeCost)/b.topSlope-max(0, cost-kneeCost)/b.slope-rounding)
}

func (b *balanced) Score(descriptor []byte) Score {
	score := b.inner.Score(descriptor)
	score.Value = b.scale(score.Value)
	return score
}

func (b *balanced) Scan(segment Segment, collector Collector) {
	inner := &unscaling{Collector: collector, scorer: b}
	if noter, takesBounds := collector.(Noter); takesBounds {
		b.inner.Scan(segment, unscalingNoter{inner, noter})
		return
	}
	b.inner.Scan(segment, inner)
}

func (b *balanced) Sift(segment Segment, picked []uint32, ceilings []float64) {
	Sift(b.inner, segment, picked, ceilings)
	for i := range picked {
		ceilings[i] = b.scale(ceilings[i])
	}
}

// unscaling shows a collector's threshold to the inner scorer on that one's own scale.
type unscaling struct {
	Collector
	scorer *balanced
	// scaled is the last threshold that was seen, and inner the same on the inner scale.
	scaled, inner float64
}

func (u *unscaling) Threshold() float64 {
	if scaled := u.Collector.Threshold(); scaled != u.scaled {
		u.scaled = scaled
		u.inner = u.scorer.unscale(scaled)
	}
	return u.inner
}

type unscalingNoter struct {
	*unscaling
	noter Noter
}

func (u unscalingNoter) Note(row int, bound float64) { u.noter.Note(row, u.scorer.scale(bound)) }
