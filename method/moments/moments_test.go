package moments

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func TestConformance(t *testing.T) {
	methodtest.Run(t, Definition, "moments", "moments:weights=w3", "moments:weights=0/0.5/1000/0/0/1/0/0/0.001")
}

// quarterCyan is three parts black, HSV (0, 0, 0), and one part (1, 1, 0.4).
func quarterCyan() *picture.Picture {
	return methodtest.Paint(4, 5, func(x, _ int) colorspace.RGB { return [4]colorspace.RGB{{G: 102, B: 102}}[x] })
}

// The moments of a channel that is 1 in a quarter of the pixels and 0 elsewhere.
var quarter = channel{Mean: 0.25, Deviation: math.Sqrt(3) / 4, Skew: math.Cbrt(3.0 / 32)}

func TestMomentsWorkedOnPaper(t *testing.T) {
	weighted := methodtest.Paint(2, 1, func(x, _ int) colorspace.RGB { return [2]colorspace.RGB{{G: 102, B: 102}}[x] })
	weighted.A = []uint8{80, 240}
	m := methodtest.New(t, Definition, "moments")
	want := description{quarter, quarter, channel{0.4 * quarter.Mean, 0.4 * quarter.Deviation, 0.4 * quarter.Skew}}
	for _, p := range []*picture.Picture{quarterCyan(), weighted} {
		if diff := cmp.Diff(want, m.Describe(method.Descriptor(m, p)), cmpopts.EquateApprox(0, 4e-5)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSkewKeepsItsSign(t *testing.T) {
	m, p := methodtest.New(t, Definition, "moments"), methodtest.Flat(4, 1, colorspace.RGB{R: 255})
	p.R[0] = 0
	if got := m.Describe(method.Descriptor(m, p)).(description).Value.Skew; math.Abs(got+quarter.Skew) > 4e-5 {
		t.Errorf("got %v, want %v", got, -quarter.Skew)
	}
}

func TestWeights(t *testing.T) {
	// Against black, a row of weights h, s, v counts its moment h + s + 0.4 v times.
	for weights, want := range map[string]float64{
		"w1":                  3.4 * (quarter.Mean + quarter.Deviation + quarter.Skew),
		"w2":                  4.2 * (quarter.Mean + quarter.Deviation + quarter.Skew),
		"w3":                  3.4*quarter.Mean + 6.8*(quarter.Deviation+quarter.Skew),
		"0/0/5/0/0/0/0.5/0/0": 2*quarter.Mean + 0.5*quarter.Skew,
	} {
		m := methodtest.New(t, Definition, "moments:weights="+weights)
		got := methodtest.Compare(t, m, quarterCyan(), methodtest.Flat(1, 1, colorspace.RGB{})).Raw
		if math.Abs(got-want) > 5e-4 {
			t.Errorf("%s: got %v, want %v", weights, got, want)
		}
	}
}

func TestUpsideDownIsIdentical(t *testing.T) {
	turned := methodtest.Scene(2, 127, 85)
	for _, plane := range [][]uint8{turned.R, turned.G, turned.B} {
		slices.Reverse(plane)
	}
	got := methodtest.Compare(t, methodtest.New(t, Definition, "moments"), methodtest.Scene(2, 127, 85), turned)
	if got.Raw != 0 || got.Value != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestBadWeightsAreRefused(t *testing.T) {
	const eight = "1/1/1/1/1/1/1/1"
	for _, weights := range []string{
		"w4", eight, eight + "/1/1", eight + "/", eight + "/-1", eight + "/nan", eight + "/inf",
		eight + "/1e300", "0/0/0/0/0/0/0/0/0",
	} {
		_, err := method.Parse("moments:weights="+weights, Definition)
		if err == nil || !strings.Contains(err.Error(), "w1, w2, w3") {
			t.Errorf("%s: %v", weights, err)
		}
	}
}

func FuzzWeights(f *testing.F) {
	f.Add("w3")
	f.Add("1e6/0/ 2/0.000001/1/1/1/1/1")
	f.Fuzz(func(t *testing.T, weights string) {
		if m, err := build(map[string]string{"weights": weights}); err == nil {
			score := methodtest.Compare(t, m, quarterCyan(), methodtest.Scene(1, 4, 4))
			if !(score.Value > 0 && score.Value <= 1) {
				t.Errorf("%q scores %+v", weights, score)
			}
		}
	})
}

func BenchmarkSearch(b *testing.B) {
	methodtest.Benchmark(b, Definition, "moments", "moments:weights=w2", "moments:weights=w3",
		"moments:weights=0/0/1/0/0/9/0/0/0", "moments:weights=9/1/1/9/1/1/9/1/1")
}
