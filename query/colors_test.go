package query_test

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"
	"golang.org/x/image/colornames"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/query"
)

// oneColor returns the typical color of a text, and false unless the text is just one color.
func oneColor(c query.Context, text string) (colorspace.RGB, bool) {
	q, err := c.Parse(text)
	if err != nil || len(q.Parts) != 1 || q.Parts[0] != (query.Part{Color: q.Parts[0].Color}) {
		return colorspace.RGB{}, false
	}
	return query.Typical(q.Parts[0].Color)
}

func polar(t *testing.T, text string) colorspace.Polar {
	t.Helper()
	c, ok := oneColor(query.Context{}, text)
	if !ok {
		t.Fatalf("%q is not one color", text)
	}
	return c.OKLab().Polar()
}

func TestEveryCSSNameIsKnown(t *testing.T) {
	for name, c := range colornames.Map {
		if _, ok := oneColor(query.Context{}, name); !ok {
			t.Errorf("%s is not one color", name)
		}
		if got, _ := oneColor(query.Context{}, "css:"+name); got != (colorspace.RGB{R: c.R, G: c.G, B: c.B}) {
			t.Errorf("css:%s is %s", name, got.Hex())
		}
	}
}

func TestEveryNameInTheDataIsRead(t *testing.T) {
	files, _ := filepath.Glob("data/*.txt")
	count := 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			meaning, names, isEntry := strings.Cut(strings.TrimSpace(line), ": ")
			if !isEntry || strings.HasPrefix(line, "//") {
				continue
			}
			if _, err := query.Parse("blue " + meaning + " red"); err != nil {
				t.Errorf("%s: %v", line, err)
			}
			for name := range strings.SplitSeq(names, ", ") {
				count++
				_, ok := oneColor(query.Context{}, name)
				if !ok && meaning[0] == '#' && name != "dark" && name != "pale" {
					t.Errorf("%s: %q is not one color", file, name)
				}
			}
		}
	}
	if count < 1500 {
		t.Errorf("only %d names", count)
	}
}

func TestModifiersMoveAnyColor(t *testing.T) {
	for _, name := range []string{"#2a9d8f", "cobalt", "paprika", "mulberry"} {
		plain := polar(t, name)
		toWarm := func(c colorspace.Polar) float64 { return math.Abs(math.Remainder(c.Hue-60, 360)) }
		for modifier, holds := range map[string]func(c colorspace.Polar) bool{
			"light":     func(c colorspace.Polar) bool { return c.Lightness > plain.Lightness+0.1 },
			"dark":      func(c colorspace.Polar) bool { return c.Lightness < plain.Lightness-0.1 },
			"very dark": func(c colorspace.Polar) bool { return c.Lightness < 0.6*plain.Lightness },
			"deep":      func(c colorspace.Polar) bool { return c.Lightness < plain.Lightness-0.08 },
			"burnt": func(c colorspace.Polar) bool {
				return c.Lightness < plain.Lightness && toWarm(c) < toWarm(plain)
			},
			"pale":        func(c colorspace.Polar) bool { return c.Chroma < 0.6*plain.Chroma && c.Lightness > 0.75 },
			"dusty":       func(c colorspace.Polar) bool { return c.Chroma < 0.6*plain.Chroma },
			"desaturated": func(c colorspace.Polar) bool { return c.Chroma < 0.6*plain.Chroma },
			"off":         func(c colorspace.Polar) bool { return c.Chroma < 0.7*plain.Chroma },
			"vivid":       func(c colorspace.Polar) bool { return c.Chroma > 1.1*plain.Chroma },
			"neon": func(c colorspace.Polar) bool {
				return c.Chroma > 1.1*plain.Chroma && c.Lightness > plain.Lightness
			},
			"warm": func(c colorspace.Polar) bool { return toWarm(c) < toWarm(plain)-5 },
		} {
			if got := polar(t, modifier+" "+name); !holds(got) {
				t.Errorf("%s is %.2f, and %s %[1]s is %.2f", name, plain, modifier, got)
			}
		}
	}
}

