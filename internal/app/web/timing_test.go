package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"golang.org/x/image/colornames"
)

func TestEditsWaitForTheTextToBeParsed(test *testing.T) {
	for name, edit := range map[string]struct{ control, key, want string }{
		"swatch":  {`.swatch[title^="black"]`, "", "teal 30%, no purple, coral 20%, #000000"},
		"picker":  {"#add-color", "", "teal 30%, no purple, coral 20%, #17a398"},
		"chip":    {"#chips .chip button", "", "teal 30%, coral 20%"},
		"divider": {"#bar .divider", kb.ArrowRight, "teal 35%, no purple, coral 15%"},
	} {
		test.Run(name, func(test *testing.T) {
			t, _ := open(test, "?q=teal+30%25,+no+purple")
			t.expected = []string{badRequest} // half-typed words
			t.expect(`texts(".chip")`, "no purple")
			release := t.holdCalls("v1/query")
			t.keys("/" + kb.End + ", coral 20%" + kb.Enter)
			t.click(edit.control)
			t.keys(edit.key)
			release()
			t.expect(`parameter("q")`, edit.want)
		})
	}
}

func TestAReplyDoesNotTakeAButtonFromUnderThePointer(test *testing.T) {
	t, _ := open(test, "?q=no+purple")
	t.expected = []string{badRequest} // half-typed words
	t.expect(`texts(".chip")`, "no purple")
	answer := t.holdCalls("v1/query")
	t.keys("/" + kb.End + ", teal" + kb.Enter)
	x, y := t.point("#chips .chip button", 0.5, 0.5)
	release := t.press(x, y, x, y)
	answer()
	t.expect(`$("#bar").hidden`, false)
	release()
	t.expect(`[parameter("q"), texts(".chip")]`, "teal,")
}

func TestAColorIsSelectedThoughItsTextIsNotYetParsed(test *testing.T) {
	for _, answeredWhilePressed := range []bool{false, true} {
		t, _ := open(test, "?q=css:teal+60%25")
		t.expected = []string{badRequest} // half-typed words
		t.expect(`$("#bar").hidden`, false)
		answer := t.holdCalls("v1/query")
		t.keys("/" + kb.End + ", coral 20%" + kb.Enter)
		x, y := t.point("#bar .label b", 0.1, 0.5)
		release := t.press(x, y, x, y)
		if !answeredWhilePressed {
			release()
		}
		answer()
		t.expect(`$$("#bar .divider").length`, 2)
		if answeredWhilePressed {
			release()
		}
		t.expect(`[$("#bar .label").ariaPressed, $("#hex").value]`, "true,#008080")
	}
}

func TestBackDropsAnEditThatIsWaiting(test *testing.T) {
	t, _ := open(test, "")
	t.expected = []string{badRequest} // half-typed words
	answer := t.holdCalls("v1/query")
	t.keys("/teal 20%" + kb.Enter)
	t.click(`.swatch[title^="black"]`)
	t.back()
	t.expect(`$("#text").value`, "")
	answer()
	t.settle()
	t.expect(`location.search`, "")
}

func TestBackBeforeTheResultsKeepsThePlace(test *testing.T) {
	t, _ := open(test, "")
	t.expect(`(scrollTo(0, 2500), scrollY)`, 2500)
	answer := t.holdCalls("v1/search?q=")
	t.click(`.swatch[title^="red,"]`)
	t.expect(`parameter("q")`, "#d92b2b")
	t.back()
	t.expect(`[location.search, $("#results").ariaBusy]`, ",false")
	answer()
	t.settle()
	t.expect(`scrollY`, 2500)
}

func TestBackNeverShowsResultsFromBeforeAChange(test *testing.T) {
	s := ownSite(test)
	must(test, flat(colornames.Red).write(s.path("red.png")))
	must(test, s.sync())
	t := s.open(test, "")
	t.clickInTile("red.png", ".picture") // An open picture keeps the results from refreshing.
	must(t, flat(colornames.Blue).write(s.path("blue.png")))
	must(t, s.sync())
	t.expect(`$("#refresh").hidden`, false)
	t.click("#facts .palette .round")
	t.expect(`names().length`, 2)
	t.back()
	t.expect(`[parameter("q"), names().length]`, ",2")
}

func TestASlowPictureIsOvertaken(test *testing.T) {
	for name, overtake := range map[string]func(*tab, *site){
		"by another": func(t *tab, s *site) {
			t.drop(s.path("b/tall.jpg"))
			t.expectFirst("tall.jpg")
		},
		"by Back": func(t *tab, _ *site) {
			t.back()
			t.expect(`location.search`, "")
		},
	} {
		test.Run(name, func(test *testing.T) {
			t, s := open(test, "")
			t.click("#backdrop")
			t.settle()
			t.holdCalls("v1/palette")
			t.drop(s.path("a/red.png"))
			t.expect(`holds["v1/palette"].length`, 1)
			t.run(`window.slow = holds["v1/palette"][0], delete holds["v1/palette"]`)
			overtake(t, s)
			address := t.evaluate("location.search")

			// The picture is stored before it is searched by, and transactions end in order.
			t.run("slow()")
			t.settle()
			t.run(`import("./js/dropped.js").then(({findDropped}) => findDropped("dropped-none"))`)
			t.expect("location.search", address)
		})
	}
}

func TestALatePageDoesNotMoveTheDetailView(test *testing.T) {
	t, _ := open(test, "")
	answer := t.holdCalls("v1/search")
	t.click(`.swatch[title^="red,"]`)
	t.expect(`holds["v1/search"].some(Boolean)`, true)
	t.run(`holds["v1/search"].forEach((send) => send())`) // The first page comes, and no other.
	t.expectFirst("red.png")
	t.expect(`(scrollTo(0, 1e9), $(".tile:last-child").ariaPosInSet > 40)`, true)
	t.click(".tile:last-child .picture")
	t.keys(strings.Repeat(kb.ArrowRight, 8) + kb.ArrowLeft) // past the last of the page's 48, and back
	answer()
	t.settle()
	t.expect(`texts("#facts .note").includes("Result 47 ")`, true)
}

func TestControlsWorkBeforeStartUpEnds(test *testing.T) {
	s, t := shared(test), newTab(test)
	t.beforeEachPage(`hold("v1/session"); hold("v1/status")`)
	t.visit(s.URL + "/?q=gold" + link)
	t.expect(`$("#text").value`, "gold")
	t.click("#backdrop")
	t.click(`.swatch[title^="black"]`)
	t.drop(s.path("a/red.png"))
	t.click("#filters-tool summary")
	t.click("#folder")
	t.keys("b" + kb.Enter)

	t.releaseCalls("v1/session")
	t.expect(`[parameter("q"), parameter("background"), texts(".chip.like")]`, "gold, #000000,keep,More like")
	t.releaseCalls("v1/status")
	t.expect(`names().sort()`, "cutout.png,tall.jpg")
}

func TestALateRefusalLeavesANewTokenAlone(test *testing.T) {
	s, t := ownSite(test), newTab(test)
	t.expected = []string{"status of 401"}
	t.beforeEachPage(`hold("v1/session")`)
	t.visit(s.URL + "/#token=old")
	t.expect(`holds["v1/session"].length`, 1)
	t.run(fmt.Sprintf(`localStorage.setItem("huedex.token", %q)`, token)) // as another tab does
	t.releaseCalls("v1/session")
	t.expect(`texts(".empty h2")`, "No pictures yet")
}
