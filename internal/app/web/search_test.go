package web_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/image/colornames"
)

const badRequest = "status of 400"

func TestSearchByText(test *testing.T) {
	t, _ := open(test, "")
	t.expected = []string{badRequest} // half-typed words
	t.keys("/cora")
	t.expect(`texts("#completions li")`, "coral color|coral pink color")
	t.keys(kb.Tab)
	t.expectFirst("much-coral.png")

	// The dash has three bytes, and must not shift the mark.
	t.keys(" 20% — tael 80%")
	t.expect(`texts("#underline mark")`, "tael")
	t.expect(`texts("#fault button")`, "Use “teal”")
	t.expect(`names().length > 0`, true)
	t.click("#fault button")
	t.expect(`$("#text").value`, "coral 20% — teal 80%")
	t.expectFirst("much-teal.png")
	t.expect(`[$("#fault").hidden, parameter("q")]`, "true,coral 20% — teal 80%")

	t.back()
	t.expect(`[location.search, $("#text").value, $("#bar").hidden]`, ",,true")
}

func TestSearchByProportions(test *testing.T) {
	t, _ := open(test, "?q=teal+80%25,+coral+20%25,+no+purple")
	t.expectFirst("much-teal.png")
	t.expect(`texts("#bar .segment:not([hidden]) .label")`, "teal 80%|coral 20%")

	x, y := t.point("#bar .divider", 0.5, 0.5)
	toX, _ := t.point("#bar", 0.2, 0.5)
	release := t.press(x, y, toX, y)
	t.expect(`$("#text").value`, "teal 20%, coral 80%, no purple")
	t.expectFirst("much-coral.png")
	release()

	t.keys(kb.ArrowRight)
	t.expect(`parameter("q")`, "teal 25%, coral 75%, no purple")
	t.back()
	t.expect(`$("#text").value`, "teal 20%, coral 80%, no purple")
	t.back()
	t.expectFirst("much-teal.png")

	// Shares that fill the bar make room for a new color.
	t.click(`.swatch[title^="black"]`)
	t.expect(`parameter("q")`, "teal 53%, coral 13%, no purple, #000000")
	t.click("#bar .remove")
	t.click("#chips .chip button")
	t.expect(`$("#text").value`, "coral 13%, #000000")
}

func TestSearchBySwatchAndPicker(test *testing.T) {
	t, _ := open(test, "")
	t.click(`.swatch[title^="red,"]`)
	t.expectFirst("red.png")
	t.expect(`$("#text").value`, "#d92b2b")

	t.click("#bar .label")
	t.expect(`$("#hex").value`, "#d92b2b")
	t.run(`$("#hex").select()`)
	t.keys("4B0083")
	t.expectFirst("tall.jpg")
	t.expect(`$("#text").value`, "#4b0083")

	x, y := t.point("#shade", 0.5, 0.5)
	t.press(x, y, 0, 0)()
	t.expect(`parameter("q")`, "#ffffff")
}

// transfer returns an expression for a DataTransfer that holds a file.
func (t *tab) transfer(path string) string {
	content, err := os.ReadFile(path)
	must(t, err)
	const transfer = `((data) => (data.items.add(new File([Uint8Array.fromBase64(%q)], %q)), data))(new DataTransfer())`
	return fmt.Sprintf(transfer, base64.StdEncoding.EncodeToString(content), filepath.Base(path))
}

func (t *tab) drop(path string) {
	t.Helper()
	t.run(`dispatchEvent(new DragEvent("drop", {dataTransfer: ` + t.transfer(path) + `}))`)
}

func TestSearchByPicture(test *testing.T) {
	t, s := open(test, "")
	t.expected = []string{"status of 415"}
	path := filepath.Join(test.TempDir(), "mine.png")
	must(t, drawing{120, 80, colornames.Teal, colornames.Coral, 0.78}.write(path))
	t.do(chromedp.SetUploadFiles(chromedp.ID("file"), []string{path}))
	t.expectFirst("much-teal.png")

	t.drop(s.path("a/blue-over-green.png"))
	t.expectFirst("blue-over-green.png")
	t.run(`dispatchEvent(new ClipboardEvent("paste", {clipboardData: ` + t.transfer(s.path("b/tall.jpg")) + `}))`)
	t.expectFirst("tall.jpg")

	t.drop(s.path("a/broken.jpg"))
	t.expect(`texts("#toast").startsWith("Cannot search by broken.jpg")`, true)

	t.reload()
	t.expectFirst("tall.jpg")
	t.back()
	t.expectFirst("blue-over-green.png")

	t.visit(s.URL + "/?like=dropped-elsewhere&q=magenta")
	t.expect(`texts(".chip").startsWith("Left out: a dropped picture")`, true)
	t.expectFirst(markupName())
}

