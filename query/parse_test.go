package query_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/image/colornames"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// spellings lists, under each query as String writes it, other ways to type it.
var spellings = map[string][]string{
	"teal 60%, coral 20%": {
		"60% teal, 20% coral", "TEAL 60 %  and Coral 20 percent", "teal 60% coral 20%", "60% teal 20% coral",
		"“teal\u00a060\u202f%, coral 20 per cent.”", "\ufeffteal: 60%\r\ncoral: 20%\r\n", "teal (60%); coral (20%)",
		"#008080 60%,ff7f50 20%", "teal, 60%, coral, 20%", "ｔｅａｌ ６０％，coral 20%", "about 60% of teal + 20% of coral",
		"teal60%,coral20%", "teal - 60%, coral-20%", "teal 60%,20% coral",
	},
	"#ff0000": {
		"f00", "#F00", "FF0000", "0xff0000", "#ff000080", "rgb(255,0,0)", "RGB( 100% 0% 0% / 0.5 )", "rgba(255, 0, 0, 1)",
		"hsl(0, 100%, 50%)", "hsl(-360deg 100 50)", "hsl(1turn 100% 50%)", "oklch(62.8% 0.2577 29.23)", "oklch(0.628 0.2577 29.23deg)",
	},
	"#123456 12.5%":                    {"123456 12,5 %", "12.5% 123456"},
	"#1e5000":                          {"1e5000"},
	"skyblue":                          {"sky blue", "Sky-Blue"},
	"lightgoldenrodyellow":             {"light golden rod yellow"},
	"light blue":                       {"lightblue", "light  blues"},
	"dark gray":                        {"dark grey", "dark-gray"},
	"darkgray":                         {"darkgrey", "#a9a9a9"},
	"darkslategray":                    {"dark slate grey"},
	"pale pink":                        {"pastel pink"},
	"vivid red":                        {"bright red"},
	"navy":                             {"navy blue"},
	"black and white":                  {"Black & White", "black-and-white", "b&w", "greyscale photos"},
	"black, white":                     {"black white"},
	"colorful":                         {"colourful"},
	"warm, dark":                       {"warm colours and dark tones"},
	"red 50%, blue 50%":                {"half red half blue"},
	"mostly blue, a touch of red":      {"mostly blue with a little bit of red", "mainly blue a hint of red", "blue mostly, red accents"},
	"blue, no green":                   {"blue without green", "blue but not green", "blue no green", "blue, green 0%"},
	"no red, no green":                 {"no red or green", "without red nor green", "no red and no green", "neither red nor green", "any colour but red or green"},
	"black, white, red":                {"- black\n- white\n- red!"},
	"#111111, #222222, #333333":        {"111 222 333"},
	"blue, at least 20% red":           {"blue at least 20% red", "blue, red at least 20%", "blue, red >= 20%", "blue, over 20% red", "bluish, red 20% or more"},
	"at most 5% white":                 {"less than 5% white", "white under 5%"},
	"blue on top, green at the bottom": {"blue on top green at the bottom", "top: blue, bottom: green", "top blue bottom green", "blue over green", "blue above, green below", "blue on top of green", "blue at the top of the picture, green bottom"},
	"red in the center":                {"red centre", "red in the middle", "red, centered"},
	"yellow at the top left":           {"yellow top left", "yellow in the upper-left corner", "left top yellow"},
	"red on the left, red on the right": {
		"red on the left and right", "red left right",
	},
	"blue 30% in the top half":     {"30% blue upper half"},
	"red at the bottom center":     {"red bottom middle"},
	"red, white in the background": {"red on a white background"},
	"red 34%, blue 34%, green 33%": nil,
	"warm 80%, red 50%":            nil,
}

func TestSpellingsGiveTheSameQuery(t *testing.T) {
	for want, texts := range spellings {
		for _, text := range append(texts, want) {
			if q, err := query.Parse(text); err != nil || q.String() != want {
				t.Errorf("Parse(%q) = %v, %v; want %s", text, q, err, want)
			}
		}
	}
}

