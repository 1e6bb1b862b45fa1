package dsch

import (
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/picture"
)

// The learning rate, in 65536ths, falls evenly from an eighth to the original
// 0.015. That finds clusters as stable as twelve times the draws at 0.015 do.
const (
	firstRate = 8192
	lastRate  = 983
)

// fraction is how many bits finer than a point a unit is, since it moves in small steps.
const fraction = 8

// unit is one of the competitors for a picture's pixels.
type unit struct{ x, y, v, wins int }

// competitiveLearning is the clustering of Uchiyama and Arbib. One unit starts at
// the mean. The unit nearest to each drawn pixel moves toward it, and after θ
// wins it is cloned, until there are k.
func competitiveLearning(k int, mean quantize.Point, draw func() *quantize.Point) []quantize.Point {
	theta := int(8 * math.Sqrt(float64(k)))
	units := make([]unit, 1, quantize.MaxColors)
	units[0] = unitAt(&mean)
	// (2k−3)·θ draws are sure to make k units, and the rest let them settle.
	draws := max(8*(2*k-3)*theta, 1024)
	step := (firstRate - lastRate) << 16 / draws
	for left := draws; left > 0; left-- {
		rate := lastRate + left*step>>16
		pixel := unitAt(draw())
		winner := &units[nearest(units, pixel)]
		winner.x += (pixel.x - winner.x) * rate >> 16
		winner.y += (pixel.y - winner.y) * rate >> 16
		winner.v += (pixel.v - winner.v) * rate >> 16
		winner.wins++
		if winner.wins == theta && len(units) < k {
			winner.wins = 0
			units = append(units, *winner)
		}
	}
	round := func(v int) int16 { return int16((v + 1<<(fraction-1)) >> fraction) }
	return lists.Map(units, func(u unit) quantize.Point { return quantize.Point{round(u.x), round(u.y), round(u.v)} })
}

func unitAt(p *quantize.Point) unit {
	return unit{x: int(p[0]) << fraction, y: int(p[1]) << fraction, v: int(p[2]) << fraction}
}

// nearest returns the index of the unit closest to a pixel. It keeps the index in
// the distance's low bits, so that choosing takes no branch.
//
//go:noinline
func nearest(units []unit, pixel unit) int {
	best := int64(math.MaxInt64)
	for i := range units {
		x, y, v := int64(units[i].x-pixel.x), int64(units[i].y-pixel.y), int64(units[i].v-pixel.v)
		best = min(best, (x*x+y*y+v*v)*quantize.MaxColors+int64(i))
	}
	return int(best & (quantize.MaxColors - 1))
}

// sampler draws pixels in proportion to their alpha, in the same order every
// time. It follows Roberts's R2 sequence, which covers the picture far more evenly
// than random draws do, and visits the same places in a copy of another size.
type sampler struct {
	points        []quantize.Point
	width, height uint64
	// cumulative is the running total of alpha. It is empty for an opaque picture.
	cumulative []uint64
	// x and y are fractions of 2³².
	x, y uint32
}

func (s *sampler) reset(p *picture.Picture) {
	s.width, s.height = uint64(p.Width), uint64(p.Height)
	s.x, s.y = 1<<31, 1<<31
	s.cumulative = s.cumulative[:0]
	total := uint64(0)
	for _, weight := range p.A {
		total += uint64(weight)
		s.cumulative = append(s.cumulative, total)
	}
}

func (s *sampler) draw() *quantize.Point {
	// The steps are 1/ρ and 1/ρ², where ρ³ = ρ + 1.
	s.x, s.y = s.x+3242174889, s.y+2447445414
	i := uint64(s.y)*s.height>>32*s.width + uint64(s.x)*s.width>>32
	if len(s.cumulative) == 0 {
		return &s.points[i]
	}
	// The same fraction of the total alpha as i is of the pixels.
	high, low := bits.Mul64(2*i+1, s.cumulative[len(s.cumulative)-1])
	target, _ := bits.Div64(high, low, 2*s.width*s.height)
	at, _ := slices.BinarySearch(s.cumulative, target+1)
	return &s.points[at]
}
