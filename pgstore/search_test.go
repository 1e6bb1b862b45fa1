package pgstore

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/testing/pgtest"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/look"
)

// gallery is an index of the method look, with its vector index built.
type gallery struct {
	*pgStore
	t           *testing.T
	method      method.Method
	column      store.Column
	descriptors [][]byte
}

// twins is the number of pictures from which on all have the same descriptor.
const twins = 1200

func newGallery(t *testing.T, url string, count int) *gallery {
	m, err := look.Definition.New(nil)
	must(t, err)
	g := &gallery{t: t, method: m, column: ingest.ColumnOf(m)}
	g.pgStore = openAt(t, url, func(c store.Column) (method.Method, bool) { return m, c == g.column })
	g.few = 100
	batch, random := store.Batch{AddColumns: []store.Column{g.column}}, rand.New(rand.NewPCG(1, 2))
	for n := range count {
		descriptor := slices.Repeat([]byte{128}, g.column.Width)
		for axis := 0; axis < 6 && n < twins; axis++ {
			descriptor[axis] = byte(68 + random.IntN(120))
		}
		g.descriptors = append(g.descriptors, descriptor)
		batch.Puts = append(batch.Puts, store.Put{
			Record:      store.Record{Key: fmt.Sprint(n), Format: "png", Width: n % 100, Height: 1},
			Descriptors: []store.Descriptor{{Column: g.column, Bytes: descriptor}},
		})
	}
	_, err = g.Apply(t.Context(), &batch)
	must(t, errors.Join(err, g.Tidy(t.Context())))
	return g
}

// counting is a scorer with no aim, which counts its calls.
type counting struct {
	method.Scorer
	calls *int
}

func (c counting) Score(descriptor []byte) method.Score {
	*c.calls++
	return c.Scorer.Score(descriptor)
}

func (g *gallery) scorer(example int) method.Scorer {
	scorer, err := g.method.Prepare(method.Query{Likes: g.descriptors[example : example+1]})
	must(g.t, err)
	return scorer
}

func (g *gallery) run(plan store.Plan, scorer method.Scorer) ([]store.Hit, error) {
	plan.Terms = append([]store.Term{{Column: g.column, Scorer: scorer}}, plan.Terms...)
	result, err := store.Read(g.t.Context(), g.pgStore, func(view store.View) (store.Result, error) {
		return view.Search(plan)
	})
	return result.Hits, err
}

func (g *gallery) search(plan store.Plan, example int) (hits []store.Hit, scored int, err error) {
	scorer := g.scorer(example)
	hits, err = g.run(plan, struct {
		counting
		method.Aimer
	}{counting{scorer, &scored}, scorer.(method.Aimer)})
	return hits, scored, err
}

func (g *gallery) matchesExactly(plan store.Plan, example int) (hits []store.Hit, scored int) {
	g.t.Helper()
	want, exactErr := g.run(plan, counting{g.scorer(example), new(int)})
	hits, scored, err := g.search(plan, example)
	must(g.t, errors.Join(exactErr, err))
	if len(want) == 0 || !slices.Equal(hits, want) {
		g.t.Errorf("%+v:\n got %.300s\nwant %.300s", plan, fmt.Sprint(hits), fmt.Sprint(want))
	}
	return hits, scored
}

func TestSearchesFillTheirPages(t *testing.T) {
	inBothLayouts(t, func(t *testing.T, url string) {
		g := newGallery(t, url, twins+600)
		narrow := func(most int64) store.Selection {
			return store.Selection{Filter: store.AttributeRange{Attribute: store.Width, Max: most}}
		}
		// The picture farthest from the twins has ordinary neighbors.
		far := 0
		for n, descriptor := range g.descriptors {
			if g.scorer(twins).Score(descriptor).Value < g.scorer(twins).Score(g.descriptors[far]).Value {
				far = n
			}
		}
		for _, selection := range []store.Selection{{}, narrow(80)} {
			if _, scored := g.matchesExactly(store.Plan{Selection: selection, Top: 10}, far); scored > 400 {
				t.Errorf("%d pictures were scored, as if there were no vector index", scored)
			}
		}
		g.matchesExactly(store.Plan{Selection: narrow(0), Top: 20}, far)
		g.matchesExactly(store.Plan{Top: 20}, twins)
		g.matchesExactly(store.Plan{Selection: store.Selection{MinScore: 0.99}, Top: 20}, far)
		product := store.Selection{Terms: []store.Term{{Column: g.column, Scorer: g.scorer(7)}}}
		g.matchesExactly(store.Plan{Selection: product, Top: 20}, far)
		deep, _ := g.matchesExactly(store.Plan{Top: 1500}, far)
		for _, last := range []int{19, 190, 1499} {
			g.matchesExactly(store.Plan{Top: 20, After: &deep[last]}, far)
		}
	})
}

func TestRepairMendsDescriptorsAndIndexes(t *testing.T) {
	url := oneNode(t)
	g := newGallery(t, url, 300)
	must(t, pgtest.Exec(t.Context(), url, `UPDATE huedex.descriptors SET d0 = 'x' WHERE id = 1;
		DROP INDEX huedex.nearest_v0; UPDATE huedex.state SET last_id = 5`))
	if _, _, err := g.search(store.Plan{Top: 5}, 0); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
	for i, want := range []int{3, 3, 0} {
		if problems, err := g.Check(t.Context(), i == 1); err != nil || len(problems) != want {
			t.Errorf("check %d: got %v, %v, want %d problems", i, problems, err, want)
		}
	}
	g.matchesExactly(store.Plan{Top: 5}, 0)
}

func TestBuildThatWasCutOffIsMadeAgain(t *testing.T) {
	url := oneNode(t)
	g := newGallery(t, url, 500)
	must(t, pgtest.Exec(t.Context(), url, `UPDATE huedex.columns SET indexed = false;
		UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'huedex.nearest_v0'::regclass`))
	must(t, g.Tidy(t.Context()))
	g.expectNewcomers(0)
}

func TestHalf(t *testing.T) {
	// The values are from IEEE 754's binary16.
	for value, want := range map[float32]uint16{
		0: 0, 1: 0x3c00, -1: 0xbc00, 1.0 / 3: 0x3555, 0.9999: 0x3c00,
		-127.0 / 128: 0xbbf0, 1.0 / (1 << 14): 0x0400, math.SmallestNonzeroFloat32: 0,
	} {
		if got := half(value); got != want {
			t.Errorf("half(%v) is %#x, want %#x", value, got, want)
		}
	}
}
