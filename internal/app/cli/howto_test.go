package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// howToPictures are what the how-tos expect to find.
const howToPictures = `
paint Pictures/lake.png skyblue forestgreen
paint Pictures/copy.png skyblue forestgreen
paint Pictures/reef.png teal teal coral
paint classes/a/1.png red white
paint classes/a/2.png crimson white
paint classes/b/1.png blue green
paint classes/b/2.png navy green
paint site/navy.png navy
paint site/red.png red
`

// howToSite has the feeds that they import. An @ stands for the site's address.
var howToSite = map[string]string{
	"/feed.xml": `<rss><item><id>1</id><title>Oxford shirt</title><price>29.90 USD</price>
		<image_link>@/navy.png</image_link><additional_image_link>@/red.png</additional_image_link></item></rss>`,
	"/iiif/collection.json": `{"type": "Collection", "items": [{"id": "@/iiif/1.json", "type": "Manifest"}]}`,
	"/iiif/1.json": `{"id": "@/iiif/1.json", "type": "Manifest",
		"metadata": [{"label": "Artist", "value": "Unknown"}, {"label": "Date", "value": "1890"}],
		"items": [{"id": "@/1", "items": [{"items": [{"body": {"id": "@/red.png", "type": "Image"}}]}]}]}`,
}

// scriptOf turns a how-to's commands into a script in which each must succeed and print something.
func scriptOf(page string) string {
	script := howToPictures
	site := regexp.MustCompile(`https://\w+\.example`)
	for line := range strings.Lines(page) {
		if command, isCommand := strings.CutPrefix(line, "    huedex "); isCommand {
			command, _, _ = strings.Cut(strings.TrimSpace(command), " > ")
			command = strings.ReplaceAll(site.ReplaceAllLiteralString(command, "$SITE"), "~/", "$WORK/")
			script += fmt.Sprintf("exec huedex %s\nstdout .\n! stdout ' [1-9]\\d* skipped'\n", command)
		}
	}
	return script
}

func TestTheHowTosCommandsRun(t *testing.T) {
	pages, _ := filepath.Glob("../../../docs/how-to/*.md")
	scripts := t.TempDir()
	for _, path := range pages {
		page, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(scripts, filepath.Base(path)+".txtar"), []byte(scriptOf(string(page))), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	setUp := func(env *testscript.Env) error {
		pictures := http.FileServer(http.Dir(filepath.Join(env.WorkDir, "site")))
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if feed, isFeed := howToSite[r.URL.Path]; isFeed {
				_, _ = fmt.Fprint(w, strings.ReplaceAll(feed, "@", "http://"+r.Host))
				return
			}
			pictures.ServeHTTP(w, r)
		}))
		env.Defer(site.Close)
		env.Setenv("SITE", site.URL)
		env.Setenv("HUEDEX_INDEX", filepath.Join(env.WorkDir, ".local", "share", "huedex"))
		return nil
	}
	commands := map[string]func(*testscript.TestScript, bool, []string){"paint": paint}
	testscript.Run(t, testscript.Params{Dir: scripts, Setup: setUp, Cmds: commands})
}
