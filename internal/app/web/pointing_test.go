package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// pointAt opens the first hit of a text, and starts to point at it.
func pointAt(test *testing.T, text, name string) *tab {
	t, _ := open(test, "?q="+text)
	t.expectFirst(name)
	t.click(tile(name))
	t.expect(`$("#large img").complete`, true)
	t.click("#detail-point")
	return t
}

func TestTheEyedropperAddsAColor(test *testing.T) {
	t := pointAt(test, "teal+word:much", "much-teal.png")
	t.expect(`texts(".reading")`, `Read as: teal; with the word "much"`)
	t.do(chromedp.MouseClickXY(t.point("#point-surface", 0.5, 0.95)))
	t.expect(`[$("#detail").open, /^teal, #f[ef](7[ef]|80).., word:much$/.test($("#text").value)]`, "false,true")
}

func TestTheEyedropperByKeyboard(test *testing.T) {
	t := pointAt(test, "word:much+word:teal", "much-teal.png")
	t.keys(kb.ArrowRight + kb.ArrowUp + kb.Enter)
	t.expect(`/^#0.(7f|8.)(7f|8.), word:much word:teal$/.test($("#text").value)`, true)
}

func TestABoxSearchesByItsRegion(test *testing.T) {
	t := pointAt(test, "word:much+word:teal", "much-teal.png")
	fromX, fromY := t.point("#point-surface", 0.1, 0.85)
	toX, toY := t.point("#point-surface", 1.1, 1.05)
	t.press(fromX, fromY, toX, toY)()
	t.expect(`[texts(".chip"), parameter("region").split(":")[1]]`, "Like a part of,10%,85%,90%,15%")
	// The whole picture would find much-coral.png. Its flat coral strip finds the flat reds.
	t.expect(`names()[0].startsWith("red")`, true)
	t.click(".chip button")
	t.expect(`location.search`, "")
}

func TestHitsCanBeArranged(test *testing.T) {
	t, _ := open(test, "?q=word:much+or+word:tall")
	t.choose("#order", "lightness")
	t.expect(`names()`, "tall.jpg,much-teal.png,much-coral.png")
	t.choose("#order", "hue")
	t.expect(`[names()[0], names()[2]]`, "much-coral.png,tall.jpg")
	t.back()
	t.expect(`$("#order").value`, "lightness")
}
