package color_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

// kinds are queries of every kind, on common colors and rare ones.
var kinds = []struct{ name, texts string }{
	{"name", "red; orange; yellow; green; blue; purple; pink; brown; black; gray; white; dark green; pale pink"},
	{"finer", "teal; coral; navy; olive; beige; charcoal; maroon"},
	{"point", "#008080; #ff7f50; #000080; #808000; #f5f5dc; #808080; #000; #fff; #ff00ff; #6b5a45"},
	{"shares", "teal 60%, coral 20%; gray 50%; mostly blue, a touch of red; green, brown, white; " +
		"black 40%, gray 30%, white 30%"},
	{"layout", "blue on top, green at the bottom; red in the center; yellow top left; gray top right; " +
		"black on the left, white on the right; red, white in the background; dark 20% on top"},
	{"mood", "black and white; pastel; colorful; warm; cool; dark; warm, cool; black and white, a touch of red"},
	{"either", "red or pink; navy or beige on top; teal or #ff7f50 30%; at least 20% gold or dark; muted green"},
	{"named palette", "earth tones; jewel tones; winter; sunset on top; no neutrals"},
	{"scheme", "monochrome blue; complementary; analogous; triadic; no monochromatic"},
	{"copy space", "copy space; copy space on the left; copy space top right; blue, copy space in the top half"},
	{"filter", "no green; at least 20% red; blue, no white; at most 10% gray; " +
		"no black, no white, no gray; no green at the bottom"},
}

func BenchmarkScan(b *testing.B) {
	corpus := methodtest.Corpora(b, colorMethod(b))[0]
	run := func(name string, queries []method.Query) {
		b.Run(name, func(b *testing.B) { corpus.Benchmark(b, queries...) })
	}
	for _, kind := range kinds {
		run(kind.name, parseAll(b, kind.texts))
	}
	var palettes, sketches, examples []method.Query
	for n, example := range corpus.Examples[:10] {
		palettes = append(palettes, parse(b, paletteText(example)))
		sketches = append(
			sketches, method.Query{Sketch: methodtest.Scene(n, 60, 40)},
			method.Query{Sketch: landscape(color.Palette(example, 3, method.KeepBackground))},
		)
		examples = append(examples, method.Query{Likes: [][]byte{example}})
	}
	run("palette", palettes)
	run("sketch", sketches)
	run("example", examples)
}

func BenchmarkExtract(b *testing.B) { methodtest.BenchmarkExtract(b, colorMethod(b)) }

func BenchmarkAdd(b *testing.B) {
	d := method.Descriptor(colorMethod(b), methodtest.Scene(3, 128, 85))
	for name, add := range map[string]func([]byte){
		"collection": color.NewCollection(method.IgnoreBackground).Add,
		"counter":    color.NewCounter(method.IgnoreBackground).Add,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				add(d)
			}
		})
	}
}

// paletteText types a picture's five colors as a person would copy them.
func paletteText(descriptor []byte) string {
	var parts []string
	for _, swatch := range color.Palette(descriptor, 5, method.IgnoreBackground) {
		parts = append(parts, fmt.Sprintf("%s %.0f%%", swatch.Color.Hex(), max(1, 100*swatch.Share)))
	}
	return strings.Join(parts, ", ")
}

func landscape(swatches []color.Swatch) *picture.Picture {
	return methodtest.Paint(60, 40, func(_, y int) colorspace.RGB { return swatches[y*len(swatches)/40].Color })
}

func BenchmarkAccelerate(b *testing.B) {
	const count = 1 << 13
	m := colorMethod(b)
	rows := methodtest.Rows(m, count)
	for b.Loop() {
		m.Accelerate(rows)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/row")
}
