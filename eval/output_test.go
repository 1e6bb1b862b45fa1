package eval

import (
	"runtime"
	"strings"
	"testing"
)

func TestTextAndCSV(t *testing.T) {
	dir := folder(t, five)
	for _, c := range []struct {
		options   Options
		text, csv string
	}{
		{Options{Top: 2}, "level   0.521  0.250  1.75     1.000      1.000     1.000         2.5           4      1",
			"level,0.520833,0.25,1.75,1,1,1,1,2.5,4,1,"},
		{Options{PerQuery: true}, "of b/3.png\nmatch              level\nb/4.png                4\n",
			"level,b/3.png,b/4.png,4\n"},
		{Options{Feedback: 1, Robustness: true}, "Feedback, round 1", ",round_1_plain_recall,dimmed_first,"},
	} {
		report := run(t, dir, c.options)
		var text, csv strings.Builder
		if err := report.WriteText(&text); err != nil || !strings.Contains(text.String(), c.text) {
			t.Errorf("%v: want %q in\n%s", err, c.text, &text)
		}
		if err := report.WriteCSV(&csv); err != nil || !strings.Contains(csv.String(), c.csv) {
			t.Errorf("%v: want %q in\n%s", err, c.csv, &csv)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows allows no such names")
	}
	report := run(t, folder(t, map[string]uint8{"=a/\"><script>.png": 1, "=a/\x1b[2J.png": 2, "b.png": 9}),
		Options{PerQuery: true})
	var text, csv, html strings.Builder
	if err := report.WriteText(&text); err != nil || strings.Contains(text.String(), "\x1b") {
		t.Errorf("%v: %q", err, &text)
	}
	if err := report.WriteCSV(&csv); err != nil || strings.Count(csv.String(), "'=a/") != 4 {
		t.Errorf("%v: %q", err, &csv)
	}
	if err := report.WriteHTML(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	// Two queries, each with itself and two hits.
	if page := html.String(); strings.Contains(page, "<script") || strings.Contains(page, "ZgotmplZ") ||
		strings.Count(page, `src="data:image/jpeg`) != 6 {
		t.Error(page)
	}
}
