package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/image/colornames"
)

func TestOpensOnTheCollectionAndScrollsToItsEnd(test *testing.T) {
	t, _ := open(test, "")
	count := len(drawings())
	t.expect(`[texts("#heading"), location.hash, $$("#overview button").length > 1, screenIsFull()]`,
		fmt.Sprintf("%d pictures,,true,true", count))
	t.expect(`new Set(Map.groupBy(onScreen(), (tile) => tile.offsetTop).values()
		.map((row) => row.at(-1).getBoundingClientRect().right)).size`, 1)

	t.click("#show-skipped")
	t.expect(`texts("#skipped li").includes("broken.jpg")`, true)
	t.keys(kb.Escape)

	t.expect(`(scrollTo(0, 1e9), $(".tile:last-child").ariaPosInSet)`, count)
	t.expect(`screenIsFull() && $$(".tile").length < 100`, true)

	// Back returns to the same place.
	top := t.evaluate("scrollY")
	t.click(`.swatch[title^="red,"]`)
	t.expect(`[names()[0], scrollY]`, "red.png,0")
	t.back()
	t.expect("scrollY", top)
}

func TestDetailViewByKeyboard(test *testing.T) {
	t, s := open(test, "?q=teal+80%25,+coral+20%25")
	t.expectFirst("much-teal.png")
	second := t.evaluate("names()[1]")
	t.keys(kb.ArrowRight + kb.Enter)
	t.expect(`[texts("#detail-name"), document.activeElement.ariaLabel]`, "much-teal.png,Close")
	t.expect(`[texts(".why b"), $$(".palette li").length]`, "teal 80%|coral 20%,2")
	path, err := filepath.EvalSymlinks(s.path("a/much-teal.png"))
	must(t, err)
	t.expect(`texts("#facts dd bdi")`, path)

	t.keys(kb.ArrowRight)
	t.expect(`texts("#detail-name")`, second)
	t.keys(kb.Escape)
	t.expect(`[parameter("view"), $("#detail").open]`, ",false")
	t.expect(`document.activeElement.ariaLabel?.split(", ")[0]`, second)

	t.keys(kb.ArrowLeft + "m")
	t.expect(`$(".chip.like").title`, "More like much-teal.png")
	t.expect(`names()[0] && document.activeElement.className`, "picture")

	// A bookmark can name a picture that is not among the hits.
	t.visit(s.URL + "/?type=jpeg&view=" + t.evaluate(`parameter("like")`))
	t.expect(`[texts("#detail-name"), $("#large img").naturalWidth]`, "much-teal.png,90")
	t.click("#detail .close")
	t.expect(`location.search`, "?type=jpeg")
}

func TestMarkupStaysText(test *testing.T) {
	t, _ := open(test, "?q=magenta")
	t.expectFirst(markupName())
	t.clickInTile(markupName(), ".picture")
	t.expect(`texts("#detail-name")`, markupName())
	t.expect(`texts("#facts section:last-child dl > *")`, markup+"|"+markup)
	t.click("#facts .choice")
	t.expect(`[names(), texts(".chip")]`, markupName()+","+markup+": "+markup)
	t.clickInTile(markupName(), ".more")
	t.expect(`$(".chip.like").title`, "More like "+markupName())
	t.expect(`$$("[onerror], img[src=x]").length`, 0)
}

func TestPhone(test *testing.T) {
	t, _ := open(test, "?q=indigo,+gold&min_width=50")
	t.emulatePhone()
	t.expect(`[document.documentElement.scrollWidth, $("#tools").offsetHeight]`, "360,0")
	cutout, tall := tile("cutout.png")+" img", tile("tall.jpg")+" img"
	t.expect(fmt.Sprintf(`getComputedStyle($(%q)).backgroundImage.includes("conic")`, cutout), true)
	t.expect(fmt.Sprintf(`$(%q).naturalHeight >= 0.9 * 3 * $(%[1]q).height`, tall), true)

	t.do(chromedp.TapXY(t.point(`#tabs [aria-controls="colors-tool"]`, 0.5, 0.5)))
	t.do(chromedp.TapXY(t.point(`.swatch[title^="red,"]`, 0.5, 0.5)))
	t.expect(`parameter("q")`, "indigo, gold, #d92b2b")
}

func TestTokenThemeAndLostServer(test *testing.T) {
	s := redAndBlue(test)
	t := newTab(test)
	t.expected = []string{"status of 401", "net::ERR_"}
	t.visit(s.URL + "/?q=red")
	t.click("#token")
	t.keys("no" + kb.Enter)
	t.expect(`texts("#gate-fault")`, "The server does not accept that token.")
	t.keys(link + kb.Enter)
	t.expectFirst("red.png")

	background := `getComputedStyle(document.documentElement).backgroundColor`
	first := t.evaluate(background)
	t.click("#theme")
	t.reload()
	t.expectFirst("red.png")
	t.expect(fmt.Sprintf("%s !== %q", background, first), true)

	s.down.Store(true)
	t.expect(`$("#gone").hidden`, false)
	t.click("#clear-text")
	t.click(`.swatch[title^="blue,"]`)
	t.expectFirst("red.png")

	s.down.Store(false)
	t.expectFirst("blue.png")
	t.expect(`[$("#gone").hidden, screenIsFull()]`, "true,true")
}

func TestFollowsTheCollection(test *testing.T) {
	s := ownSite(test)
	t := s.open(test, "")
	t.expected = []string{"status of 409"}
	t.expect(`texts(".empty h2")`, "No pictures yet")

	must(t, flat(colornames.Red).write(s.path("red.png")))
	must(t, s.sync())
	t.expect(`[names(), texts("#heading"), screenIsFull()]`, "red.png,1 picture,true")

	// The filter hides the next picture, so it has no thumbnail when its folder goes away.
	t.visit(s.URL + "/?type=gif")
	must(t, flat(colornames.Blue).write(s.path("blue.png")))
	must(t, s.sync())
	must(t, os.RemoveAll(s.pictures))
	must(t, s.sync())
	t.visit(s.URL + "/?q=blue")
	t.expect(`$$(".tile").map((tile) => tile.className)`, "tile failed,tile loaded")
	t.expect(`texts(".badge")`, "Offline|Offline")
	t.expect(`$(".failed .picture").style.background.includes("gradient")`, true)
	t.expect(`texts("#trouble").startsWith("Offline")`, true)
}
