package web_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
)

// redAndBlue returns a site of the test's own, with two pictures.
func redAndBlue(tb testing.TB, options ...huedex.Option) *site {
	tb.Helper()
	s := ownSite(tb, options...)
	// Pictures of one sync get their ids in any order, and a search for nothing lists them by id.
	must(tb, flat(colornames.Blue).write(s.path("blue.png")))
	must(tb, s.sync())
	must(tb, flat(colornames.Red).write(s.path("red.png")))
	must(tb, s.sync())
	return s
}

func TestThePageNoticesChangesFromElsewhere(test *testing.T) {
	s := redAndBlue(test, huedex.WithMethods("look", "color"))
	t := s.open(test, "?tag=season=fall")
	const hist = `$("#method [value=hist]").textContent`
	t.expect(`[texts(".empty h2"), `+hist+`]`, "No picture matches,hist (not indexed)")
	other, err := huedex.Open(t.Context(), s.location, huedex.WithMethods("hist"))
	must(t, err)
	defer other.Close()
	fall := huedex.Tags{"season": {huedex.Text("fall")}}
	t.expect(hist, "hist")
	must(t, other.Tag(t.Context(), huedex.TagChange{Picture: huedex.File(s.path("red.png")), Set: fall}))
	t.expect(`names()`, "red.png")
}

func TestALostRequestIsReportedAndMadeAgain(test *testing.T) {
	t := redAndBlue(test).open(test, "?q=red")
	release := t.holdCalls("v1/progress")
	t.expect(`holds["v1/progress"].length`, 1)
	t.run(`window.lose = "v1/search"`)
	t.click("#clear-text")
	t.expect(`[$("#gone").hidden, names()[0]]`, "false,red.png")
	t.run(`window.lose = ""`)
	release()
	t.expect(`[$("#gone").hidden, names()[0]]`, "true,blue.png")
}

func TestAHungServerIsReportedOverAnOpenPicture(test *testing.T) {
	s := redAndBlue(test)
	t := s.open(test, "")
	t.clickInTile("red.png", ".picture")
	t.expect(`$("#detail").open`, true)
	s.hang.Lock()
	t.run(`((timeout) => (AbortSignal.timeout = () => timeout.call(AbortSignal, 200)))(AbortSignal.timeout)`)
	visible := t.waitFor(`$("#detail-gone").checkVisibility()`, true)
	s.hang.Unlock()
	must(t, visible)
	t.expect(`$("#detail-gone").hidden`, true)
}

func TestWhyAnExampleMatched(test *testing.T) {
	t, _ := open(test, "?q=teal+80%25,+coral+20%25")
	t.clickInTile("much-teal.png", ".more")
	t.click("#clear-text")
	t.clickInTile("much-coral.png", ".picture")
	t.expect(`[texts(".why b"), $$(".why p").length, $$(".why .meter").length]`, "Colors that the example has too,2,0")
}

func TestEverySkippedFileCanBeSeen(test *testing.T) {
	s := ownSite(test)
	for i := range 501 {
		must(test, os.WriteFile(s.path(fmt.Sprint(i, ".jpg")), []byte("text"), 0o600))
	}
	must(test, s.sync())
	t := s.open(test, "")
	t.click("#show-skipped")
	t.click("#skipped-list .button")
	t.expect(`$$("#skipped li").length`, 501)

	t.do(chromedp.MouseClickXY(5, 5)) // on the backdrop
	t.expect(`$("#skipped").open`, false)
}

func TestABookmarksIDsCountOnlyInItsOwnIndex(test *testing.T) {
	t := redAndBlue(test).open(test, "?q=red")
	t.clickInTile("red.png", ".more")
	t.expect(`names()`, "blue.png")
	bookmark := t.evaluate("location.search")
	t.reload()
	t.expect(`[names(), location.search]`, "blue.png,"+bookmark)
	t.visit(redAndBlue(test).URL + "/" + bookmark + link)
	t.expect(`[names(), location.search, texts("#toast").includes("another index")]`, "red.png,blue.png,?q=red,true")
}

func TestTheBarNeverAsksForOverAll(test *testing.T) {
	t, _ := open(test, "?q=teal+30%25,+at+least+15%25+coral")
	t.click("#bar .divider")
	t.keys(kb.End)
	t.expect(`[parameter("q"), $("#fault").hidden]`, "teal 85%, at least 15% coral,true")
}

func TestTypedTextIsKept(test *testing.T) {
	t, _ := open(test, "")
	t.expected = []string{badRequest}
	for _, c := range []struct{ typed, want string }{
		{"pale violet", "pale violet"}, {"turquoi", "turquoise"}, {"red, bule 20%", "red, bule 20%"},
	} {
		t.run(`$("#text").select()`)
		t.keys(c.typed + kb.Enter)
		t.settle()
		t.expect(`$("#text").value`, c.want)
	}
	t.click(`.swatch[title^="black"]`)
	t.expect(`[$("#text").value, texts("#toast").startsWith("First mend")]`, "red, bule 20%,true")
}

