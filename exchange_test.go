package huedex_test

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex"
)

func vectorsOf(vectors ...huedex.Vector) iter.Seq2[huedex.Vector, error] {
	return func(yield func(huedex.Vector, error) bool) {
		for _, vector := range vectors {
			if !yield(vector, nil) {
				return
			}
		}
	}
}

func TestVectorsFollowTheirPictures(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "b.png", "c.png")
	l.sync(counts{Added: 3})
	vector := func(name string, values ...float32) huedex.Vector {
		return huedex.Vector{Picture: huedex.File(l.path(name)), Values: values}
	}
	_, err := l.SetVectors(t.Context(), "Net",
		vectorsOf(vector("a.png", 0, 1), vector("b.png", 3, 0), vector("c.png", -1, 0)))
	must(t, err)
	ranking := func(ix *huedex.Index) string {
		results, err := ix.Search(t.Context(), huedex.Query{Vectors: map[string][]float32{"net": {1, 0}}})
		must(t, err)
		text := fmt.Sprint(results.Method, " ", results.Uncovered)
		for _, hit := range results.Hits {
			text += fmt.Sprintf(" %s=%.1f", hit.Path[len(l.root)+1:], hit.Raw)
		}
		return text
	}
	const stored = "vector:name=net 0 b.png=1.0 a.png=0.0 c.png=-1.0"
	same(t, stored, ranking(l.Index))

	for _, wrong := range []huedex.Vector{
		vector("b.png", 1, float32(math.NaN())), vector("b.png", 1, 2, 3), vector("b.png", 0, 0),
		vector("a.png", 1, 1), vector("unknown.png", 1, 1),
	} {
		_, err := l.SetVectors(t.Context(), "net", vectorsOf(vector("a.png", 1, 0), wrong))
		if refused, ok := errors.AsType[*huedex.ChangeError](err); !ok || refused.Index != 1 {
			t.Errorf("%v gave %v", wrong, err)
		}
	}
	same(t, stored, ranking(l.Index))

	l.move("b.png", "moved.png")
	l.write("c.png", numbered(77))
	l.sync(counts{Moved: 1, Updated: 1, Unchanged: 1})
	_, err = l.Repair(t.Context())
	must(t, err)
	backup := newSmallLibrary(t)
	_, err = huedex.Copy(t.Context(), l.Index, backup.Index, nil)
	must(t, err)
	for _, ix := range []*huedex.Index{l.Index, backup.Index} {
		same(t, "vector:name=net 1 moved.png=1.0 a.png=0.0", ranking(ix))
	}
	stale := huedex.Query{Like: []huedex.Source{huedex.File(l.path("c.png"))}, Method: "vector:name=net"}
	if _, err := l.Search(t.Context(), stale); !errors.Is(err, huedex.ErrInvalid) {
		t.Errorf("an edited example gave %v", err)
	}
	must(t, l.DeleteVectors(t.Context(), "net"))
	if _, err := l.Search(t.Context(), stale); !errors.As(err, new(*huedex.NotIndexedError)) {
		t.Errorf("deleted vectors gave %v", err)
	}
}

// A page that holds every picture has no threshold, so it is the ranking that pruning must keep.
func TestCombinedRankingsAreExact(t *testing.T) {
	l := newLibrary(t, huedex.WithMethods("look+color+hist"))
	random := rand.New(rand.NewPCG(1, 1))
	var uploads []huedex.Upload
	var vectors []huedex.Vector
	for n := range 300 {
		uploads = append(uploads, huedex.Upload{Key: fmt.Sprint(n), Picture: huedex.Bytes(numbered(n))})
		values := []float32{4, random.Float32(), random.Float32(), random.Float32(), random.Float32()}
		vectors = append(vectors, huedex.Vector{Picture: huedex.Key(fmt.Sprint(n)), Values: values})
	}
	_, err := l.Add(t.Context(), uploads...)
	must(t, err)
	_, err = l.SetVectors(t.Context(), "v", vectorsOf(vectors...))
	must(t, err)
	like := []huedex.Source{huedex.Key("7")}
	for _, q := range []huedex.Query{
		{Like: like, Method: "vector:name=v"},
		{Like: like, Method: "vector:name=v", Text: "blue"},
		{Like: like, Method: "look+vector:name=v", Unlike: []huedex.Source{huedex.Key("8")}},
		{Like: like, Method: "0.2*hist+look+3*vector:name=v", Text: "red"},
		{Like: []huedex.Source{huedex.Bytes(numbered(999))}, Vectors: map[string][]float32{"v": {0, 1, -1, 0, 0}}},
	} {
		q.Top = 1000
		all, err := l.Search(t.Context(), q)
		must(t, err)
		same(t, cmp.Or(q.Method, "look+vector:name=v"), all.Method)
		q.Top = 4
		for page := range slices.Chunk(all.Hits[:20], q.Top) {
			results, err := l.Search(t.Context(), q)
			must(t, err)
			same(t, page, results.Hits)
			q.After = results.Next
		}
	}

	for _, spec := range []string{"look", "look+vector:name=v"} {
		exported := 0
		must(t, l.Export(t.Context(), huedex.ExportOptions{Neighbors: 3, Method: spec}, func(picture huedex.Exported) error {
			exported++
			q := huedex.Query{Like: []huedex.Source{huedex.ID(picture.ID)}, Method: spec, Top: 3}
			results, err := l.Search(t.Context(), q)
			same(t, results.Hits, picture.Neighbors)
			return err
		}))
		same(t, 300, exported)
	}
}
