package dsch

import (
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/signature"
	"github.com/huedex/huedex/method/methodtest"
)

// Rounding does its worst to entries that are all but equal.
func TestTheKernelsLossIsABound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	query, block := make([]byte, signature.EntryBytes), make([]byte, signature.EntryBytes)
	for trial := range 6000 {
		var allowed [lanes]float64
		for lane := range lanes {
			var a, b [7]float64
			for f := range a {
				a[f] = random.Float64()
				b[f] = min(a[f]+[]float64{0.004, 0.01, 0.1, 1}[trial%4]*random.Float64(), 1)
			}
			from := func(v [7]float64) entry {
				return entry{
					layout.Entry{
						Share: v[0], X: v[1], Y: v[2], Spread: 0.7 * v[3],
					}, color{1.4*v[4] - 0.7, 1.4*v[5] - 0.7, v[6]},
				}
			}
			k, u := from(a), from(b)
			putEntries(query, lane, []entry{k})
			putEntries(block, lane, []entry{u})
			chromatic := simHSV(&k.color, &u.color)
			allowed[lane] = lossScale*(2-chromatic-entrySimilarity(&k, &u)/chromatic) + roundingLoss
		}
		var losses [2]signature.Losses
		signature.LeastLosses(losses[:1], losses[1:], query, block, block, 0)
		for lane, loss := range losses[0][:lanes] {
			if float64(loss) > allowed[lane] {
				t.Fatalf("trial %d: a loss of %d, where at most %.1f is right", trial, loss, allowed[lane])
			}
		}
	}
}

func TestScanOfRandomSignatures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, k := range []int{1, 2, 64} {
		m := &dsch{k: k}
		for _, reach := range []float64{0.02, 0.2, 1} {
			var rows []byte
			for range 700 / k {
				near := func() float64 { return 0.5 + reach*(random.Float64()-0.5) }
				entries := make([]entry, 1+random.IntN(k))
				for i := range entries {
					entries[i] = entry{
						layout.Entry{
							Share: near() / float64(k), X: near(), Y: near(), Spread: 0.7 * near(),
						}, color{2*near() - 1, 2*near() - 1, near()},
					}
				}
				rows = append(rows, make([]byte, k*entrySize)...)
				encode(rows[len(rows)-k*entrySize:], entries)
			}
			for example := range 3 {
				methodtest.CheckScan(t, m, rows, method.Query{
					Likes: [][]byte{rows[example*k*entrySize:][:k*entrySize]},
				})
			}
		}
	}
}
