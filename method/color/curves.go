package color

import "math"

// curve turns a measure into a score from 0 to 1. It never rises on the way
// from best, which is what lets a scan bound it over a range of measures.
type curve struct {
	at   func(x float64) float64
	best float64
}

// least is what a missing color scores. It is above 0, so that the other colors
// of a query, and an example beside them, still order the pictures.
const least = 0.04

func lifted(score float64) float64 { return least + (1-least)*score }

// more prefers more, with diminishing returns that set in sooner the more colors must share the picture.
func more(colors int) curve {
	rivals := 2 * float64(colors-1)
	return curve{func(x float64) float64 { return lifted(math.Sqrt(x * (1 + rivals) / (1 + rivals*x))) }, 1}
}

// about wants a share. The error is taken between square roots, as in the Hellinger
// distance, so that five points off matter more at 5% than at 60%.
func about(share, under, over float64) curve {
	root := math.Sqrt(share)
	return curve{func(x float64) float64 {
		miss := (math.Sqrt(x) - root) / over
		if x < share {
			miss *= over / under
		}
		return 1 / (1 + miss*miss)
	}, share}
}

// mostly wants well over half, and a little prefers all.
func mostly() curve {
	return curve{func(x float64) float64 { return lifted(min(1, x*x*x/(x*x*x+0.1)*1.1)) }, 1}
}

// upTo rises until it has enough.
func upTo(enough, power float64) curve {
	return curve{func(x float64) float64 { return lifted(math.Pow(min(1, x/enough), power)) }, 1}
}

// fewer falls from 1 to 1-loss as the measure grows from start to end.
func fewer(start, end, loss float64) curve {
	return curve{func(x float64) float64 { return 1 - loss*min(max((x-start)/(end-start), 0), 1) }, 0}
}

// closeness scores a peak. A match is flat on top, as a bell is; this gives it a
// point, so that the very color ranks above one that is almost it.
func closeness(point, loss float64) curve {
	return curve{func(x float64) float64 {
		miss := max(0, 0.9985-x)
		return (1 - loss + loss*math.Sqrt(1-miss)) * (1 - point*math.Sqrt(miss/(miss+0.1)))
	}, 1}
}

// belonging scores the peak of a region, where any good match will do.
func belonging(tolerance, loss float64) curve {
	return curve{func(x float64) float64 { return 1 - loss*math.Pow(1-x, tolerance) }, 1}
}

// only rejects the measures outside an interval, which includes the curve's best.
func (c curve) only(low, high float64) curve {
	return curve{func(x float64) float64 {
		if x < low || x > high {
			return 0
		}
		return c.at(x)
	}, c.best}
}
