package signature

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestSignatureLosses(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	entries := func(n, reach int) []byte {
		features := make([]byte, n*EntryBytes)
		for i := range features {
			features[i] = byte(random.IntN(2*reach) - reach)
			if random.IntN(30) == 0 {
				features[i] = NoEntry & 0xff
			}
		}
		return features
	}
	for trial := range 200 {
		n, m, neutral := 1+random.IntN(13), 1+random.IntN(13), uint8(random.IntN(256))
		query, block := entries(n, 4<<(trial%6)), entries(m, 4<<(trial%6))
		second := entries(m, 4<<(trial%6))
		got, want := make([]Losses, n+m), make([]Losses, n+m)
		LeastLosses(got[:n], got[n:], query, block, second, neutral)
		copy(want, slices.Repeat([]Losses{noLosses}, n))
		lowerLossesPlain(want[:n], want[n:], query, block, second, neutral)
		if !slices.Equal(got, want) {
			t.Fatalf("%d entries against %d: got %v, want %v", n, m, got, want)
		}
		weights := make([]int16, n+m)
		for i := range weights {
			weights[i] = int16(random.IntN(32767 / len(weights)))
		}
		for limit := int16(0); limit < 16000; limit += 97 {
			if got, want := LossesWithin(got, weights, limit), lossesWithinPlain(got, weights, limit); got != want {
				t.Fatalf("within %d: got %064b, want %064b", limit, got, want)
			}
		}
	}
}

func TestOverlaps(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for trial := range 100 {
		n := Lanes * (1 + trial%5)
		planes := make([][]uint8, 4)
		for i := range 4 * n {
			planes[i%4] = append(planes[i%4], uint8(random.IntN(256>>(trial%3))))
		}
		got, want := make([]int16, n), make([]int16, n)
		for step := range 4 {
			share, weight := int16(random.IntN(1<<15)), int16(random.IntN(1<<15))
			AddOverlaps(got, planes[step:], share, weight/4)
			addOverlapsPlain(want, planes[step:], share, weight/4)
			x, y, spread := planes[0][step], planes[1][step], planes[2][step]
			AddPlacedOverlaps(got, Placed{planes[0], planes[1], planes[2], planes[3]}, share, weight, x, y, spread)
			addPlacedOverlapsPlain(want, &Placed{
				planes[0], planes[1], planes[2], planes[3],
			}, share, weight, x, y, spread)
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			for _, least := range []int16{-5, got[n-1], slices.Max(got), addSaturating(slices.Max(got), 1)} {
				if got, want := FirstAtLeast(got, least), firstAtLeastPlain(got, least); got != want {
					t.Fatalf("the first of at least %d is in block %d, not %d", least, want, got)
				}
			}
		}
	}
}

func TestMatcherEqualsPlain(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	draw := func(n int) []Entry {
		entries := make([]Entry, n)
		for i := range n * EntryFeatures {
			entries[i%n][i/n] = 0.001 + 0.5*random.Float32()
		}
		return entries
	}
	for trial := range 100 {
		count := 1 + trial%35
		m, entries := NewMatcher(draw(count)), draw(trial%13)
		want := make([]float32, len(m.Best))
		gotSum, wantSum := m.Match(entries), bestMatchesPlain(want, m.query, count, entries)
		diff := cmp.Diff([]any{want[:count], wantSum}, []any{m.Best[:count], gotSum}, cmpopts.EquateApprox(0, 1e-5))
		if diff != "" {
			t.Fatal(diff)
		}
	}
}
