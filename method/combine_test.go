package method

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"
)

var twoMethods = []Definition{
	{Name: "a", New: func(map[string]string) (Method, error) { return nil, nil }},
	{
		Name: "b", Options: []Option{{Name: "k", Choices: []string{"1"}, Open: true}},
		New: func(map[string]string) (Method, error) { return nil, nil },
	},
}

func TestParseCombined(t *testing.T) {
	for spec, want := range map[string]string{
		"A": "a", "3*a": "a", "a + 2 * b:k=2": "a+2*b:k=2", "a b": "a+b", "a 0.5*b: k = 1": "a+0.5*b",
		"a+": "", "a+c": "", "0*a+b": "", "NaN*a+b": "", "a*2+b": "", "a+a+a+a+a+a+a+a+a": "",
	} {
		if m, err := ParseCombined(spec, twoMethods...); m.Spec != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", spec, m.Spec, err)
		}
	}
}

func FuzzParseCombined(f *testing.F) {
	f.Add("a+2*b:k=2")
	f.Fuzz(func(t *testing.T, spec string) {
		m, err := ParseCombined(spec, twoMethods...)
		total := 0.0
		for _, part := range m.Parts() {
			total += part.Weight
		}
		if err == nil && math.Abs(total-1) > 1e-9 {
			t.Errorf("the weights of %q sum to %v", spec, total)
		}
	})
}

// stated scores a descriptor by the number that it holds.
type stated struct{ ScanAll }

func (stated) Score(descriptor []byte) Score {
	return Score{Value: math.Float64frombits(binary.LittleEndian.Uint64(descriptor))}
}

func stating(score float64) []byte {
	return binary.LittleEndian.AppendUint64(nil, math.Float64bits(score))
}

func TestBalancedScoresShareOneScale(t *testing.T) {
	wide := Balance(stated{}, 0.5, [][]byte{stating(0.1), stating(0.3)})
	narrow := Balance(stated{}, 0.5, [][]byte{stating(0.59), stating(0.61)})
	gain := func(s Scorer, from, to float64) float64 {
		return s.Score(stating(to)).Value / s.Score(stating(from)).Value
	}
	if a, b := gain(wide, 0.2, 0.5), gain(narrow, 0.6, 0.63); math.Abs(a-b) > 1e-6 || a <= 1 {
		t.Errorf("three deviations gain %v and %v", a, b)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, scorer := range []Scorer{wide, narrow, Balance(stated{}, 0.001, nil),
		Balance(stated{}, 1, [][]byte{stating(1)})} {
		for range 1000 {
			score := min(1, 1.01*random.Float64())
			scaled := scorer.Score(stating(score)).Value
			if back := scorer.(*balanced).unscale(scaled); !(scaled <= 1 && back <= score && back > score-1e-3) {
				t.Fatalf("%v is scaled to %v, and back to %v", score, scaled, back)
			}
		}
	}
}
