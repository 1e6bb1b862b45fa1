package color

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

// patchwork paints a few random colors in random cells, and sometimes on a white backdrop.
func patchwork(random *rand.Rand) *picture.Picture {
	const side, cell = 24, 4
	colors := make([]colorspace.RGB, 1+random.IntN(5))
	for i := range colors {
		colors[i] = randomColor(random)
	}
	cells := random.Perm(side * side / cell / cell)
	margin := cell * random.IntN(2)
	return methodtest.Paint(side, side, func(x, y int) colorspace.RGB {
		if min(x, y, side-1-x, side-1-y) < margin {
			return colorspace.RGB{R: 255, G: 255, B: 255}
		}
		return colors[cells[y/cell*side/cell+x/cell]%len(colors)]
	})
}

// queriesLike returns queries of each kind that the picture answers well, where a bound is closest to the score.
func queriesLike(t *testing.T, p *picture.Picture) []method.Query {
	descriptor := method.Descriptor(colorMethod{}, p)
	queries := []method.Query{{Likes: [][]byte{descriptor}}, {Sketch: p}}
	swatches := Palette(descriptor, 0, method.IgnoreBackground)
	first, last := swatches[0], swatches[len(swatches)-1]
	for _, color := range []string{first.Color.Hex(), last.Name, first.Color.Hex() + " or " + last.Color.Hex()} {
		percent := fmt.Sprintf("%%s %.0f%%%%", max(1, 100*first.Share))
		for _, form := range []string{
			"%s", "mostly %s", "a touch of %s", "at least 30%% %s", "%s on top", percent, percent + " on the left",
		} {
			colors, err := query.Parse(fmt.Sprintf(form, color))
			if err != nil {
				t.Fatal(err)
			}
			queries = append(queries, method.Query{Colors: colors})
		}
	}
	return queries
}

func TestNoPictureScoresAboveItsBlock(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	const count = 64
	var queries []method.Query
	var rows []byte
	for range count {
		p := patchwork(random)
		queries = append(queries, queriesLike(t, p)...)
		// Equal rows fill a block, whose maxima are then as low as they can be.
		rows = append(rows, slices.Repeat(method.Descriptor(colorMethod{}, p), lanes)...)
	}
	a := accelerator{method.NewBlob(colorMethod{}.Accelerate(rows), nil), count}
	for i, q := range queries {
		q.Background = method.Background(random.IntN(3))
		prepared, err := colorMethod{}.Prepare(q)
		if err != nil {
			t.Fatal(err)
		}
		s := prepared.(*scorer)
		s.buildBounds()
		costs := make([]float32, count)
		for _, b := range s.bounds {
			b.chargeBlocks(costs, unlimited, &a, new(blockScratch))
		}
		for block, cost := range costs {
			for _, lane := range []int{0, lanes - 1} {
				row := originOf(a.block(originSection, int32(block)), lane)
				if score := s.Score(rows[row*width:]); !score.Rejected && cost > budgetFor(score.Value) {
					t.Fatalf("query %d (%v): row %d scores %v, and its block at most %v",
						i, q.Colors, row, score.Value, bestScoreAt(cost))
				}
			}
		}
	}
}
