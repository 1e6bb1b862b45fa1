// Package spatialtest holds what the tests of the spatial methods share.
package spatialtest

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

// Grid paints a picture from rows of letters, each a square of zoom×zoom pixels:
// r, g, b and y are red, green, blue and yellow, k is black and w white.
func Grid(zoom int, rows ...string) *picture.Picture {
	names := map[byte]colorspace.Name{
		'r': colorspace.Red, 'g': colorspace.Green, 'b': colorspace.Blue, 'y': colorspace.Yellow,
	}
	return methodtest.Paint(zoom*len(rows[0]), zoom*len(rows), func(x, y int) colorspace.RGB {
		switch letter := rows[y/zoom][x/zoom]; letter {
		case 'k':
			return colorspace.RGB{}
		case 'w':
			return colorspace.RGB{R: 255, G: 255, B: 255}
		default:
			return names[letter].RGB()
		}
	})
}

// UpsideDown turns an opaque picture by half a turn.
func UpsideDown(p *picture.Picture) *picture.Picture {
	return methodtest.Paint(p.Width, p.Height, func(x, y int) colorspace.RGB {
		return p.Color(p.Pixels() - 1 - y*p.Width - x)
	})
}

// Near checks a value that storage has rounded.
func Near(tb testing.TB, name string, got, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		tb.Errorf("%s is %v, want %v", name, got, want)
	}
}

// Text is the query for colors named in words.
func Text(tb testing.TB, text string) method.Query {
	tb.Helper()
	colors, err := query.Parse(text)
	if err != nil {
		tb.Fatal(err)
	}
	return method.Query{Colors: colors}
}

// Score is a picture's score for a query.
func Score(tb testing.TB, m method.Method, q method.Query, p *picture.Picture) method.Score {
	tb.Helper()
	scorer, err := m.Prepare(q)
	if err != nil {
		tb.Fatal(err)
	}
	return scorer.Score(method.Descriptor(m, p))
}

// Layouts are partial queries of each kind.
func Layouts(tb testing.TB) (queries []method.Query) {
	tb.Helper()
	for _, text := range []string{
		"blue on top", "blue on top, green at the bottom", "red in the center", "teal 60%, coral 20%", "mostly white",
		"a touch of yellow", "purple 0.1%", "light blue on the left, dark green on the right, blue at the bottom",
		"gray, black top half, brown bottom half, white left half, pink right half",
	} {
		queries = append(queries, Text(tb, text))
	}
	return queries
}

// CheckPartialQueries checks that a layout ranks above its rearrangements, that
// the scan is exact, and that what a partial query cannot say is refused.
func CheckPartialQueries(t *testing.T, m method.Method) {
	t.Helper()
	// The first picture of each has the layout, and slashes part its rows.
	for text, pictures := range map[string][]string{
		"blue on top, green at the bottom":  {"bbb/www/ggg", "ggg/www/bbb", "bwg/bwg/bwg", "bbb/www/rrr"},
		"red in the center":                 {"www/wrw/www", "rww/www/www", "rwr/www/rwr", "www/wyw/www"},
		"yellow top left":                   {"ykk/kkk/kkk", "kky/kkk/kkk", "kkk/kkk/ykk"},
		"red on the left, red on the right": {"rwr/rwr/rwr", "rww/rww/rww", "wrw/wrw/wrw"},
	} {
		scoreOf := func(rows string) float64 {
			return Score(t, m, Text(t, text), Grid(30, strings.Split(rows, "/")...)).Value
		}
		right := scoreOf(pictures[0])
		Near(t, "the score of "+text, right, 1, 0.01)
		for _, wrong := range pictures[1:] {
			if score := scoreOf(wrong); score > right-0.05 {
				t.Errorf("%s: %v scores %v, and the right layout %v", text, wrong, score, right)
			}
		}
	}
	methodtest.CheckScan(t, m, methodtest.Rows(m, 1000), Layouts(t)...)

	noShare := Text(t, "red 5%")
	noShare.Colors.Parts[0].Share = 0
	mixed := Text(t, "red")
	mixed.Likes = [][]byte{method.Descriptor(m, Grid(1, "r"))}
	for _, q := range []method.Query{
		Text(t, "no green"), Text(t, "pastel"), Text(t, "at least 20% red"), noShare, {Sketch: Grid(1, "r")}, mixed,
	} {
		if _, err := m.Prepare(q); !errors.Is(err, method.ErrUnanswerable) {
			t.Errorf("%+v: %v", q, err)
		}
	}
}

