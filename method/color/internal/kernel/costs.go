package kernel

import (
	"math"
	"slices"
)

// These kernels turn measures into costs, both for palettes and for whole blocks.

// Factor is a table of factors, with a bucket for each palette or block to look up in it.
type Factor struct {
	Table   *[256]float32
	Buckets []uint8
}

// Charge adds to each cost the weight times one less than the product of its factors.
// It may leave a cost as it is if that is already above the budget.
func Charge(costs []float32, factors []Factor, weight, budget float32) {
	for i := range factors {
		factors[i].Buckets = factors[i].Buckets[:len(costs)]
	}
	whole := len(costs) &^ 7
	charge(costs[:whole], factors, weight, budget)
	chargeFrom(whole, costs, factors, weight, budget)
}

func chargePlain(costs []float32, factors []Factor, weight, budget float32) {
	chargeFrom(0, costs, factors, weight, budget)
}

func chargeFrom(first int, costs []float32, factors []Factor, weight, budget float32) {
	for i := first; i < len(costs); i++ {
		if costs[i] > budget {
			continue
		}
		product := float32(1)
		for _, f := range factors {
			// The conversions keep a compiler from fusing a product with a sum, which would round differently.
			product = float32(product * f.Table[f.Buckets[i]])
		}
		costs[i] += float32(weight * (product - 1))
	}
}

// keepPlain keeps the blocks in which a palette is within the budget, and their palettes' costs.
// It moves both to the front, and returns how many blocks those are.
func keepPlain(blocks []int32, costs []float32, budget float32) (kept int) {
	for i, block := range blocks {
		own := costs[i*Lanes:][:Lanes]
		for _, cost := range own {
			if cost <= budget {
				blocks[kept] = block
				copy(costs[kept*Lanes:], own)
				kept++
				break
			}
		}
	}
	return kept
}

// bucketsPlain writes the bucket of each measure. One that is above 1 gets the last.
func bucketsPlain(buckets []uint8, measures []uint16) {
	for i := range buckets {
		buckets[i] = uint8(min(measures[i]>>BucketShift, math.MaxUint8))
	}
}

// Ramp turns a bucket into a measure: Start, and Gain for each step up to Limit, but no more than Most.
type Ramp struct{ Start, Gain, Limit, Most uint16 }

// addRampPlain adds the ramp's measure of each bucket. Sums stop at the top of their range.
func addRampPlain(measures []uint16, buckets []uint8, r *Ramp) {
	for i := range measures {
		measure := min(int(r.Start)+int(r.Gain*min(uint16(buckets[i]), r.Limit)), int(r.Most))
		measures[i] = uint16(min(int(measures[i])+measure, math.MaxUint16))
	}
}

// RaiseMaxima raises each block's maximum to the highest bucket of its palettes.
func RaiseMaxima(maxima, buckets []uint8) { raiseMaxima(maxima, buckets[:len(maxima)*Lanes]) }

func raiseMaximaPlain(maxima, buckets []uint8) {
	for i := range maxima {
		maxima[i] = max(maxima[i], slices.Max(buckets[i*Lanes:][:Lanes]))
	}
}
