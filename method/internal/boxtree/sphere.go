package boxtree

import (
	"math"
	"slices"
)

// sphere is one that no row lies inside. The zero value says nothing.
type sphere struct {
	// hub is the center's value on every axis.
	hub           uint16
	squaredRadius uint32
}

// innerSphere returns the largest sphere around the hub, if all rows lie close to it.
func innerSphere(v Vectors) sphere {
	if v.Hub == 0 || v.Keep < v.Axes {
		return sphere{}
	}
	least, most, vector := int64(math.MaxUint32), int64(0), make([]uint16, v.Axes)
	for row := range v.Count {
		v.Read(row, vector)
		var square int64
		for _, value := range vector {
			offset := int64(value) - int64(v.Hub)
			square += offset * offset
		}
		least, most = min(least, square), max(most, square)
	}
	if least < most*3/4 {
		return sphere{}
	}
	return sphere{v.Hub, uint32(least)}
}

// stretched returns a query whose total is at most that of q plus the allowance.
// About the hub, and for any λ below 1,
//
//	|x − q|² = (1−λ)·|x − q/(1−λ)|² + λ·|x|² − λ/(1−λ)·|q|²
//
// and the sphere bounds |x|². More of the total then lies on the axes where q is
// large, so that a scan needs fewer axes.
func (s sphere) stretched(q *Query) (_ *Query, allowance float64) {
	const lambda = 0.4
	weight := slices.Min(q.Weights)
	if s.hub == 0 || q.Metric != L2 || q.Above != nil || q.Slack != 0 || weight != slices.Max(q.Weights) {
		return q, 0
	}
	far, hub, square := *q, float64(s.hub), 0.0
	far.Center, far.Weights = make([]float64, len(q.Center)), slices.Repeat([]float64{weight * math.Sqrt(1-lambda)}, len(q.Center))
	for i, center := range q.Center {
		far.Center[i] = hub + (center-hub)/(1-lambda)
		square += (center - hub) * (center - hub)
	}
	// The two parts nearly cancel, so the first is raised by more than its rounding.
	return &far, weight * weight * lambda * (square/(1-lambda)*(1+1e-9) - float64(s.squaredRadius))
}
