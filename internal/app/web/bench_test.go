package web_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/huedex/huedex/internal/testing/testenv"
)

// painted resolves to the page's clock just after the first frame in which a condition holds.
const painted = `((condition) => new Promise(function check(resolve) {
	requestAnimationFrame(() => condition() ? setTimeout(() => resolve(performance.now())) : check(resolve));
}))`

func (t *tab) milliseconds(expression string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(t.evaluate(expression), 64)
	must(t, err)
	return value
}

// coldTab has a browser cache and a thumbnail cache of its own, both empty.
func coldTab(b *testing.B, folder string, density float64) (*tab, *site) {
	s := ownSite(b)
	s.pictures = testenv.Data(b, folder)
	t := newTab(b, chromedp.WithNewBrowserContext())
	t.do(chromedp.EmulateViewport(1440, 900, chromedp.EmulateScale(density)))
	must(b, s.sync())
	return t, s
}

func report(b *testing.B, name string, times []float64) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "ms-"+name)
	b.ReportMetric(times[len(times)-1], "ms-"+name+"-worst")
}

// BenchmarkFirstScreen times from the start of navigation until all thumbnails on the screen are painted.
func BenchmarkFirstScreen(b *testing.B) {
	for _, folder := range []string{"camera", "wang"} {
		for _, density := range []float64{1, 2} {
			b.Run(fmt.Sprintf("%s/%vx", folder, density), func(b *testing.B) {
				var times []float64
				for b.Loop() {
					t, s := coldTab(b, folder, density)
					t.visit(s.URL + "/" + link)
					times = append(times, t.milliseconds(painted+"(screenIsFull)"))
					t.visit("about:blank")
				}
				report(b, "screen", times)
			})
		}
	}
}

// changeQuery times from a change of the text until the new results are painted, and until their thumbnails are too.
func (t *tab) changeQuery(text string) (results, thumbnails float64) {
	t.expect(`screenIsFull()`, true)
	results = t.milliseconds(fmt.Sprintf(`(async () => {
		const start = performance.now();
		$("#text").value = %q;
		$("#text").dispatchEvent(new Event("input"));
		window.thumbnails = %s(screenIsFull).then((end) => end - start);
		return await %[2]s(() => $("#results").ariaBusy === "false") - start;
	})()`, text, painted))
	return results, t.milliseconds("window.thumbnails")
}

var benchColors = []string{"red", "blue", "green", "yellow", "white", "brown", "pink", "teal", "black", "orange"}

// BenchmarkChangedQuery goes from one color to another, which replaces the whole screen.
// In "cold" all caches start empty; in "stocked" the server has made its thumbnails, as it does after
// indexing; in "warm" the browser has shown them. Run it with -benchtime 10x, since further rounds are warm.
func BenchmarkChangedQuery(b *testing.B) {
	for _, folder := range []string{"camera", "wang"} {
		var t *tab
		for _, caches := range []string{"cold", "stocked", "warm"} {
			if caches != "warm" {
				var s *site
				t, s = coldTab(b, folder, 1)
				if caches == "stocked" {
					s.handler.StockThumbnails(b.Context())
				}
				t.visit(s.URL + "/" + link)
			}
			b.Run(folder+"/"+caches, func(b *testing.B) {
				t.TB = b
				var results, thumbnails []float64
				for i := 0; b.Loop(); i++ {
					shown, complete := t.changeQuery(benchColors[i%len(benchColors)])
					results, thumbnails = append(results, shown), append(thumbnails, complete)
				}
				report(b, "results", results)
				report(b, "thumbnails", thumbnails)
			})
		}
	}
}

// BenchmarkTagSelection times from the click on Replace until the page says that 1,000 pictures have the tag.
func BenchmarkTagSelection(b *testing.B) {
	t, s := coldTab(b, "wang", 1)
	t.visit(s.URL + "/" + link)
	t.click("#select")
	t.click("#select-all")
	t.expect(`texts("#selected")`, "1,000 selected")
	var times []float64
	for round := 0; b.Loop(); round++ {
		t.click("#tag-selected")
		times = append(times, t.milliseconds(fmt.Sprintf(`(async () => {
			$("#tag-name").value = "round%d";
			$("#tag-value").value = "yes";
			const start = performance.now();
			$('#tagger [value="set"]').click();
			return await %s(() => texts("#toast") === "Changed round%[1]d of 1,000 pictures.") - start;
		})()`, round, painted)))
	}
	report(b, "tagged", times)
}

// BenchmarkChangedQueryIn is BenchmarkChangedQuery on the index of -shots-index, with no wait for thumbnails.
func BenchmarkChangedQueryIn(b *testing.B) {
	if *shotsIndex == "" {
		b.Skip("no -shots-index")
	}
	s, err := newSite(b.TempDir(), "", *shotsIndex, nil)
	must(b, err)
	defer s.stop()
	t := s.open(b, "")
	t.expected = []string{"thumbnail"} // a generated corpus has no pixels
	var times []float64
	for i := 0; b.Loop(); i++ {
		t.settle()
		times = append(times, t.milliseconds(fmt.Sprintf(`(async () => {
			const start = performance.now();
			$("#text").value = %q;
			$("#text").dispatchEvent(new Event("input"));
			return await %s(() => $("#results").ariaBusy === "false") - start;
		})()`, benchColors[i%len(benchColors)], painted)))
	}
	report(b, "results", times)
}
