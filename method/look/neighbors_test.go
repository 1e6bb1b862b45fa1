package look

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/method/internal/matrix"
)

func TestNearestMatchesSortingAllDistances(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 5, 2*tileGroups*groupRows + 7} {
		rows := make([]byte, count*axes)
		for i := range rows {
			// Later axes vary less, and some rows are equal.
			rows[i] = byte(random.IntN(1 + 255/(1+i%axes/4)))
			if i/axes%10 == 9 {
				rows[i] = rows[i%axes]
			}
		}
		c := look{}.Collect(rows).(*collection)
		asked := []int{0, count / 2, count - 1}
		for i, got := range c.Nearest(asked, 20) {
			var want []int
			for row := range count {
				if row != asked[i] {
					want = append(want, row)
				}
			}
			own := c.row(asked[i])
			slices.SortStableFunc(want, func(a, b int) int {
				return cmp.Compare(matrix.SquaredDistance(own, c.row(a)), matrix.SquaredDistance(own, c.row(b)))
			})
			if want = want[:min(20, len(want))]; !slices.Equal(got, want) {
				t.Errorf("row %d of %d: got %v, want %v", asked[i], count, got, want)
			}
		}
	}
}
