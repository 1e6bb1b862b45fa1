package huedex_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
)

// colorAnswers is what an index says of its pictures' colors.
type colorAnswers struct {
	Hits   []string
	Scores []float64
	Blue   []string
	Counts huedex.Counts
	File   huedex.PictureColors
}

func (l *library) colorAnswers() (answers colorAnswers) {
	t := l.t
	notRed := huedex.Filter{Where: "file.color != red"}
	results, err := l.Search(t.Context(), huedex.Query{Text: "green, no pink", Filter: notRed})
	must(t, err)
	same(t, 0, results.Uncovered)
	for _, hit := range results.Hits {
		answers.Hits = append(answers.Hits, l.name(hit.Record))
		answers.Scores = append(answers.Scores, hit.Score)
	}
	answers.Blue = l.passing(huedex.Filter{Where: "file.color=blue"})
	answers.Counts, err = l.Count(t.Context(), huedex.Query{},
		huedex.CountOptions{Tags: []string{"file.color"}, BasicColors: true})
	must(t, err)
	answers.File, err = l.ColorsOf(t.Context(), huedex.ID("1000000005"), huedex.PaletteOptions{})
	must(t, err)
	return answers
}

func TestReleasedColorsAnswerAlikeBeforeAndAfterTheirConversion(t *testing.T) {
	l := &library{t: t, root: "/pictures", indexAt: filepath.Join(t.TempDir(), "index")}
	must(t, os.CopyFS(l.indexAt, os.DirFS("testdata/released/format-1")))
	l.open(huedex.MustExist())
	before := l.colorAnswers()
	withMainColor := 0
	for _, count := range before.Counts.Tags["file.color"] {
		withMainColor += count.Pictures
	}
	if len(before.Hits) == 0 || len(before.Blue) == 0 || withMainColor != 69 || before.File.Main == nil {
		t.Fatalf("got %+v", before)
	}
	awaitingRefresh := func() int {
		db, err := embedded.Open(t.Context(), l.indexAt, store.Options{})
		must(t, err)
		defer db.Close()
		records, err := store.Read(t.Context(), db, func(view store.View) ([]store.Record, error) {
			return view.List(store.Listing{Filter: store.HasTag{Key: "file.converted"}})
		})
		must(t, err)
		return len(records)
	}

	// Adding nothing converts the column, and reads no picture.
	_, err := l.Add(t.Context())
	must(t, err)
	same(t, before, l.colorAnswers())
	same(t, 69, awaitingRefresh())

	// The files are offline, but the upload is described again from its copy.
	_, err = l.Import(t.Context(), func(func(huedex.Upload) bool) {}, nil)
	must(t, err)
	same(t, 68, awaitingRefresh())
	same(t, before.File, l.colorAnswers().File)
}
