package boxtree

import (
	"math"
	"slices"
)

// sphere is one that no row lies inside. The zero value says nothing.
type sphere struct {
	// middle is the value of its center on every axis.
	middle        uint16
	squaredRadius uint32
}

// innerSphere returns the largest sphere around v.SphereCenter, if all rows lie close to it.
func innerSphere(v Vectors) sphere {
	if v.SphereCenter == 0 || v.Keep < v.Axes {
		return sphere{}
	}
	least, most := int64(math.MaxUint32), int64(0)
	vector := make([]uint16, v.Axes)
	for row := range v.Count {
		v.Read(row, vector)
		var square int64
		for _, value := range vector {
			offset := int64(value) - int64(v.SphereCenter)
			square += offset * offset
		}
		least, most = min(least, square), max(most, square)
	}
	if least < most*3/4 {
		return sphere{}
	}
	return sphere{v.SphereCenter, uint32(least)}
}

// stretched returns a query whose total is at most that of q plus the offset.
// About the sphere's center, and for any λ below 1,
//
//	|x − q|² = (1−λ)·|x − q/(1−λ)|² + λ·|x|² − λ/(1−λ)·|q|²
//
// and the sphere bounds |x|². More of the total then lies on the axes where q is
// large, so that a scan needs fewer axes.
func (s sphere) stretched(q *Query) (_ *Query, offset float64) {
	const lambda = 0.45
	weight := slices.Min(q.Weights)
	if s.middle == 0 || q.Metric != L2 || q.Above != nil || q.Slack != 0 || weight != slices.Max(q.Weights) {
		return q, 0
	}
	far := *q
	far.Center = make([]float64, len(q.Center))
	far.Weights = slices.Repeat([]float64{weight * math.Sqrt(1-lambda)}, len(q.Center))
	middle := float64(s.middle)
	square := 0.0
	for i, center := range q.Center {
		far.Center[i] = middle + (center-middle)/(1-lambda)
		square += (center - middle) * (center - middle)
	}
	// The two parts nearly cancel, so the first is raised by more than its rounding.
	return &far, weight * weight * lambda * (square/(1-lambda)*(1+1e-9) - float64(s.squaredRadius))
}
