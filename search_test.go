package huedex_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func TestEveryMethodConforms(t *testing.T) {
	for _, definition := range huedex.Methods() {
		t.Run(definition.Name, func(t *testing.T) {
			t.Parallel()
			methodtest.Run(t, definition)
		})
	}
}

// addNumbered stores pictures under the keys 0, 1, 2 and so on, each tagged with its number.
func (l *library) addNumbered(count int) {
	l.t.Helper()
	uploads := make([]huedex.Upload, count)
	for i := range uploads {
		uploads[i] = huedex.Upload{Key: fmt.Sprint(i), Picture: huedex.Bytes(numbered(i)),
			Tags: huedex.Tags{"n": {huedex.Number(float64(i))}}}
	}
	results, err := l.Add(l.t.Context(), uploads...)
	must(l.t, err)
	for _, result := range results {
		must(l.t, result.Err)
	}
}

func decoded(t *testing.T, data []byte) *picture.Picture {
	t.Helper()
	p, _, err := new(picture.Decoder).Decode(t.Context(), data, picture.WorkingSide)
	must(t, err)
	return p
}

func TestPagesEqualComparingWithEveryPicture(t *testing.T) {
	const count = 150
	l := newLibrary(t)
	l.addNumbered(count)
	example := decoded(t, numbered(1000))
	want := map[string][]float64{}
	for i := 10; i < count; i++ {
		comparisons, err := huedex.Compare(example, decoded(t, numbered(i)))
		must(t, err)
		for _, comparison := range comparisons {
			want[comparison.Method] = append(want[comparison.Method], comparison.Score)
		}
	}
	for name, scores := range want {
		q := huedex.Query{Like: []huedex.Source{huedex.Bytes(numbered(1000))}, Method: name,
			Filter: huedex.Filter{Where: "n>=10"}}
		var got []float64
		for more := true; more; {
			results, err := l.Search(t.Context(), q)
			must(t, err)
			for _, hit := range results.Hits {
				got = append(got, hit.Score)
			}
			q.After, more = results.Next, results.Next != ""
		}
		slices.Sort(scores)
		slices.Reverse(scores)
		if !slices.Equal(scores, got) {
			t.Errorf("%s: got %v, want %v", name, got, scores)
		}
	}
}

func TestEditedExampleIsReadAgain(t *testing.T) {
	l := newSmallLibrary(t)
	l.writeNumbered("a.png", "b.png", "c.png")
	settle()
	l.sync(counts{Added: 3})
	l.write("a.png", numbered(2))
	results, err := l.Search(t.Context(), huedex.Query{Like: []huedex.Source{huedex.File(l.path("a.png"))}})
	must(t, err)
	same(t, 2, len(results.Hits))
	same(t, l.path("c.png"), results.Hits[0].Path)
	same(t, 1.0, results.Hits[0].Score)
}

func TestFileFilters(t *testing.T) {
	l := newSmallLibrary(t)
	l.write("wide.png", encode(bands(40, 20, colornames.Red)))
	l.write("tall.png", encode(bands(20, 40, colornames.Red)))
	l.write("sub/square.png", encode(bands(30, 30, colornames.Red)))
	l.sync(counts{Added: 3})
	for want, filter := range map[string]huedex.Filter{
		"[tall.png]":                {Orientation: "portrait", Types: []string{"jpg", "png"}},
		"[sub/square.png wide.png]": {MinWidth: 30},
		"[sub/square.png]":          {MinWidth: 30, MinHeight: 30},
		"[tall.png wide.png]":       {Where: fmt.Sprintf("not file.folder='%s'", l.path("sub"))},
		"[]":                        {Taken: "1900.."},
	} {
		same(t, want, fmt.Sprint(l.passing(filter)))
	}
}

func TestBadQueries(t *testing.T) {
	l := newSmallLibrary(t)
	l.addNumbered(1)
	like := []huedex.Source{huedex.Key("0")}
	for name, q := range map[string]huedex.Query{
		"text":            {Text: "bule"},
		"text for method": {Text: "blue", Method: "moments"},
		"method":          {Like: like, Method: "moments:weights=1"},
		"top":             {Like: like, Top: huedex.MaxTop + 1},
		"score":           {Like: like, MinScore: 80},
		"cursor":          {Like: like, After: "NaN_1"},
		"filter":          {Like: like, Filter: huedex.Filter{Orientation: "round"}},
		"no picture":      {Like: []huedex.Source{{}}},
	} {
		if _, err := l.Search(t.Context(), q); !errors.Is(err, huedex.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := l.Search(t.Context(), huedex.Query{Like: []huedex.Source{huedex.ID("7")}}); !errors.Is(err,
		huedex.ErrNotFound) {
		t.Errorf("unknown id: got %v", err)
	}
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := l.Search(canceled, huedex.Query{Like: like}); !errors.Is(err, context.Canceled) {
		t.Errorf("canceled: got %v", err)
	}
}

func TestNewIndexIsEmpty(t *testing.T) {
	l := newLibrary(t)
	same(t, nil, l.found(huedex.Query{Like: []huedex.Source{huedex.Bytes(numbered(1))}}))
	if _, err := huedex.Open(t.Context(), l.path("none"), huedex.MustExist()); !errors.Is(err, huedex.ErrNoIndex) {
		t.Errorf("got %v", err)
	}
}

func TestEachWriteIsVisibleToTheNextSearch(t *testing.T) {
	l := newSmallLibrary(t)
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			for n := writer * 25; n < (writer+1)*25; n++ {
				content := huedex.Bytes(numbered(n))
				added, err := l.Add(t.Context(), huedex.Upload{Key: fmt.Sprint(n), Picture: content})
				results, searchErr := l.Search(t.Context(), huedex.Query{Like: []huedex.Source{content}, Top: 1})
				if err != nil || searchErr != nil || results.Hits[0].ID != added[0].ID {
					t.Errorf("picture %d: %v, %v, %+v", n, err, searchErr, results)
				}
			}
		})
	}
	writers.Wait()
}
