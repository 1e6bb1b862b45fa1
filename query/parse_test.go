package query_test

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// shop has a few words, as an index would.
var shop = query.Context{HasWord: func(word string) bool {
	const words = "free dress dresses shirt t-shirt skirt heels high leather sky rose top jacket winter sleeve half " +
		"women's kleid 连衣裙 1920s cotton logo small skin gradient one"
	return slices.Contains(strings.Fields(words), word)
}}

// spellings reads testdata/spellings.txt, which has a query as String writes it, and under that,
// indented, other ways to type it.
func spellings(t testing.TB) map[string][]string {
	t.Helper()
	data, err := os.ReadFile("testdata/spellings.txt")
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{
		"teal 60%, coral 20%": {"“teal\u00a060\u202f%, coral 20 per cent.”", "\ufeffteal: 60%\r\ncoral: 20%\r\n"},
		"black, white, red":   {"- black\n- white\n- red!"},
	}
	want := ""
	for line := range strings.Lines(string(data)) {
		text := strings.TrimSpace(line)
		if text == "" || strings.HasPrefix(text, "//") {
			continue
		}
		if line[0] != '\t' {
			want = text
		}
		all[want] = append(all[want], strings.Split(text, " | ")...)
	}
	return all
}

func TestSpellingsGiveTheSameQuery(t *testing.T) {
	for want, texts := range spellings(t) {
		for _, text := range texts {
			if q, err := shop.Parse(text); err != nil || q.String() != want {
				t.Errorf("Parse(%q) = %v, %v; want %s", text, q, err, want)
			}
		}
	}
}

func TestAThingIsAColorIfNoPictureHasItsWord(t *testing.T) {
	for text, want := range map[string]string{
		"blue sky": "sky blue", "light blue sky": "lightskyblue", "green apple": "apple green",
		"red wine": "wine", "pink top": "pink on top", "orange sunset": "orange, sunset colors",
		"cream sand rose": "cream, sand, rose",
	} {
		if q, err := query.Parse(text); err != nil || q.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, q, err, want)
		}
	}
}