func TestParseGivesTypedParts(t *testing.T) {
	got, err := query.Parse("dark blue on top, 20% #ff7f50, no pastel")
	want := &query.Query{Parts: []query.Part{
		{Color: query.Basic{Name: colorspace.Blue, Tone: query.Dark}, Place: query.Place{Right: 1, Bottom: 1.0 / 3}},
		{Color: query.Exact{R: 255, G: 127, B: 80}, Amount: query.About, Share: 0.2},
		{Color: query.Pastel, Amount: query.None},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestEveryCSSNameIsKnown(t *testing.T) {
	for name, c := range colornames.Map {
		q, err := query.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		want := colorspace.RGB{R: c.R, G: c.G, B: c.B}
		if basic, ok := q.Parts[0].Color.(query.Basic); ok {
			if basic.Tone != query.Plain && basic.RGB() != want {
				t.Errorf("%s is typically %v, want %v", name, basic.RGB(), want)
			}
		} else if q.Parts[0].Color != query.Exact(want) {
			t.Errorf("%s is %v, want %v", name, q.Parts[0].Color, want)
		}
	}
}

func TestTonesMoveAPoint(t *testing.T) {
	lab := func(text string) colorspace.OKLab {
		q, err := query.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		return colorspace.RGB(q.Parts[0].Color.(query.Exact)).OKLab()
	}
	teal := lab("teal")
	if lab("dark teal").L > teal.L-0.1 || lab("light teal").L < teal.L+0.1 ||
		lab("pale teal").Chroma() > 0.6*teal.Chroma() || lab("vivid teal").Chroma() < 1.1*teal.Chroma() {
		t.Error(teal, lab("dark teal"), lab("light teal"), lab("pale teal"), lab("vivid teal"))
	}
}

func TestATingeBlendsTwoColors(t *testing.T) {
	q, err := query.Parse("reddish brown")
	if err != nil || len(q.Parts) != 1 {
		t.Fatal(q, err)
	}
	got, _ := query.Typical(q.Parts[0].Color)
	if a := got.OKLab().A; a < colorspace.Brown.RGB().OKLab().A+0.03 || a > colorspace.Red.RGB().OKLab().A-0.06 {
		t.Errorf("got %s", got.Hex())
	}
}

func TestErrorsPointAtTheWords(t *testing.T) {
	for _, c := range []struct{ text, words, says, suggestion string }{
		{"teal, bleu", "bleu", "unknown word", "blue"},
		{"“red”\u00a0and Gren", "Gren", "unknown word", "green"},
		{"turqoise", "turqoise", "unknown word", "turquoise"},
		{"red at the botom", "botom", "unknown word", "bottom"},
		{"grün", "grün", "unknown word", "green"},
		{"blue sky", "sky", "unknown word", "skyblue"},
		{"🎨", "🎨", "unknown word", ""},
		{"red 120%", "120%", "between 0% and 100%", ""},
		{"red -5%", "-5%", "between 0% and 100%", ""},
		{"teal 60%, coral 41%", "coral 41%", "add up to 101%", ""},
		{"teal 60", "60", "percent sign", "60%"},
		{"teal 100", "100", "percent sign", "100%"},
		{"teal 0.6", "0.6", "percent sign", "60%"},
		{"blue -red", "-red", "sign", "no red"},
		{"!#f00", "!#f00", "sign", "no #f00"},
		{"teal, 255, 127, 200", "255, 127, 200", "three numbers", "rgb(255, 127, 200)"},
		{"0 80 120", "0 80 120", "three numbers", "rgb(0, 80, 120)"},
		{"#12345", "#12345", "3 or 6 digits", ""},
		{"rgb(300, 0, 0)", "rgb(300, 0, 0)", "between 0 and 255", ""},
		{"rgb(1, 2", "rgb(1, 2", "parenthesis", ""},
		{"hsl(1, 2)", "hsl(1, 2)", "three numbers", ""},
		{"on top", "on top", "needs a color", ""},
		{"red, no", "no", "needs a color", ""},
		{"at least red", "at least", "needs a share", ""},
		{"red or blue", "or", "exclusion", ""},
		{" , ", " , ", "no color", ""},
		{strings.Repeat("red,", query.MaxParts) + "blue", "blue", "at most 16", ""},
		{strings.Repeat(" ", query.MaxLength) + "red", "red", "limit is 1000", ""},
	} {
		_, err := query.Parse(c.text)
		var e *query.Error
		if !errors.As(err, &e) {
			t.Errorf("Parse(%q): got %v", c.text, err)
		} else if c.text[e.Start:e.End] != c.words || !strings.Contains(e.Message, c.says) || e.Suggestion != c.suggestion {
			t.Errorf("Parse(%q): %v, at %q", c.text, e, c.text[e.Start:e.End])
		}
	}
}

func TestValidateRefusesBrokenParts(t *testing.T) {
	for _, part := range []query.Part{
		{},
		{Color: &query.Basic{}},
		{Color: query.Basic{Name: 11}},
		{Color: query.Warm, Share: 0.5},
		{Color: query.Warm, Amount: query.About, Share: math.NaN()},
		{Color: query.Warm, Place: query.Place{Left: 0.5, Right: 0.2, Bottom: 1}},
		{Color: query.Warm, Place: query.Place{Right: 1, Bottom: 1, Outside: true}},
	} {
		if (&query.Query{Parts: []query.Part{part}}).Validate() == nil {
			t.Errorf("%#v passes", part)
		}
	}
}

func TestRegions(t *testing.T) {
	q, _ := query.Parse("blue on top, white on top, #ff0000 10%, green")
	got, err := q.Regions()
	top, whole := query.Place{Right: 1, Bottom: 1.0 / 3}, query.Place{Right: 1, Bottom: 1}
	want := []query.Region{
		{Color: colorspace.Blue.RGB(), Name: colorspace.Blue, Share: 1.0 / 6, Place: top},
		{Color: colorspace.White.RGB(), Name: colorspace.White, Share: 1.0 / 6, Place: top},
		{Color: colorspace.RGB{R: 255}, Name: colorspace.Red, Share: 0.1, Place: whole},
		{Color: colorspace.Green.RGB(), Name: colorspace.Green, Share: 0.9, Place: whole},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for _, text := range []string{"warm", "no green", "at least 5% red", "white in the background"} {
		q, _ := query.Parse(text)
		if _, err := q.Regions(); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestVocabularyParses(t *testing.T) {
	for _, word := range query.Vocabulary() {
		text := word.Text + " red"
		if strings.HasPrefix(word.Text, "at ") && word.Kind == "amount" {
			text = word.Text + " 5% red"
		}
		if _, err := query.Parse(text); err != nil || (word.Hex != "") != (word.Kind == "color") {
			t.Errorf("%+v: %v", word, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for want, texts := range spellings {
		for _, text := range append(texts, want) {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := query.Parse(text)
		if err != nil {
			var e *query.Error
			if !errors.As(err, &e) || e.Start < 0 || e.Start > e.End || e.End > len(text) {
				t.Fatalf("%#v", err)
			}
			return
		}
		if len(q.String()) > query.MaxLength {
			return
		}
		again, err := query.Parse(q.String())
		if diff := cmp.Diff(q, again, cmpopts.EquateApprox(0, 1e-6)); err != nil || diff != "" {
			t.Fatalf("%q does not read back: %v %s", q, err, diff)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		_, _ = query.Parse("teal 60%, coral 20%, no green at the bottom")
	}
}
