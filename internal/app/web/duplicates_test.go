package web_test

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/testing/family"
)

// siteWithDuplicates has a photo, a smaller copy with these tags, and two edits.
func siteWithDuplicates(test *testing.T, tags huedex.Tags) *site {
	s := ownSite(test)
	photo, random := family.Scene(1, 240, 160), rand.New(rand.NewPCG(1, 1))
	for name, file := range map[string][]byte{
		"photo.jpg":  family.Encode(photo, 95),
		"small.jpg":  family.Encode(family.Resize(photo, 0.5), 80),
		"crop.jpg":   family.Encode(family.Edit(photo, "cropped", random), 80),
		"sample.jpg": family.Encode(family.Edit(photo, "watermarked or captioned", random), 80),
	} {
		must(test, os.WriteFile(s.path(name), file, 0o600))
	}
	must(test, s.sync())
	must(test, s.index.Tag(test.Context(), huedex.TagChange{Picture: huedex.File(s.path("small.jpg")), Set: tags}))
	return s
}

func TestTheReviewOfDuplicatesIsAccessible(test *testing.T) {
	axe := axeSource(test)
	s := siteWithDuplicates(test, huedex.Tags{"who": {huedex.Text("Ann")}})
	t := newTab(test)
	t.beforeEachPage(axe)
	t.visit(s.URL + "/" + link)
	t.click("#show-duplicates")
	t.expect(`$$("#duplicates .lacking").length`, 1)
	t.expectAccessible("desktop-duplicates")
	t.click("#duplicates-edits")
	t.expect(`$$("#duplicates .choices button").length`, 2)
	t.do(chromedp.EmulateViewport(380, 740))
	t.expectAccessible("phone-versions")
}

func TestReviewOfDuplicates(test *testing.T) {
	tags := huedex.Tags{"who": {huedex.Text(markup)}}
	s := siteWithDuplicates(test, tags)
	t := s.open(test, "")
	t.click("#show-duplicates")
	const verdicts = `$$("#duplicates figcaption > :first-child").map((line) => line.textContent).join(" | ")`
	t.expect(verdicts, "Best: the most detail | Resized: has less detail")
	t.expect(`$$("#duplicates .difference").length`, 2)
	t.expect(`$("#duplicates .lacking").textContent`, "Tags that the best lacks: who: "+markup)
	t.click("#duplicates-actions button")
	t.expect(`$$("#duplicates figure").length + " " + $$("#duplicates .lacking").length`, "2 0")
	record, err := s.index.Get(test.Context(), huedex.File(s.path("photo.jpg")))
	must(test, err)
	if !record.Tags.Equal(tags) {
		test.Errorf("the best has the tags %v", record.Tags)
	}

	t.click("#duplicates-edits")
	t.expect(`$$("#duplicates .choices button").length`, 2)
	t.run(`$('#duplicates [aria-label="crop.jpg: cropped"]').click()`)
	t.expect(`$$("#duplicates .kept").length`, 1)
	t.run(`$('#duplicates [aria-label^="sample.jpg"]').click()`)
	t.expect(`$$("#duplicates .kept").length + " " + ($$("#duplicates .difference").length > 2)`, "0 true")

	t.do(chromedp.EmulateViewport(380, 740))
	t.expect(`$("#duplicates").scrollWidth <= $("#duplicates").clientWidth`, true)
}
