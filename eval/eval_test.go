package eval

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// level describes a picture by its first red level, and looks for the mean level of the likes.
type level struct{ method.Method }

func (level) Column() method.Column                  { return method.Column{Spec: "level", Width: 1} }
func (level) Extract(p *picture.Picture, dst []byte) { dst[0] = p.R[0] }

func (level) Prepare(q method.Query) (method.Scorer, error) {
	if q.Sketch != nil {
		return levelScorer{wanted: float64(q.Sketch.R[0])}, nil
	}
	var s levelScorer
	for _, like := range q.Likes {
		s.wanted += float64(like[0]) / float64(len(q.Likes))
	}
	return s, nil
}

type levelScorer struct {
	method.Scorer
	wanted float64
}

func (s levelScorer) Score(descriptor []byte) method.Score {
	return method.Score{Value: 1 - math.Abs(s.wanted-float64(descriptor[0]))/255}
}

type mute struct{ level }

func (mute) Prepare(method.Query) (method.Scorer, error) { return nil, method.ErrUnanswerable }

var byLevel = []method.Configured{{Method: level{}, Spec: "level"}}

func flat(red uint8) *picture.Picture {
	p := picture.New(16, 16, false)
	copy(p.R, bytes.Repeat([]byte{red}, p.Pixels()))
	return p
}

func levelNamed(name string) (method.Query, error) {
	red, err := strconv.ParseUint(name, 10, 8)
	return method.Query{Sketch: flat(uint8(red))}, err
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func folder(t *testing.T, levels map[string]uint8) string {
	t.Helper()
	dir := t.TempDir()
	for name, red := range levels {
		var file strings.Builder
		if err := png.Encode(&file, flat(red).Image()); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(dir, name), file.String())
	}
	return dir
}

func run(t *testing.T, dir string, options Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), dir, byLevel, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func ranksOf(report *Report) map[string][]int {
	found := map[string][]int{}
	for _, q := range report.Methods[0].PerQuery {
		for _, match := range q.Matches {
			found[q.Query] = append(found[q.Query], match.Rank)
		}
	}
	return found
}

var five = map[string]uint8{"a/1.png": 10, "a/deep/é.png": 40, "b/3.png": 50, "b/4.png": 90, "5.png": 22}

func TestTruthInEveryForm(t *testing.T) {
	dir := folder(t, five)
	write(t, filepath.Join(dir, "a", "notes.txt"), "no picture")
	write(t, filepath.Join(dir, "a", "._1.png"), "no picture")
	groups := map[string][]int{"a/1.png": {2}, "a/deep/é.png": {3}, "b/3.png": {4}, "b/4.png": {1}}
	for name, c := range map[string]struct {
		table string
		want  map[string][]int
	}{
		"folders": {"", groups},
		"table":   {"file,group\na/1.png,x\na/deep/é.png,x\nb/3.png,y\nb/4.png,y\n", groups},
		"untidy": {"Label;Path\ny z;" + filepath.Join(dir, "b/4.png") + "\nx;./A/1.PNG\nx;a\\deep\\e\u0301.png\nx;a/1.png\n" +
			"ｙ\u00a0 z;b/3.png\nalone;5.png\n", groups},
		"two groups": {"file,group\na/1.png,x\n5.png,x\n5.png,y\nb/4.png,y\n",
			map[string][]int{"a/1.png": {1}, "5.png": {1, 4}, "b/4.png": {3}}},
		"pairs": {"query,relevant\n5.png,b/3.png\n5.png,5.png\n5.png,a/1.png\n5.png,a/1.png\n",
			map[string][]int{"5.png": {1, 3}}},
	} {
		options := Options{PerQuery: true}
		if c.table != "" {
			options.Truth = write(t, filepath.Join(t.TempDir(), "truth.csv"), c.table)
		}
		report := run(t, dir, options)
		if diff := cmp.Diff(c.want, ranksOf(report)); diff != "" || report.Pictures != 5 || report.Skipped != nil {
			t.Errorf("%s: %d pictures, skipped %v\n%s", name, report.Pictures, report.Skipped, diff)
		}
	}
}

func TestSummary(t *testing.T) {
	quality := run(t, folder(t, five), Options{Top: 2}).Methods[0].Quality
	near(t, "mAP", quality.MAP, (1.0/2+1.0/3+1.0/4+1)/4)
	near(t, "P@2", quality.Precision, 0.25)
	near(t, "N-S", quality.NS, 1.75)
	if want := (Spread{1, 2.5, 4}); quality.WorstRank != want {
		t.Errorf("worst rank %v, want %v", quality.WorstRank, want)
	}
}

