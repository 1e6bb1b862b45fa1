package look_test

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/eval"
	"github.com/huedex/huedex/internal/testing/synth"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/look"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func TestConformance(t *testing.T) { methodtest.Run(t, look.Definition) }

// checkOrder checks that each picture is less like the example than the one before.
func checkOrder(t *testing.T, example *picture.Picture, others ...*picture.Picture) (scores []float64) {
	t.Helper()
	m := methodtest.New(t, look.Definition, "look")
	for i, other := range others {
		scores = append(scores, methodtest.Compare(t, m, example, other).Value)
		if i > 0 && scores[i] >= scores[i-1] {
			t.Errorf("picture %d scores no less than the one before: %.3f", i, scores)
		}
	}
	return scores
}

func TestCopiesAndViewsScoreHigh(t *testing.T) {
	for n := range 8 {
		p := methodtest.Scene(n, 384, 256)
		smaller, err := synth.Recompress(synth.Shrink(p, 0.5), 80)
		if err != nil {
			t.Fatal(err)
		}
		for _, relative := range []*picture.Picture{smaller, synth.Dim(synth.Crop(p, 0.8, 0.3, 0.6), 0.85)} {
			scores := checkOrder(t, p, p, relative, methodtest.Scene(n+20, 384, 256))
			if scores[0] != 1 || scores[1] < 0.7 {
				t.Errorf("scene %d, a relative and a stranger score %.3f", n, scores)
			}
		}
	}
}

var white = colorspace.RGB{R: 255, G: 255, B: 255}

type shape func(x, y float64) bool

func disk(radius float64) shape { return func(x, y float64) bool { return math.Hypot(x, y) < radius } }
func box(half float64) shape    { return func(x, y float64) bool { return max(x, -x, y, -y) < half } }

// icon draws a shape in the alpha alone, with smooth edges.
func icon(side int, color colorspace.RGB, inside shape) *picture.Picture {
	p := methodtest.Flat(4*side, 4*side, color)
	p.A = make([]uint8, p.Pixels())
	for i := range p.A {
		if inside(float64(i%p.Width)/float64(p.Width)-0.5, float64(i/p.Width)/float64(p.Width)-0.5) {
			p.A[i] = 255
		}
	}
	return p.Reduce(side)
}

func TestIconsRankByShape(t *testing.T) {
	for _, color := range []colorspace.RGB{{}, white} {
		checkOrder(t, icon(128, color, disk(0.35)), icon(48, color, disk(0.35)), icon(128, color, box(0.31)))
		checkOrder(t, icon(128, color, box(0.35)), icon(128, color, box(0.3)), icon(128, color, disk(0.39)))
	}
}

func TestColorLeads(t *testing.T) {
	hue := func(degrees int) colorspace.RGB {
		sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
		return colorspace.OKLab{L: 0.65, A: 0.11 * cos, B: 0.11 * sin}.RGB()
	}
	for degrees := 0; degrees < 360; degrees += 30 {
		flat := func(turn int) *picture.Picture { return methodtest.Flat(64, 48, hue(degrees+turn)) }
		checkOrder(t, flat(0), flat(8), flat(30), flat(180))
		// Another shape in the same color is nearer than the same shape in another.
		checkOrder(t, icon(96, hue(degrees), disk(0.4)), icon(96, hue(degrees), box(0.35)),
			icon(96, hue(degrees+120), disk(0.4)))
	}
}

func TestFlagsRankByColorThenByLayout(t *testing.T) {
	flag := func(top, bottom colorspace.RGB, isTop func(x, y int) bool) *picture.Picture {
		return methodtest.Paint(60, 48, func(x, y int) colorspace.RGB {
			if isTop(x, y) {
				return top
			}
			return bottom
		})
	}
	sky, green, red, orange := colorspace.RGB{R: 135, G: 206, B: 235}, colorspace.RGB{G: 128},
		colorspace.RGB{R: 255}, colorspace.RGB{R: 255, G: 165}
	bands := func(_, y int) bool { return y < 24 }
	scores := checkOrder(t, flag(sky, green, bands),
		flag(sky, green, func(_, y int) bool { return y < 28 }),
		flag(sky, green, func(x, _ int) bool { return x < 30 }),
		flag(sky, orange, bands),
		flag(red, orange, bands))
	if scores[3] > 0.2 {
		t.Errorf("the same bands in other colors score %.2f", scores[3])
	}
}