func TestReading(t *testing.T) {
	q, err := shop.Parse("cobalt or red 20% dress, earth tones, no high heels or logo")
	want := `cobalt (#1e488f) or red 20%; earth tones (a palette); with the word "dress"; ` +
		`without the words "high heels" or "logo"`
	if err != nil || q.Reading() != want {
		t.Errorf("got %v, %v", q.Reading(), err)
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

func TestErrorsPointAtTheWords(t *testing.T) {
	for _, c := range []struct{ text, words, says, suggestion string }{
		{"teal, bule", "bule", "unknown word", "blue"},
		{"“red”\u00a0and Gren", "Gren", "unknown word", "green"},
		{"turqoise", "turqoise", "unknown word", "turquoise"},
		{"red at the botom", "botom", "unknown word", "bottom"},
		{"red dress", "dress", "unknown word", ""},
		{"🎨", "🎨", "not part of the language", ""},
		{"red 150", "150", "a share or a color", "#150"},
		{"red bed", "bed", "unknown word", "#bed"},
		{"red under $50", "$", "filter", ""},
		{"white sand", "white sand", "not one color", "white, sand"},
		{"Pantone 186 C and white", "Pantone 186 C", "huedex names import", ""},
		{"RAL5010", "RAL5010", "huedex names import", ""},
		{"more blue than green", "more", "not part of the language", ""},
		{"gray and its complement", "gray", "no hue", ""},
		{"its complement", "its complement", "needs a color", ""},
		{"no monochrome blue", "no monochrome blue", "excludes a scheme", ""},
		{"triadic on top", "triadic on top", "whole picture", ""},
		{"copy space 20%", "copy space 20%", "no amount", ""},
		{"red or triadic", "or", "scheme", ""},
		{"red within 5", "red within 5", "a range", colorspace.Red.RGB().Hex() + " within 5"},
		{"#f00 within 5%", "within 5%", "color difference", ""},
		{"#f00 within 5 or #0f0", "or", "between two colors", ""},
		{"css:camel", "css:camel", "a CSS name", ""},
		{"cmyk(0, 50, 100)", "cmyk(0, 50, 100)", "four numbers", ""},
		{"lab(150 0 0)", "lab(150 0 0)", "between 0 and 100", ""},
		{"100% word:cotton", "100% word:cotton", "needs a color", ""},
		{"red word:dress or blue word:skirt", "or", "between two colors", ""},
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
		{"red on top or blue", "or", "between two colors", ""},
		{"navy, almost white", "navy, almost white", "one color or two", ""},
		{"red in the corner", "corner", "needs a direction", ""},
		{"red to the left of blue", "left of blue", "not a place", ""},
		{"red around blue", "around blue", "not a place", ""},
		{"near-black navy", "near-black navy", "one color or two", ""},
		{"red behind blue", "behind", "its own amount or place", ""},
		{"not quite white", "not quite", "not part of the language", ""},
		{"too much red", "too much", "not part of the language", ""},
		{"not too dark green", "not too dark green", "put the color first", ""},
		{"red and white or blue and white", "or", "not pairs", ""},
		{"70/30 red, white and blue", "70/30", "one color for each share", ""},
		{"equal parts red", "equal parts", "one color for each share", ""},
		{" , ", " , ", "no color", ""},
		{strings.Repeat("no red,", query.MaxParts) + "blue", "blue", "at most 16", ""},
		{strings.Repeat(" ", query.MaxLength) + "red", "red", "limit is 1000", ""},
	} {
		_, err := query.Parse(c.text)
		var e *query.Error
		if !errors.As(err, &e) {
			t.Errorf("Parse(%q): got %v", c.text, err)
			continue
		}
		if c.text[e.Start:e.End] != c.words || !strings.Contains(e.Message, c.says) || e.Suggestion != c.suggestion {
			t.Errorf("Parse(%q): %v, at %q", c.text, e, c.text[e.Start:e.End])
		}
	}
}

func TestAnUnknownWordIsNeitherAColorNorInATag(t *testing.T) {
	for text, suggestion := range map[string]string{"red sofa": "", "purpel dress": "purple", "blue lamp": ""} {
		_, err := shop.Parse(text)
		var e *query.Error
		const says = "is not a color, and no picture has it"
		if !errors.As(err, &e) || !strings.Contains(e.Message, says) || e.Suggestion != suggestion {
			t.Errorf("Parse(%q): %v", text, err)
		}
	}
}

func TestAWordThatIsMeantAsAColorIsNotLookedFor(t *testing.T) {
	for text, advice := range map[string]string{"skin tones": "word:skin", "red-free shirt": `"no red"`} {
		_, err := shop.Parse(text)
		if err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("Parse(%q): %v", text, err)
		}
	}
}

func TestValidateRefusesBrokenParts(t *testing.T) {
	for _, part := range []query.Part{
		{},
		{Color: &query.Basic{}},
		{Color: query.Basic{Name: 11}},
		{Color: query.Either{A: query.Warm}},
		{Color: query.Either{A: query.Warm, B: query.Triadic}},
		{Color: query.Within{Difference: 5}},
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
	for _, text := range []string{
		"warm", "no green", "at least 5% red", "white in the background",
		"red or pink", "earth tones", "triadic", "copy space", "#e4002b within 5",
	} {
		q, _ := query.Parse(text)
		if _, err := q.Regions(); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestVocabularyParses(t *testing.T) {
	for _, word := range query.Vocabulary() {
		text := word.Text
		switch {
		case word.Text == "at least" || word.Text == "at most":
			text += " 5% red"
		case word.Kind != "color" && word.Kind != "mood":
			text += " red"
		}
		if _, err := query.Parse(text); err != nil || (word.Hex != "") != (word.Kind == "color") {
			t.Errorf("%+v: %v", word, err)
		}
	}
}

// checkReadsBack holds any text to an error that points into it, or a query that prints as itself.
func checkReadsBack(t *testing.T, text string) {
	t.Helper()
	q, err := shop.Parse(text)
	if err != nil {
		var e *query.Error
		if !errors.As(err, &e) || e.Start < 0 || e.Start > e.End || e.End > len(text) {
			t.Fatalf("%q: %#v", text, err)
		}
		return
	}
	if len(q.String()) > query.MaxLength {
		return
	}
	again, err := shop.Parse(q.String())
	if diff := cmp.Diff(q, again, cmpopts.EquateApprox(0, 1e-6)); err != nil || diff != "" {
		t.Fatalf("%q prints as %q, which does not read back: %v %s", text, q, err, diff)
	}
}

var mixes = flag.Int("mixes", 5000, "how many random queries to try")

func TestRandomPhrasesReadBack(t *testing.T) {
	var words []string
	for _, texts := range spellings(t) {
		words = append(words, strings.Fields(strings.Join(texts, " "))...)
	}
	slices.Sort(words)
	random := rand.New(rand.NewPCG(1, 2))
	for range *mixes {
		text := ""
		for range 1 + random.IntN(6) {
			text += words[random.IntN(len(words))] + " "
		}
		checkReadsBack(t, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, texts := range spellings(f) {
		for _, text := range texts {
			f.Add(text)
		}
	}
	f.Fuzz(checkReadsBack)
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		_, _ = query.Parse("teal 60%, coral 20%, no green at the bottom")
	}
}