func TestAddColorAddsOnlyThePickedColor(test *testing.T) {
	t, _ := open(test, "")
	t.click("#add-color")
	t.click("#add-color")
	t.expect(`[parameter("q"), $("#bar .label").ariaPressed]`, "#17a398,false")
	t.run(`$("#hex").select()`)
	t.keys("123456")
	t.expect(`parameter("q")`, "#17a398, #123456")
}

func TestADoubleClickMarksOnePicture(test *testing.T) {
	t, _ := open(test, "?q=red")
	t.clickInTile("red.png", ".more")
	t.expectFirst("redder.png")
	x, y := t.point(tile("redder.png"), 0.5, 0.5)
	t.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	x, y = t.point(tile("redder.png")+" .more", 0.5, 0.5)
	t.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	t.settle()
	t.expect(`$$(".chip.like").length`, 1)
}

func TestUndoIsInStepWithBack(test *testing.T) {
	t, _ := open(test, "")
	const state = `[parameter("sketch"), $("#undo").ariaDisabled]`
	t.click("#canvas")
	first := t.evaluate(`parameter("sketch")`)
	t.do(chromedp.MouseClickXY(t.point("#canvas", 0.1, 0.1)))
	t.back()
	t.expect(state, first+",false")
	t.click("#undo")
	t.expect(state, ",true")
	t.click("#canvas")
	t.click("#home")
	t.click(`.swatch[title^="black"]`)
	t.expect(state, ",true")
}

func TestOnlyTheFaultyPartIsRemoved(test *testing.T) {
	t, s := open(test, "?q=red&type=png&where=price<")
	t.expected = []string{badRequest, "status of 404"}
	t.expect(`texts(".empty button")`, "Go without “price<”")
	t.click(".empty button")
	t.expect(`[location.search, names().slice(0, 2).sort()]`, "?q=red&type=png,red.png,redder.png")
	t.visit(s.URL + "/?q=red&like=7")
	t.expect(`texts(".empty button")`, "Go without the picture")

	t.visit(s.URL + "/?method=hist")
	t.click("#method input")
	t.keys(kb.End + ",4" + kb.Enter)
	t.expect(`[parameter("method"), $("#method input").validity.valid]`, "hist,false")
}

func TestAnOldLinkLeavesAGoodTokenAlone(test *testing.T) {
	s := redAndBlue(test)
	t := s.open(test, "")
	t.expected = []string{"status of 401"}
	t.visit(s.URL + "/?q=red#token=old")
	t.expect(`[names()[0], $("#gate").open]`, "red.png,false")
	t.run(`location.hash = "token=older"`)
	t.expect(`location.hash`, "")
	t.settle()
	t.expect(`localStorage.getItem("huedex.token")`, token)

	// Behind the gate, keys do not reach the open picture.
	t.clickInTile("red.png", ".picture")
	t.run(`localStorage.setItem("huedex.token", "revoked")`)
	t.expect(`$("#gate").open`, true)
	address := t.evaluate("location.search")
	t.keys("ml" + kb.ArrowRight)
	t.expect(`[location.search, $("#token").value]`, address+",ml")
}

func (t *tab) emulatePhone() {
	t.Helper()
	t.do(chromedp.EmulateViewport(360, 640, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch))
	t.reload()
	t.expect(`screenIsFull()`, true)
}

func TestNothingIsCoveredOnAPhone(test *testing.T) {
	t, _ := open(test, "?q=teal,+coral")
	t.emulatePhone()
	t.expect(`$$(".actions button").some((button) => button.checkVisibility())`, false)
	t.do(chromedp.TapXY(t.point(`#tabs [aria-controls="colors-tool"]`, 0.5, 0.5)))
	t.run(`$("#refresh").hidden = false`)
	t.expect(`$("#refresh").getBoundingClientRect().bottom < $("#tools").getBoundingClientRect().top`, true)

	t.run(`$(".picture").click()`)
	t.expect(`($("#detail").scrollTop = 100, $("#detail").scrollTop)`, 100)
	t.keys(kb.ArrowRight)
	t.expect(`$("#detail").scrollTop`, 0)
}

func TestTheKeyboardReachesTheResultsAndKeepsItsPlace(test *testing.T) {
	t, _ := open(test, "")
	t.expect(`$$("#overview button").length > 1`, true)
	t.keys("/" + kb.Escape + strings.Repeat(kb.Tab, 10))
	t.expect(`document.activeElement.className`, "picture")

	t.keys("m")
	t.run(`$(".chip button").focus()`)
	t.keys(kb.Enter)
	t.expect(`[location.search, document.activeElement.className]`, ",picture")
}
