package huedex_test

import (
	"errors"
	"image/color"
	"math"
	"strings"
	"testing"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
)

func (l *library) add(upload huedex.Upload) huedex.Added {
	l.t.Helper()
	results, err := l.Add(l.t.Context(), upload)
	must(l.t, errors.Join(err, results[0].Err))
	return results[0]
}

func TestReplacingKeepsIDAndTags(t *testing.T) {
	l := newSmallLibrary(t)
	tags := huedex.Tags{"price": {huedex.Number(9.5)}}
	first := l.add(huedex.Upload{Key: "a/b", Picture: huedex.Bytes(numbered(1)), Tags: tags})
	same(t, huedex.Added{ID: first.ID, New: true}, first)
	same(t, huedex.Added{ID: first.ID}, l.add(huedex.Upload{Key: "a/b", Picture: huedex.Bytes(numbered(2))}))
	same(t, []string{"a/b"}, l.passing(huedex.Filter{Where: "price=9.50"}))
	same(t, huedex.Added{ID: first.ID, Unchanged: true}, l.add(huedex.Upload{Key: "a/b", Picture: huedex.Bytes(numbered(2)), Tags: huedex.Tags{}}))
	same(t, nil, l.passing(huedex.Filter{Where: "price"}))

	deleted, err := l.Delete(t.Context(), huedex.Key("a/b"), huedex.ID(first.ID), huedex.Key("never"))
	must(t, err)
	same(t, 1, deleted)
	l.has()
}

func TestBadUploadFailsByItself(t *testing.T) {
	l := newSmallLibrary(t)
	good := huedex.Bytes(numbered(1))
	results, err := l.Add(t.Context(),
		huedex.Upload{Key: "good", Picture: good},
		huedex.Upload{Key: "good", Picture: good},
		huedex.Upload{Key: "", Picture: good},
		huedex.Upload{Key: "nul\x00", Picture: good},
		huedex.Upload{Key: strings.Repeat("k", huedex.MaxKeyBytes+1), Picture: good},
		huedex.Upload{Key: "nan", Picture: good, Tags: huedex.Tags{"price": {huedex.Number(math.NaN())}}},
		huedex.Upload{Key: "reserved", Picture: good, Tags: huedex.Tags{"file.type": {huedex.Text("x")}}},
		huedex.Upload{Key: "text", Picture: huedex.Bytes([]byte("text"))},
	)
	must(t, err)
	for i, result := range results {
		if (result.Err == nil) != (i == 0) {
			t.Errorf("upload %d: %v", i, result.Err)
		}
	}
	l.has("good")
}

func TestLargeUploadKeepsAReducedCopy(t *testing.T) {
	l := newSmallLibrary(t)
	for key, bottom := range map[string]color.RGBA{"opaque": colornames.Green, "clear": {}} {
		l.add(huedex.Upload{Key: key, Picture: huedex.Bytes(encode(bands(1200, 600, colornames.Red, bottom)))})
		p, err := l.Load(t.Context(), huedex.Key(key), 0)
		must(t, err)
		last := p.Pixels() - 1
		if p.Width >= 1200 || p.Width != 2*p.Height || p.R[0] < 250 || p.Alpha(last) != bottom.A {
			t.Errorf("%s: %d×%d, from %v to alpha %d", key, p.Width, p.Height, p.Color(0), p.Alpha(last))
		}
	}
}

func TestTaggingIsAllOrNothing(t *testing.T) {
	l := newSmallLibrary(t)
	l.addNumbered(1)
	star := huedex.Tags{"star": {huedex.Text("yes")}}
	err := l.Tag(t.Context(), huedex.TagChange{Picture: huedex.Key("0"), Set: star}, huedex.TagChange{Picture: huedex.Key("9"), Set: star})
	if wrong, ok := errors.AsType[*huedex.ChangeError](err); !ok || wrong.Index != 1 || !errors.Is(err, huedex.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	same(t, nil, l.passing(huedex.Filter{Where: "star"}))
}
