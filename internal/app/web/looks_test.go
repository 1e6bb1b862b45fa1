package web_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/huedex/huedex/internal/testing/testenv"
)

var (
	shots      = flag.String("shots", "", "save a screenshot of each view into this folder")
	shotsIndex = flag.String("shots-index", "", "take them of this index")
)

// TestEveryViewIsAccessible runs axe-core on each view, in light and dark, at desktop and phone widths.
func TestEveryViewIsAccessible(test *testing.T) {
	axe := axeSource(test)
	s := shared(test)
	if *shotsIndex != "" {
		var err error
		s, err = newSite(test.TempDir(), "", *shotsIndex, nil)
		must(test, err)
		defer s.stop()
	}
	for device, size := range map[string][2]int64{"desktop": {1280, 800}, "phone": {380, 740}} {
		t := newTab(test)
		t.beforeEachPage(axe)
		t.do(chromedp.EmulateViewport(size[0], size[1]))
		t.visit(s.URL + "/?q=red+60%25,+white" + link)
		for _, view := range []struct{ name, reach, ready string }{
			{"results", `0`, `screenIsFull()`},
			{"filters", `$$("#tools details").forEach((tool) => (tool.open = tool.id === "filters-tool"))`,
				`$("#facets fieldset") !== null`},
			{"selection", `$("#filters-tool").open = false, $("#select").click(), $(".picture").click()`, `true`},
			{"tagger", `$("#tag-selected").click()`, `$("#tagger").open`},
			{"detail", `$("#tagger").close(), $("#select").click(), $(".picture").click()`, `$("#large img").complete`},
			{"pointing", `$("#detail-point").click()`, `!$("#point-surface").hidden`},
			{"help", `$("#detail").close(), $("#show-help").click()`, `$("#help").open`},
		} {
			t.run(view.reach)
			t.expect(view.ready, true)
			t.expectAccessible(device + "-" + view.name)
		}
	}
}

func axeSource(test *testing.T) string {
	axe, err := os.ReadFile("node_modules/axe-core/axe.min.js")
	if err != nil {
		testenv.Unavailable(test, "axe-core is not installed; run npm ci")
	}
	return string(axe)
}

// expectAccessible runs axe-core, which the page must have loaded, in light and dark.
func (t *tab) expectAccessible(view string) {
	t.settle()
	for _, theme := range []string{"light", "dark"} {
		t.run(fmt.Sprintf(`document.documentElement.style.colorScheme = %q, frame()`, theme))
		name := view + "-" + theme
		// Only contrast depends on the theme.
		rules := map[string]string{"light": `{}`, "dark": `{runOnly: ["color-contrast"]}`}[theme]
		if found := t.evaluate(`axe.run({...` + rules + `, preload: false, resultTypes: ["violations"]})
			.then(({violations}) => violations.filter(({impact}) => ["serious", "critical"].includes(impact))
			.map(({id, nodes}) => id + ": " + nodes[0].html))`); found != "" {
			t.Errorf("%s: %s", name, found)
		}
		t.saveScreenshot(name)
	}
}

func (t *tab) saveScreenshot(name string) {
	if *shots != "" {
		picture, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
		must(t, err)
		must(t, os.WriteFile(filepath.Join(*shots, name+".png"), picture, 0o600))
	}
}