// CheckFeedback checks that a second like and an unlike each turn a ranking around.
func CheckFeedback(t *testing.T, m method.Method) {
	t.Helper()
	example := method.Descriptor(m, Grid(8, "bbbbgggg"))
	bluer, greener := Grid(8, "bbbbbbbg"), Grid(8, "bbbggggg")
	blue, green := method.Descriptor(m, Grid(8, "bbbbbbbbbg")), method.Descriptor(m, Grid(8, "bggggggggg"))
	for name, c := range map[string]struct {
		query       method.Query
		prefersBlue bool
	}{
		"the example alone": {method.Query{Likes: [][]byte{example}}, false},
		"a bluer like":      {method.Query{Likes: [][]byte{example, blue}}, true},
		"a greener unlike":  {method.Query{Likes: [][]byte{example}, Unlikes: [][]byte{green}}, true},
	} {
		blue, green := Score(t, m, c.query, bluer).Value, Score(t, m, c.query, greener).Value
		if blue > green != c.prefersBlue {
			t.Errorf("%s: the bluer picture scores %v, and the greener %v", name, blue, green)
		}
	}
	if _, err := m.Prepare(method.Query{Likes: [][]byte{example, example[1:]}}); err == nil {
		t.Error("a short descriptor is accepted")
	}
}

// CheckDrawing checks that the drawing has the picture enlarged, blue above
// green, and that odd pictures can be drawn.
func CheckDrawing(t *testing.T, m method.Method) {
	t.Helper()
	drawer := m.(method.Drawer)
	drawing := picture.FromImage(drawer.Draw(Grid(16, "bb", "gg")), 0)
	var names []colorspace.Name
	for y := range drawing.Height {
		names = append(names, drawing.Color(y*drawing.Width+drawing.Width/10).Name())
	}
	blue, green := slices.Index(names, colorspace.Blue), slices.Index(names, colorspace.Green)
	if blue < 0 || green-blue < 300 {
		t.Errorf("blue starts at row %d, and green at %d", blue, green)
	}
	for _, p := range []*picture.Picture{
		Grid(1, "r"), picture.New(5, 3, true), methodtest.Scene(1, 2000, 1), methodtest.Scene(2, 1, 90),
	} {
		if size := drawer.Draw(p).Bounds().Size(); size.X > 2000 || size.Y > 4000 {
			t.Errorf("a picture of %d×%d is drawn at %v", p.Width, p.Height, size)
		}
	}
}

// BenchmarkSearch times queries by example, with feedback, and any partial ones.
func BenchmarkSearch(b *testing.B, corpus methodtest.Corpus, partial []method.Query) {
	b.Run("example", func(b *testing.B) { corpus.Benchmark(b) })
	var feedback []method.Query
	for _, example := range corpus.Examples[:20] {
		feedback = append(feedback, marked(b, corpus, example))
	}
	b.Run("feedback", func(b *testing.B) { corpus.Benchmark(b, feedback...) })
	if len(partial) > 0 {
		b.Run("partial", func(b *testing.B) { corpus.Benchmark(b, partial...) })
	}
}

// marked likes every other one of the ten examples most similar to this one, and unlikes the rest.
func marked(b *testing.B, corpus methodtest.Corpus, example []byte) (q method.Query) {
	scorer, err := corpus.Method.Prepare(method.Query{Likes: [][]byte{example}})
	if err != nil {
		b.Fatal(err)
	}
	ranked := slices.SortedFunc(slices.Values(corpus.Examples), func(a, b []byte) int {
		return cmp.Compare(scorer.Score(b).Value, scorer.Score(a).Value)
	})
	for pair := range slices.Chunk(ranked[:10], 2) {
		q.Likes = append(q.Likes, pair[0])
		q.Unlikes = append(q.Unlikes, pair[1])
	}
	return q
}