func TestSearchBySketch(test *testing.T) {
	t, s := open(test, "")
	paint := func(down float64) {
		fromX, y := t.point("#canvas", 0.03, down)
		toX, _ := t.point("#canvas", 0.97, down)
		t.press(fromX, y, toX, y)()
	}
	paint(0.15)
	t.expectFirst("blue-over-green.png")
	blueOnTop := t.evaluate(`parameter("sketch")`)

	t.click(`[title="Paint in green"]`)
	paint(0.15)
	t.expectFirst("green-over-blue.png")
	t.click("#undo")
	t.expect(`parameter("sketch")`, blueOnTop)
	t.expectFirst("blue-over-green.png")

	t.click("#eraser")
	paint(0.15)
	t.expect(`location.search`, "")
	t.back()
	t.expect(`parameter("sketch")`, blueOnTop)
	t.reload()
	t.expectFirst("blue-over-green.png")
	t.expect(`[8, 56].map((y) => $("#canvas").getContext("2d").getImageData(48, y, 1, 1).data)`,
		"90,169,230,255,0,0,0,0")

	// Of a damaged sketch, what can be read counts.
	t.visit(s.URL + "/?sketch=ff00ff12.jj7b99999999999999999999b1-")
	t.expectFirst(markupName())
}

func TestFeedback(test *testing.T) {
	t, _ := open(test, "?q=red")
	t.clickInTile("red.png", ".more")
	t.expect(`$(".chip.like img").naturalWidth > 0 && $(".chip.like").title`, "More like red.png")
	t.click("#clear-text")
	t.expect(`[parameter("q"), names()[0], names().includes("red.png")]`, ",redder.png,false")

	t.clickInTile("redder.png", ".less")
	t.expect(`$(".chip.unlike").title`, "Less like redder.png")
	t.expect(`names().length > 0 && !names().includes("redder.png")`, true)
	t.back()
	t.expectFirst("redder.png")

	t.clickInTile("redder.png", ".strip button")
	t.expect(`[/^#[de].2.2.$/.test(parameter("q")), parameter("like")]`, "true,")
	t.expect(`names().slice(0, 2).sort()`, "red.png,redder.png")
}

func TestFilters(test *testing.T) {
	t, s := open(test, "")
	t.expected = []string{badRequest}
	narrow := func(want string, steps func()) {
		t.Helper()
		steps()
		t.expect(`names().sort()`, want)
		t.click("#chips .link")
		t.expect(`names().length > 10`, true)
	}
	enter := func(field, text string) {
		t.click(field)
		t.keys(text + kb.Enter)
	}
	t.click("#colors-tool summary")
	t.click("#sketch-tool summary")
	t.click("#filters-tool summary")
	narrow("tall.jpg", func() { t.click(`[value="jpeg"]`) })
	narrow("tall.jpg", func() { t.click(`[value="portrait"]`) })
	narrow("tall.jpg", func() { enter("#min_width", "500") })
	narrow("cutout.png,tall.jpg", func() { enter("#folder", "b") })
	narrow("red.png", func() { enter("#where", "price<50") })
	narrow("red.png,redder.png", func() {
		t.click(`[data-tag="season"] .choice:first-child`)
		t.expect(`names()`, "red.png")
		t.click(`[data-tag="season"] .choice:last-child`)
	})

	t.choose("#taken-from", "2020-01-01")
	t.expect(`[texts(".empty h2"), texts(".chip")]`, "No picture matches,Taken from 2020-01-01")
	t.click(".empty button")
	t.expect(`names().length > 10`, true)
	enter("#where", "price<")
	t.expect(`texts(".empty h2")`, "This search cannot run")

	// A condition cannot close a bracket to get around the chosen tag.
	t.visit(s.URL + "/?tag=season=fall&where=" + url.QueryEscape("price<50) or (price>60"))
	t.expect(`texts(".empty h2")`, "This search cannot run")
}

func TestBackdropSwitch(test *testing.T) {
	t, _ := open(test, "?q=brown")
	t.expect(`$(".picture").ariaLabel`, "product.png, brown")
	t.click("#backdrop")
	t.expect(`[parameter("background"), $(".picture").ariaLabel]`, "keep,product.png, white, brown")
}

func TestTheMainColorAndTheBackdropAreShown(test *testing.T) {
	t, _ := open(test, "?q=brown")
	t.clickInTile("product.png", ".picture")
	t.expect(`/^Main color\|.*brown.*\|Backdrop\|white, \d+% of the picture$/.test(texts("#roles dl > *"))`, true)
}

func TestCombiningMethods(test *testing.T) {
	t, _ := open(test, "?q=red")
	t.clickInTile("red.png", ".more")
	t.click("#clear-text")
	t.click("#methods-tool summary")
	t.choose("#method select", "look")
	t.choose("#method .field:last-child select", "hist")
	t.run(`$$("#method [type=number]")[1].select()`)
	t.keys("2" + kb.Enter)
	t.expect(`[parameter("method"), names()[0]]`, "look+2*hist,redder.png")
	t.choose("#method select", "")
	t.expect(`parameter("method")`, "2*hist")
}

func TestTwoMethodsSideBySide(test *testing.T) {
	t, _ := open(test, "?q=red")
	t.expected = []string{badRequest}
	t.clickInTile("red.png", ".more")
	t.click("#clear-text")
	t.click("#methods-tool summary")
	t.choose("#versus select", "hist")
	t.choose(`#versus .option:has([value="l2"]) select`, "l2")
	t.expect(`texts(".column header h2")`, "look|hist:metric=l2")
	t.expect(`[names(0)[0], names(1)[0]]`, "redder.png,redder.png")

	// A method that cannot answer words says so in its own column.
	t.clickInTile("redder.png", ".strip button")
	t.expect(`[names(0)[0], names(1).length, texts(".empty button")]`, "redder.png,0,Go without hist:metric=l2")
}
