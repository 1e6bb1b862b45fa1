package dsch

import (
	"math"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/internal/lists"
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

// maxUnits is quantize.MaxColors.
const maxUnits = 64

// units compete for a picture's pixels.
type units struct {
	// at has the x, the y and the v of each.
	at    [3][maxUnits]int64
	count int
	// ties are added to the squared distances in registers, so that the first of two equals wins.
	ties [fewUnits]float64
}

// thetaFor is θ, the number of wins after which a unit is cloned.
func thetaFor(k int) int { return int(8 * math.Sqrt(float64(k))) }

// drawsFor is eight times the (2k−3)·θ draws that are sure to make k units. The rest let them settle.
func drawsFor(k int) int { return max(8*(2*k-3)*thetaFor(k), 1024) }

// competitiveLearning is the clustering of Uchiyama and Arbib. One unit starts at
// the mean. The unit nearest to each drawn pixel moves toward it, and after θ
// wins it is cloned, until there are k.
func competitiveLearning(k int, mean point, points []point, draws []uint32) []point {
	u := units{count: 1}
	for axis := range u.at {
		u.at[axis][0] = int64(mean[axis]) << fraction
	}
	theta, step := thetaFor(k), (firstRate-lastRate)<<16/len(draws)
	var wins [maxUnits]int
	for ; u.count < k; draws = draws[1:] {
		winner := u.compete(&points[draws[0]], rateAt(len(draws), step))
		wins[winner]++
		if wins[winner] == theta {
			wins[winner] = 0
			u.clone(winner)
		}
	}
	u.settle(points, draws, step)
	centers := make([]point, k)
	for i := range centers {
		for axis := range u.at {
			centers[i][axis] = int16((u.at[axis][i] + 1<<(fraction-1)) >> fraction)
		}
	}
	return centers
}

// rateAt is the learning rate when some draws are left. The step is in 65536ths of its units.
func rateAt(left, step int) int64 { return int64(lastRate + left*step>>16) }

func (u *units) clone(i int) {
	for axis := range u.at {
		u.at[axis][u.count] = u.at[axis][i]
	}
	u.count++
}

// compete moves the unit that is nearest to a pixel toward it, and returns that unit.
func (u *units) compete(p *point, rate int64) int {
	pixel := [3]int64{int64(p[0]) << fraction, int64(p[1]) << fraction, int64(p[2]) << fraction}
	winner := u.nearest(pixel[0], pixel[1], pixel[2])
	for axis := range u.at {
		u.at[axis][winner] += (pixel[axis] - u.at[axis][winner]) * rate >> 16
	}
	return winner
}

// nearest keeps a unit's index in the low bits of its distance, so that choosing takes no branch.
//
//go:noinline
func (u *units) nearest(x, y, v int64) int {
	best := int64(math.MaxInt64)
	for i := range u.at[0][:u.count] {
		dx, dy, dv := u.at[0][i]-x, u.at[1][i]-y, u.at[2][i]-v
		best = min(best, (dx*dx+dy*dy+dv*dv)*maxUnits+int64(i))
	}
	return int(best & (maxUnits - 1))
}

// fewUnits is as many as fit the vector registers.
const fewUnits = 12

// settle lets the units compete for the remaining draws.
func (u *units) settle(points []point, draws []uint32, step int) {
	if u.count > fewUnits {
		settleFewPlain(u, points, draws, step)
		return
	}
	const outOfReach = 1 << 30
	for i := range fewUnits {
		u.ties[i] = float64(i) / 16
		if i >= u.count {
			u.at[0][i] = outOfReach
		}
	}
	settleFew(u, points, draws, step)
}

func settleFewPlain(u *units, points []point, draws []uint32, step int) {
	for i, draw := range draws {
		u.compete(&points[draw], rateAt(len(draws)-i, step))
	}
}

// sampler draws pixels in proportion to their alpha, in the same order every
// time. It follows Roberts's R2 sequence, which covers the picture far more evenly
// than random draws do, and visits the same places in a copy of another size.
type sampler struct {
	// draws are offsets into the picture's planes.
	draws []uint32
	// cumulative is the running total of alpha.
	cumulative []uint64
}

func (s *sampler) choose(p *picture.Picture, count int) {
	s.draws = lists.Resized(s.draws, count)
	width, height := uint64(p.Width), uint64(p.Height)
	// x and y are fractions of 2³². Their steps are 1/ρ and 1/ρ², where ρ³ = ρ + 1.
	var x, y uint32 = 1 << 31, 1 << 31
	for i := range s.draws {
		x += 3242174889
		y += 2447445414
		s.draws[i] = uint32(uint64(y)*height>>32*width + uint64(x)*width>>32)
	}
	if p.A == nil {
		return
	}
	s.cumulative = s.cumulative[:0]
	total := uint64(0)
	for _, weight := range p.A {
		total += uint64(weight)
		s.cumulative = append(s.cumulative, total)
	}
	for i, even := range s.draws {
		// A draw moves to the same fraction of the total alpha as it is of the pixels.
		high, low := bits.Mul64(2*uint64(even)+1, total)
		target, _ := bits.Div64(high, low, 2*width*height)
		at, _ := slices.BinarySearch(s.cumulative, target+1)
		s.draws[i] = uint32(at)
	}
}