func TestBadTruthIsRefused(t *testing.T) {
	dir := folder(t, five)
	write(t, filepath.Join(dir, "broken.png"), "no picture")
	for _, c := range [][2]string{
		{"file,group\n5.png,x\n\n6.png,x\n", `line 4: there is no file "6.png"`},
		{"query,relevant\n6.png,5.png\n", `line 2: there is no file "6.png"`},
		{"file,group\n5.png,x\nbroken.png,x\n", `line 3: cannot read "broken.png"`},
		{"file,group\n5.png,cats\na/1.png,Cats\n", `line 3: "Cats" and the earlier "cats" differ only in case`},
		{"file,group\n5.png,cats\na/1.png,cats.\n", `line 3: "cats." and the earlier "cats" differ only`},
		{"file,group\n", "has no rows"},
		{"file,group\n5.png,x\na/1.png,y\n", ErrNoTruth.Error()},
		{"file,group\n5.png,x\na/1.png,x\na/deep/é.png,x\nb/3.png,x\nb/4.png,x\n", "no hit could be wrong"},
	} {
		_, err := Run(t.Context(), dir, byLevel, Options{Truth: write(t, filepath.Join(dir, "truth.csv"), c[0])})
		if err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestUnreadablePictureInAFolderIsSkipped(t *testing.T) {
	dir := folder(t, five)
	write(t, filepath.Join(dir, "a", "broken.png"), "no picture")
	if report := run(t, dir, Options{}); report.Queries != 4 || len(report.Skipped) != 1 ||
		report.Skipped[0].Path != "a/broken.png" {
		t.Errorf("%d queries, skipped %v", report.Queries, report.Skipped)
	}
}

func TestFeedbackScoresOnlyUnseenPictures(t *testing.T) {
	// From 100 the order is 110, 88, 113. Liking 110 moves the query to 105, which puts 113 before 88.
	dir := folder(t, map[string]uint8{"q.png": 100, "a.png": 110, "b.png": 113, "wrong.png": 88})
	table := write(t, filepath.Join(dir, "truth.csv"), "query,relevant\nq.png,a.png\nq.png,b.png\n")
	want := []Round{{1, 1, 0, 1, 0.5}, {2, 0, 1, 1, 1}, {3, 0, 0, 1, 1}}
	if diff := cmp.Diff(want, run(t, dir, Options{Truth: table, Top: 1, Feedback: 3}).Methods[0].Feedback); diff != "" {
		t.Error(diff)
	}
}

func TestByName(t *testing.T) {
	dir := folder(t, map[string]uint8{"0/a.png": 10, "0/b.png": 150, "200/c.png": 120})
	methods := append([]method.Configured{{Method: mute{}, Spec: "mute"}}, byLevel...)
	report, err := Run(t.Context(), dir, methods, Options{ByName: levelNamed, PerQuery: true})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string][]int{"0": {1, 3}, "200": {2}}, ranksOf(report)); diff != "" {
		t.Error(diff)
	}
	if _, err := Run(t.Context(), dir, methods[:1], Options{ByName: levelNamed}); !errors.Is(err, method.ErrUnanswerable) {
		t.Errorf("with no able method: %v", err)
	}
}

func TestRobustnessNeedsNoTruth(t *testing.T) {
	// Dimmed, 200 becomes 140, and 140 becomes 98, which is still nearest to 140.
	dir := folder(t, map[string]uint8{"a.png": 200, "b.png": 140, "c.png": 20, "copy of c.png": 20})
	result := run(t, dir, Options{Robustness: true}).Methods[0]
	want := []Robustness{{"dimmed", 0.75, 0.875}, {"tinted", 1, 1}, {"cropped", 1, 1}, {"shrunk", 1, 1},
		{"recompressed", 1, 1}}
	if diff := cmp.Diff(want, result.Robustness); diff != "" || result.Quality != nil {
		t.Errorf("quality %v\n%s", result.Quality, diff)
	}
	if _, err := Run(t.Context(), dir, byLevel, Options{}); !errors.Is(err, ErrNoTruth) {
		t.Errorf("without robustness: %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, folder(t, five), byLevel, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
