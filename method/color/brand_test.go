package color_test

import (
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/query"
)

func withinQuery(c colorspace.RGB, difference float64, amount query.Amount, share float64) method.Query {
	part := query.Part{Color: query.Within{Color: c, Difference: difference}, Amount: amount, Share: share}
	return method.Query{Colors: &query.Query{Parts: []query.Part{part}}}
}

func TestWithinPassesExactlyTheColorsWithinTheDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	near := func(c colorspace.RGB, spread int) colorspace.RGB {
		move := func(level uint8) uint8 { return uint8(min(max(int(level)+random.IntN(2*spread+1)-spread, 0), 255)) }
		return colorspace.RGB{R: move(c.R), G: move(c.G), B: move(c.B)}
	}
	passed := 0
	for range 60 {
		level := uint8(random.IntN(256))
		brand := near(colorspace.RGB{R: level, G: level, B: level}, 1<<random.IntN(9))
		difference := []float64{0.5, 1, 2, 5, 10, 20, 50}[random.IntN(7)]
		has := prepare(t, withinQuery(brand, difference, query.AtLeast, 0))
		lacks := prepare(t, withinQuery(brand, difference, query.None, 0))
		for range 25 {
			c := near(brand, 1+random.IntN(int(6*difference)))
			d := describe(t, methodtest.Flat(4, 4, c))
			want := c.CIEDE2000(brand) <= difference
			if has.Score(d).Rejected == want || lacks.Score(d).Rejected != want {
				t.Fatalf(
					"%s is %.2f from %s, and within %v is not %v", c.Hex(), c.CIEDE2000(brand),
					brand.Hex(), difference, want,
				)
			}
			if want {
				passed++
			}
		}
	}
	if passed < 300 {
		t.Errorf("only %d colors were within the difference", passed)
	}
}

func TestWithinTakesAShareAndGivesTheDifference(t *testing.T) {
	const brand, printed = 0xe4002b, 0xdc0a30
	label := stripes(stripe{printed, 0.1}, stripe{blue, 1})
	for share, passes := range map[float64]bool{0: true, 0.1: true, 0.2: false} {
		if got := score(t, withinQuery(rgb(brand), 5, query.AtLeast, share), label); got.Rejected == passes {
			t.Errorf("with a share of %v: %+v", share, got)
		}
	}
	q := withinQuery(rgb(brand), 5, query.AtLeast, 0)
	ranks(t, q, stripes(stripe{brand, 0.1}, stripe{blue, 1}), label)
	answers := color.Explain(prepare(t, q), describe(t, label))[0].Answers
	if len(answers) != 1 || *answers[0].Difference < 1.5 || *answers[0].Difference > 3 {
		t.Errorf("got %+v", answers)
	}
}

func TestAScanFindsWhatIsWithinADifference(t *testing.T) {
	var queries []method.Query
	for _, c := range []uint32{red, teal, gray, navy} {
		for _, difference := range []float64{2, 10, 40} {
			queries = append(queries,
				withinQuery(rgb(c), difference, query.AtLeast, 0),
				withinQuery(rgb(c), difference, query.AtLeast, 0.2),
				withinQuery(rgb(c), difference, query.AtMost, 0.1),
				withinQuery(rgb(c), difference, query.None, 0))
		}
	}
	methodtest.CheckScan(t, colorMethod(t), rowsWithRings(t, 300), queries...)
}