func TestFeedbackMovesTowardLikesAndAwayFromUnlikes(t *testing.T) {
	m := methodtest.New(t, look.Definition, "look")
	scene := func(n int) []byte { return method.Descriptor(m, methodtest.Scene(n, 128, 85)) }
	score := func(q method.Query, descriptor []byte) float64 {
		scorer, err := m.Prepare(q)
		if err != nil {
			t.Fatal(err)
		}
		return scorer.Score(descriptor).Value
	}
	for n := range 8 {
		// Scenes 61 apart are of one family.
		example, relative, stranger := scene(n), scene(n+61), scene(n+10)
		plain := method.Query{Likes: [][]byte{example}}
		for _, c := range []struct {
			name          string
			lower, higher method.Query
			of            []byte
			by            float64
		}{
			{
				"an unliked relative falls", method.Query{
					Likes: plain.Likes, Unlikes: [][]byte{relative},
				}, plain, relative, 0.02,
			},
			{
				"an unliked stranger does not rise", method.Query{
					Likes: plain.Likes, Unlikes: [][]byte{stranger},
				}, plain, stranger, 0,
			},
			{
				"a liked stranger's family rises", plain, method.Query{
					Likes: [][]byte{example, stranger},
				}, scene(n + 71), 0.1,
			},
		} {
			if lower, higher := score(c.lower, c.of), score(c.higher, c.of); higher-lower < c.by {
				t.Errorf("scene %d: want that %s, got %.3f and %.3f", n, c.name, lower, higher)
			}
		}
	}
}

// A change that fails this test needs a new fit, and a new version of the column.
func TestDescriptorsStayAsTheyAre(t *testing.T) {
	want := []byte{114, 109, 118, 111, 133, 128, 114, 131, 145, 156, 152, 128, 165, 160, 122, 135, 105, 113, 123, 135}
	got := method.Descriptor(methodtest.New(t, look.Definition, "look"), methodtest.Scene(3, 128, 85))[:len(want)]
	// Processors round differently.
	if !slices.EqualFunc(got, want, func(a, b byte) bool { return max(a, b)-min(a, b) <= 1 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestQualityOnPhotos(t *testing.T) {
	m, err := method.Parse("look", look.Definition)
	if err != nil {
		t.Fatal(err)
	}
	run := func(set string, rounds int) eval.Result {
		dir := testenv.Data(t, set)
		report, err := eval.Run(t.Context(), dir, []method.Configured{m}, eval.Options{
			Truth: filepath.Join(dir, "truth.csv"), Feedback: rounds,
		})
		if err != nil {
			t.Fatal(err)
		}
		return report.Methods[0]
	}
	wang, ukbench := run("wang", 1), run("ukbench", 0)
	for _, figure := range []struct {
		name       string
		got, least float64
	}{
		{"wang mAP", wang.MAP, 0.67},
		{"wang P@20", wang.Precision, 0.83},
		{"wang precision after feedback", wang.Feedback[0].Precision, 0.945},
		{"ukbench N-S", ukbench.NS, 3.84},
	} {
		t.Logf("%s: %.4f", figure.name, figure.got)
		if figure.got < figure.least {
			t.Errorf("%s is below %v", figure.name, figure.least)
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	methodtest.BenchmarkExtract(b, methodtest.New(b, look.Definition, "look"))
}

func BenchmarkSearch(b *testing.B) {
	corpus := methodtest.Corpora(b, methodtest.New(b, look.Definition, "look"))[0]
	b.Run("example", func(b *testing.B) { corpus.Benchmark(b) })

	// As a user would, judge an example's nearest pictures: here, of the other examples.
	var queries []method.Query
	for _, example := range corpus.Examples {
		scorer, err := corpus.Method.Prepare(method.Query{Likes: [][]byte{example}})
		if err != nil {
			b.Fatal(err)
		}
		nearest := slices.SortedFunc(slices.Values(corpus.Examples), func(x, y []byte) int {
			return cmp.Compare(scorer.Score(y).Value, scorer.Score(x).Value)
		})
		queries = append(queries, method.Query{Likes: nearest[:6], Unlikes: nearest[6:12]})
	}
	b.Run("feedback", func(b *testing.B) { corpus.Benchmark(b, queries...) })
}