func TestATingeLiesBetweenTwoColors(t *testing.T) {
	if got := polar(t, "greenish cobalt").Hue; got > polar(t, "cobalt").Hue-10 || got < polar(t, "teal").Hue {
		t.Errorf("the hue is %.0f", got)
	}
}

func readSurvey(t *testing.T, name string) [][]string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Data(t, "color-names"), name))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

// TestLanguagesAgreeWithASurvey compares our lists with the commonest names of Kim, Thayer, Gorsky and Heer.
func TestLanguagesAgreeWithASurvey(t *testing.T) {
	const commonest, farthest = 25, 22
	// English wins these, with another meaning.
	clashes := []string{"pink", "rose", "rouge", "violet", "mauve"}
	tried, known := map[string]int{}, map[string]int{}
	for _, row := range readSurvey(t, "languages.csv") {
		language, name := row[0], row[1]
		if !strings.Contains("de fr es pt nl pl sv ru zh ko", language) || tried[language] == commonest {
			continue
		}
		tried[language]++
		got, ok := oneColor(query.Context{}, name)
		if !ok {
			t.Errorf("%s: %q is not one color", language, name)
			continue
		}
		known[language]++
		average, _ := colorful.Hex(row[2])
		r, g, b := average.RGB255()
		difference := got.CIEDE2000(colorspace.RGB{R: r, G: g, B: b})
		if difference > farthest && !slices.Contains(clashes, name) {
			t.Errorf("%s: %q is %s, which is %.0f from the survey's %s", language, name, got.Hex(), difference, row[2])
		}
	}
	if len(known) != 10 {
		t.Errorf("checked %v", known)
	}
}

func TestUsersNames(t *testing.T) {
	names := []query.Named{
		{Name: "Brand Red", Color: query.Exact{R: 1}},
		{Name: "PANTONE 186 C", Color: query.Exact{R: 2}},
		{Name: "RAL 5010 Gentian blue", Color: query.Exact{R: 3}},
		{Name: "gray-50", Color: query.Exact{R: 4}},
		{Name: "Coral", Color: query.Exact{R: 5}},
		{Name: "red", Color: query.Exact{R: 6}},
		{Name: "Pantone 300 C", Color: query.Exact{R: 7}},
		{Name: "Pantone 300 U", Color: query.Exact{R: 8}},
		{Name: "Primary/Dark", Color: query.Exact{R: 9}},
	}
	c := query.Context{Names: query.NewNames(names)}
	for text, want := range map[string]string{
		"brand red": "Brand Red", "BRAND-RED 20%": "Brand Red 20%", "brandred or pink": "Brand Red or pink",
		"pantone 186": "PANTONE 186 C", "PMS 186c": "PANTONE 186 C", "ral5010": "RAL 5010 Gentian blue",
		"gray 50": "gray-50", "gray 50%": "gray 50%", "coral": "Coral", "red": "red", "my:red": "my:red",
		"pantone 300 u": "Pantone 300 U", "primary dark": "Primary/Dark",
		"brand red within 3": "#010000 within 3", "dusty brand red": "dusty brand red",
	} {
		q, err := c.Parse(text)
		if err != nil || q.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, q, err, want)
		}
	}
	for _, name := range names {
		if got, _ := oneColor(c, c.Names.Text(name)); got != colorspace.RGB(name.Color) {
			t.Errorf("%s is %s", c.Names.Text(name), got.Hex())
		}
	}
	for text, suggestion := range map[string]string{
		"pantone 300": "Pantone 300 C", "pantone 186 u": "PANTONE 186 C", "ral 7016": "",
	} {
		var e *query.Error
		if _, err := c.Parse(text); !errors.As(err, &e) || e.Suggestion != suggestion {
			t.Errorf("Parse(%q): %v", text, err)
		}
	}
}
