// Package methodtest is the test that every method passes, with generated
// pictures for a method's own tests and a benchmark of its scan.
package methodtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// Run tests the methods that the specs name, or with no specs the default form
// and those that a new index also stores.
func Run(t *testing.T, definition method.Definition, specs ...string) {
	t.Helper()
	if len(specs) == 0 {
		specs = append([]string{definition.Name}, definition.AlsoIndexed...)
	}
	for _, spec := range specs {
		m := New(t, definition, spec)
		t.Run(spec, func(t *testing.T) {
			t.Run("column", func(t *testing.T) { checkColumn(t, definition, m) })
			t.Run("extract", func(t *testing.T) { checkExtract(t, m) })
			t.Run("hidden color", func(t *testing.T) { checkHiddenColor(t, m) })
			t.Run("score", func(t *testing.T) { checkScore(t, m) })
			t.Run("scan", func(t *testing.T) { checkScans(t, m) })
		})
	}
}

// New builds the method that a spec names.
func New(tb testing.TB, definition method.Definition, spec string) method.Method {
	tb.Helper()
	configured, err := method.Parse(spec, definition)
	if err != nil {
		tb.Fatal(err)
	}
	return configured.Method
}

// Compare scores a picture against an example.
func Compare(tb testing.TB, m method.Method, example, other *picture.Picture) method.Score {
	tb.Helper()
	return prepare(tb, m, like(method.Descriptor(m, example))).Score(method.Descriptor(m, other))
}

func like(descriptors ...[]byte) method.Query { return method.Query{Likes: descriptors} }

func prepare(tb testing.TB, m method.Method, q method.Query) method.Scorer {
	tb.Helper()
	scorer, err := m.Prepare(q)
	if err != nil {
		tb.Fatal(err)
	}
	return scorer
}

func samplePictures() []namedPicture {
	pictures := awkwardPictures()
	for n := range 12 {
		pictures = append(pictures, namedPicture{fmt.Sprint("scene ", n), Scene(n, 128-n, 85)})
	}
	return pictures
}

// checkColumn checks that an index can fill the column from its spec alone.
func checkColumn(t *testing.T, definition method.Definition, m method.Method) {
	// A column that methods share bears the name of one of them.
	_, options, _ := strings.Cut(m.Column().Spec, ":")
	again := New(t, definition, definition.Name+":"+options).Column()
	if again != m.Column() || again.Width <= 0 {
		t.Errorf("the column %+v names the column %+v", m.Column(), again)
	}
	if _, err := m.Prepare(method.Query{}); err == nil {
		t.Error("an empty query is accepted")
	}
}

func checkExtract(t *testing.T, m method.Method) {
	width := m.Column().Width
	for _, p := range samplePictures() {
		first := method.Descriptor(m, p.Picture)
		described, err := json.Marshal(m.Describe(first))
		if err != nil {
			t.Errorf("%s: %v", p.name, err)
		}
		// Another picture dirties the buffers that this one gives back.
		p.Release()
		other := Scene(99, 70, 90)
		method.Descriptor(m, other)
		other.Release()

		// A descriptor in a store may be at any address, between other rows.
		buffer := bytes.Repeat([]byte{0xa5}, width+2)
		second := buffer[1 : 1+width]
		m.Extract(p.Picture, second)
		if !bytes.Equal(first, second) {
			t.Errorf("%s: a second extraction, over old bytes, differs", p.name)
		}
		if buffer[0] != 0xa5 || buffer[width+1] != 0xa5 {
			t.Errorf("%s: Extract writes outside the descriptor", p.name)
		}
		if again, _ := json.Marshal(m.Describe(second)); !bytes.Equal(described, again) {
			t.Errorf("%s: described as %s, and from a copy as %s", p.name, described, again)
		}
	}
}

func checkHiddenColor(t *testing.T, m method.Method) {
	masks := map[string]func(x, y int) uint8{
		"left half": func(x, _ int) uint8 { return uint8(min(x/30, 1) * 255) },
		"holes":     func(x, y int) uint8 { return uint8((x/3 + y/2) % 3 * 120) },
		"all":       func(int, int) uint8 { return 0 },
	}
	for name, alpha := range masks {
		plain, altered := withAlpha(Scene(1, 61, 47), alpha), withAlpha(Scene(1, 61, 47), alpha)
		for i, weight := range altered.A {
			if weight == 0 {
				altered.R[i], altered.G[i], altered.B[i] = uint8(7*i), uint8(i), 255
			}
		}
		if !bytes.Equal(method.Descriptor(m, plain), method.Descriptor(m, altered)) {
			t.Errorf("%s: color under alpha 0 changes the descriptor", name)
		}
	}
}

func checkScore(t *testing.T, m method.Method) {
	pictures := samplePictures()
	descriptors := lists.Map(pictures, func(p namedPicture) []byte { return method.Descriptor(m, p.Picture) })
	skipWithoutExamples(t, m, descriptors[0])
	for i, example := range descriptors {
		next := descriptors[(i+1)%len(descriptors)]
		plain := prepare(t, m, like(example))
		scorers := []method.Scorer{
			plain,
			prepare(t, m, like(example, example)),
			prepare(t, m, method.Query{Likes: [][]byte{example}, Unlikes: [][]byte{example}}),
			prepare(t, m, method.Query{Likes: [][]byte{example, next}, Unlikes: descriptors[:3]}),
		}
		own, least := plain.Score(example).Value, 1.0
		for j, other := range descriptors {
			for _, scorer := range scorers {
				score := scorer.Score(other)
				if !(score.Value >= 0 && score.Value <= 1) || math.IsNaN(score.Raw) || math.IsInf(score.Raw, 0) {
					t.Fatalf("%s against %s: %+v", pictures[j].name, pictures[i].name, score)
				}
			}
			value := plain.Score(other).Value
			least = min(least, value)
			if value > own+1e-9 {
				t.Errorf("%s matches itself at %v, but %s at %v", pictures[i].name, own, pictures[j].name, value)
			}
		}
		if pictures[i].A == nil && least >= own {
			t.Errorf("%s matches every picture as well as itself", pictures[i].name)
		}
	}
}

func skipWithoutExamples(t *testing.T, m method.Method, example []byte) {
	t.Helper()
	if _, err := m.Prepare(like(example)); errors.Is(err, method.ErrUnanswerable) {
		t.Skip(err)
	}
}
