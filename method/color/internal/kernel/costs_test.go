package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomCosts(random *rand.Rand, count int) []float32 {
	costs := make([]float32, count)
	for i := range costs {
		costs[i] = 1 + float32(random.IntN(1000))/100
	}
	return costs
}

func TestChargeEqualsPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for count := range 70 {
		var factors []Factor
		for range count % 4 {
			factors = append(factors, Factor{(*[256]float32)(randomCosts(random, 256)), randomBytes(random, count)})
		}
		got := randomCosts(random, count)
		want := slices.Clone(got)
		budget := float32(2 + 5*random.IntN(100)*random.IntN(2))
		Charge(got, factors, 0.3, budget)
		chargePlain(want, factors, 0.3, budget)
		for i := range got {
			// Above the budget, one cost is as good as another.
			got[i] = min(got[i], budget+0.001)
			want[i] = min(want[i], budget+0.001)
		}
		checkEqual(t, "charge", got, want)
	}
}

func TestKeepEqualsPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		got := []int32{2, 3, 5, 7, 11, 13}
		gotCosts := randomCosts(random, len(got)*Lanes)
		want, wantCosts := slices.Clone(got), slices.Clone(gotCosts)
		// The budget is often just what a block's best palette costs, and sometimes negative.
		budget := slices.Min(gotCosts[:Lanes]) - float32(random.IntN(3))
		got = got[:Keep(got, gotCosts, budget)]
		want = want[:keepPlain(want, wantCosts, budget)]
		checkEqual(t, "blocks", got, want)
		checkEqual(t, "costs", gotCosts[:len(got)*Lanes], wantCosts[:len(got)*Lanes])
	}
}

func TestBucketKernelsEqualPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	upTo := func(n int) uint16 { return uint16(random.IntN(n + 1)) }
	for count := range 70 {
		got, want := make([]uint16, count), make([]uint16, count)
		for range 4 {
			buckets := randomBytes(random, count)
			ramp := &Ramp{Start: upTo(20000), Gain: upTo(256), Limit: upTo(255), Most: upTo(PaletteOne)}
			AddRamp(got, buckets, ramp)
			addRampPlain(want, buckets, ramp)
			checkEqual(t, "ramp", got, want)

			wantBuckets := make([]uint8, count)
			Buckets(buckets, got)
			bucketsPlain(wantBuckets, want)
			checkEqual(t, "buckets", buckets, wantBuckets)
		}
		buckets := randomBytes(random, count*Lanes)
		gotMaxima := randomBytes(random, count)
		wantMaxima := slices.Clone(gotMaxima)
		RaiseMaxima(gotMaxima, buckets)
		raiseMaximaPlain(wantMaxima, buckets)
		checkEqual(t, "maxima", gotMaxima, wantMaxima)
	}
}
