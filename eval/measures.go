package eval

import "sort"

// shortList is the S of the 2002 paper's effectiveness.
const shortList = 21

// curveSteps divides recall for the precision-recall curve.
const curveSteps = 20

// ranks are the places of all of a query's matches, from 1, rising. There is at least one.
type ranks []int

func (r ranks) within(k int) int { return sort.SearchInts(r, k+1) }

func (r ranks) precision(k int) float64 { return float64(r.within(k)) / float64(k) }

// averagePrecision is the mean of the precision at each match, over the full ranking.
func (r ranks) averagePrecision() float64 {
	sum := 0.0
	for i, rank := range r {
		sum += float64(i+1) / float64(rank)
	}
	return sum / float64(len(r))
}

// nisterStewenius counts the matches in the top four, in which the query itself is the first.
func (r ranks) nisterStewenius() float64 { return float64(1 + r.within(3)) }

// effectiveness is Mehtre's measure, as the 2002 paper uses it.
func (r ranks) effectiveness() float64 {
	return float64(r.within(shortList)) / float64(min(shortList, len(r)))
}

// worst is the 1995 paper's "max. rank".
func (r ranks) worst() int { return r[len(r)-1] }

// interpolatedPrecision is, for each step of recall, the best precision at that recall or above.
func (r ranks) interpolatedPrecision() (curve [curveSteps + 1]float64) {
	best := 0.0
	found := len(r)
	for step := curveSteps; step >= 0; step-- {
		for ; found > 0 && found*curveSteps >= step*len(r); found-- {
			best = max(best, float64(found)/float64(r[found-1]))
		}
		curve[step] = best
	}
	return curve
}
