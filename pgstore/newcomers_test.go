package pgstore

import (
	"fmt"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/store"
)

// addNear adds pictures that are the best hits for an example, and returns the last one's id.
func (g *gallery) addNear(example, count int) store.ID {
	var batch store.Batch
	for range count {
		descriptor := slices.Clone(g.descriptors[example])
		descriptor[7] += byte(len(g.descriptors) % 7)
		descriptor[8] += byte(len(g.descriptors) / 7 % 50)
		g.descriptors = append(g.descriptors, descriptor)
		batch.Puts = append(batch.Puts, store.Put{
			Record:      store.Record{Key: fmt.Sprint("near", len(g.descriptors)), Format: "png"},
			Descriptors: []store.Descriptor{{Column: g.column, Bytes: descriptor}},
		})
	}
	applied, err := g.Apply(g.t.Context(), &batch)
	must(g.t, err)
	return applied.Puts[count-1].ID
}

// expectNewcomers also requires a sound index, whose searches use the graph and find the best hits.
func (g *gallery) expectNewcomers(want int) backlog {
	g.t.Helper()
	b, err := g.backlog(g.t.Context())
	must(g.t, err)
	problems, err := g.Check(g.t.Context(), false)
	if err != nil || len(problems) > 0 || b.newcomers != want {
		g.t.Fatalf("got %d newcomers and %v, %v, want %d", b.newcomers, problems, err, want)
	}
	if _, scored := g.matchesExactly(store.Plan{Top: 10}, 0); scored > 400+want {
		g.t.Errorf("%d pictures were scored, as if there were no vector index", scored)
	}
	return b
}

func TestNewcomersAreFoundAndJoinLater(t *testing.T) {
	inBothLayouts(t, func(t *testing.T, url string) {
		t.Parallel()
		ctx := t.Context()
		g := newGallery(t, url, 1000)
		before := g.expectNewcomers(0)
		last := g.addNear(0, 7)
		_, err := g.Apply(ctx, &store.Batch{Delete: []store.ID{last}})
		must(t, err)
		g.expectNewcomers(6)

		before.newcomers -= bulkWrite
		seen, err := g.tend(ctx, before)
		must(t, err)
		g.expectNewcomers(6)
		_, err = g.tend(ctx, seen)
		must(t, err)
		g.expectNewcomers(0)

		g.addNear(0, 3)
		_, err = g.Check(ctx, true)
		must(t, err)
		g.expectNewcomers(0)

		// A writer leaves a few behind. It lets more join, and builds the index anew for very many.
		for _, c := range []struct{ added, left int }{{10, 10}, {60, 0}, {300, 0}} {
			writer := *g
			writer.pgStore = openAt(t, url, g.options.Resolve)
			writer.few = g.few
			writer.mostNewcomers = 20
			writer.addNear(c.added, c.added)
			g.descriptors = writer.descriptors
			if b, err := writer.backlog(ctx); err != nil || b.rebuild != (c.added == 300) {
				t.Errorf("after adding %d: got %+v, %v", c.added, b, err)
			}
			must(t, writer.Close())
			g.expectNewcomers(c.left)
		}
	})
}
