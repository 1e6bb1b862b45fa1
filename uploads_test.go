package huedex_test

import (
	"context"
	"errors"
	"image/color"
	"math"
	"slices"
	"strconv"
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
	same(t, huedex.Added{ID: first.ID, Unchanged: true},
		l.add(huedex.Upload{Key: "a/b", Picture: huedex.Bytes(numbered(2)), Tags: huedex.Tags{}}))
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
	err := l.Tag(t.Context(), huedex.TagChange{Picture: huedex.Key("0"), Set: star},
		huedex.TagChange{Picture: huedex.Key("9"), Set: star})
	if wrong, ok := errors.AsType[*huedex.ChangeError](err); !ok || wrong.Index != 1 ||
		!errors.Is(err, huedex.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	same(t, nil, l.passing(huedex.Filter{Where: "star"}))
}

func TestImportReportsEachUploadAndResumes(t *testing.T) {
	l := newSmallLibrary(t)
	uploads := make([]huedex.Upload, 100)
	for n := range uploads {
		uploads[n] = huedex.Upload{Key: strconv.Itoa(n), Picture: huedex.Bytes(numbered(n)),
			Tags: huedex.Tags{"price": {huedex.Number(1)}}}
	}
	uploads[7].Picture = huedex.Bytes([]byte("text"))
	run := func(want counts) {
		t.Helper()
		var last huedex.Progress
		r, err := l.Import(t.Context(), slices.Values(uploads), func(progress huedex.Progress) { last = progress })
		must(t, err)
		same(t, want, counts{Added: r.Added, Updated: r.Updated, Unchanged: r.Unchanged, Skipped: len(r.Skipped)})
		same(t, [2]string{"7", "not a picture"}, [2]string{r.Skipped[0].Path, r.Skipped[0].Kind})
		same(t, huedex.Progress{Done: 100, Total: 100}, last)
	}
	run(counts{Added: 99, Skipped: 1})

	uploads[1].Picture = huedex.Bytes(numbered(200))
	uploads[2].Tags = huedex.Tags{"price": {huedex.Number(2)}}
	uploads[3].Tags = nil
	run(counts{Updated: 2, Unchanged: 97, Skipped: 1})
	same(t, []string{"2"}, l.passing(huedex.Filter{Where: "not price=1"}))

	ctx, cancel := context.WithCancel(t.Context())
	endless := func(yield func(huedex.Upload) bool) {
		for n := 0; yield(huedex.Upload{Key: "more/" + strconv.Itoa(n), Picture: uploads[0].Picture}); {
			n++
		}
	}
	r, err := l.Import(ctx, endless, func(progress huedex.Progress) {
		if progress.Done > 0 {
			cancel()
		}
	})
	if kept := len(l.found(huedex.Query{Top: 1_000_000})) - 99; !errors.Is(err, context.Canceled) ||
		r.Added == 0 || kept != r.Added || len(r.Skipped) > 0 {
		t.Errorf("got %+v and %v, with %d kept", r, err, kept)
	}
}

func TestImportFillsInAnAddedMethod(t *testing.T) {
	l := newSmallLibrary(t)
	upload := huedex.Upload{Key: "a", Picture: huedex.Bytes(numbered(1))}
	l.add(upload)
	l.open(huedex.WithMethods("hist:bins=3x3x3"))
	_, err := l.Import(t.Context(), slices.Values([]huedex.Upload{upload}), nil)
	must(t, err)
	same(t, []string{"a"}, l.found(huedex.Query{Method: "hist:bins=3x3x3", Like: []huedex.Source{upload.Picture}}))
}

func TestTagReplacesItsNameInAnotherCase(t *testing.T) {
	l := newSmallLibrary(t)
	l.add(huedex.Upload{Key: "a", Picture: huedex.Bytes(numbered(1)), Tags: huedex.Tags{
		"price": {huedex.Number(9)}, "Sale": {huedex.Text("yes")}, "size": {huedex.Text("M")},
	}})
	must(t, l.Tag(t.Context(),
		huedex.TagChange{Picture: huedex.Key("a"), Set: huedex.Tags{"Price": {huedex.Number(90)}, "sale": nil}}))
	record, err := l.Get(t.Context(), huedex.Key("a"))
	must(t, err)
	same(t, huedex.Tags{"Price": {huedex.Number(90)}, "size": {huedex.Text("M")}}, record.Tags)
}
