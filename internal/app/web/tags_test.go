package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/server"
)

// shop returns a site with 130 products, 0.png to 129.png. Every tenth is red, and the others are blue.
func shop(tb testing.TB) *site {
	s := ownSite(tb)
	var changes []huedex.TagChange
	for i := range 130 {
		path := s.path(fmt.Sprintf("%03d.png", i))
		color := colornames.Blue
		if i%10 == 0 {
			color = colornames.Red
		}
		must(tb, drawing{12 + i, 60, color, color, 1}.write(path))
		tags := huedex.Tags{
			"price": {huedex.Number(float64(i))}, "size": {huedex.Text([]string{"S", "M"}[i%2])},
			"zone": {huedex.Text([]string{"north", "south"}[i/100])},
		}
		for _, name := range []string{"a", "b", "c", "d"} {
			tags[name] = []huedex.Value{huedex.Text(fmt.Sprint(name, i))}
		}
		changes = append(changes, huedex.TagChange{Picture: huedex.File(path), Set: tags})
	}
	must(tb, s.sync())
	must(tb, s.index.Tag(tb.Context(), changes...))
	return s
}

func (s *site) count(tb testing.TB, where string) int {
	counts, err := s.index.Count(tb.Context(), huedex.Query{Filter: huedex.Filter{Where: where}}, huedex.CountOptions{})
	must(tb, err)
	return counts.Pictures
}

func TestTaggingOnePicture(test *testing.T) {
	t := redAndBlue(test).open(test, "")
	t.clickInTile("red.png", ".picture")
	for _, value := range []string{"ml", "49.90"} {
		t.click(".add-tag")
		t.keys("note" + kb.Tab + value + kb.Enter)
		t.expect(`$("#tagger").open`, false)
	}
	const values = `texts("#facts .value .choice")`
	t.expect(values, "ml|49.9")
	t.click("#facts .value .round")
	t.expect(values, "49.9")
	t.click("#detail-undo")
	t.expect(values, "ml|49.9")
	t.expect(`parameter("like")`, "")
}

func TestTaggingASelection(test *testing.T) {
	s := shop(test)
	t := s.open(test, "")
	t.click("#select")
	t.click(`.tile[aria-posinset="2"]`)
	x, y := t.point(`.tile[aria-posinset="5"]`, 0.5, 0.5)
	t.do(chromedp.MouseClickXY(x, y, chromedp.ButtonModifiers(chromedp.ModifierShift)))
	t.keys(kb.ArrowRight + " ")
	t.expect(`[texts("#selected"), $$(".selected").length, $("#detail").open]`, "5 selected,5,false")
	t.run(`navigator.clipboard.writeText = async (text) => (window.copied = text)`)
	t.click("#copy-selected")
	t.expect(`copied.split("\n").filter((path) => path.endsWith(".png")).length`, 5)
	t.run(`HTMLAnchorElement.prototype.click = () => {}, URL.createObjectURL = (file) => (window.saved = file, "")`)
	t.click("#export-selected")
	t.expect(`saved.text().then((table) => table.match(/\.png,/g).length)`, 5)
	t.keys("tsale" + kb.Tab + "yes" + kb.Enter)
	t.expect(`texts("#toast")`, "Changed sale of 5 pictures.")

	t.click("#select-all")
	t.expect(`texts("#selected")`, "130 selected")
	t.click("#tag-selected")
	t.click(`#tagger [value="set"]`)
	t.expect(`texts("#toast")`, "Changed sale of 125 pictures.")
	t.click("#undo-tags")
	t.expect(`texts("#toast")`, "The last change of tags is undone.")
	if count := s.count(t, "sale=yes"); count != 5 {
		t.Errorf("after the undo, %d pictures have the tag", count)
	}
	t.keys(kb.Escape)
	t.expect(`[$("#selection").hidden, $$(".selected").length]`, "true,0")
}

func TestFacetsFollowTheSearch(test *testing.T) {
	t := shop(test).open(test, "")
	t.expected = []string{badRequest} // half-typed words
	facet := func(name string) string { return fmt.Sprintf(`texts('[data-tag=%q] .choice')`, name) }
	t.click("#filters-tool summary")
	t.expect(`$$("#facets fieldset").map((set) => set.dataset.tag).filter((name) => name !== "file.color")`,
		"size,zone,price")
	t.click(`[data-tag="zone"] .choice:last-child`)
	t.expect(facet("size")+`+","+`+facet("zone"), "M 15|S 15,north 100|south 30")

	t.click(`[aria-label="price to"]`)
	t.keys("110" + kb.Enter)
	t.expect(`[texts("#heading"), texts(".chip")]`, "11 pictures,zone: south|price up to 110")
	t.keys(kb.Escape)
	t.run(`$("#text").select()`)
	t.keys("no blue" + kb.Enter)
	t.expect(`[names().length, `+facet("size")+`]`, "2,S 2")

	t.choose("#facets select", "d")
	t.expect(facet("d"), "d100 1|d110 1")
}

func TestFilteringByMainColor(test *testing.T) {
	t := shop(test).open(test, "?tag=zone=south")
	t.click("#filters-tool summary")
	t.expect(`texts('[data-tag="file.color"] .choice')`, "blue 27|red 3")
	t.click(`[data-tag="file.color"] .choice:last-child`)
	t.expect(`[names().length, texts(".chip")]`, "3,zone: south|Main color: red")
}

func TestOneResultForEachGroup(test *testing.T) {
	t := shop(test).open(test, "?q=red")
	t.click("#filters-tool summary")
	t.choose("#group_by", "zone")
	t.expect(`[names().length, texts(".badge").split("|").sort(), texts(".chip")]`, "2,+29,+99,One for each zone")
	t.clickInTile("1", ".picture")
	t.click(".show-group")
	t.expect(`[texts("#heading"), texts(".chip")]`, "Best of 30 pictures,zone: south")
}

func TestAFramedPageUsesNoToken(test *testing.T) {
	var s *site
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,"><iframe src="%s/"></iframe>`, s.URL)
	}))
	defer host.Close()
	s = siteWith(test, func(config *server.Config) {
		config.Public = true
		config.Origins = []string{host.URL}
	})
	t := s.open(test, "")
	authorized := make(chan bool, 1)
	s.watch.Store(new(func(r *http.Request) {
		if r.URL.Path == "/v1/session" {
			authorized <- r.Header.Get("Authorization") != ""
		}
	}))
	t.visit(host.URL)
	select {
	case used := <-authorized:
		if used {
			t.Error("the framed page sent its token")
		}
	case <-time.After(*patience):
		t.Error("the page did not load in the frame")
	}
}
