package web_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/huedex/huedex/internal/testing/testenv"
)

// patience only bounds a failure. Tests wait on conditions, so none depends on speed.
var patience = flag.Duration("patience", time.Minute, "how long a test waits for a condition")

// atExit undoes what the tests share.
var atExit []func()

func TestMain(m *testing.M) {
	m.Run()
	for _, undo := range atExit {
		defer undo()
	}
}

var errNoChromium = errors.New("no Chromium is on PATH, and HUEDEX_CHROMIUM names none")

func findChromium() (string, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(cmp.Or(os.Getenv("HUEDEX_CHROMIUM"), name)); err == nil {
			return path, nil
		}
	}
	return "", errNoChromium
}

// startBrowser leaves it to chromedp to turn the sandbox off for root, and only for root.
var startBrowser = sync.OnceValues(func() (context.Context, error) {
	path, err := findChromium()
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(*patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-smooth-scrolling", true),
		// Each window would start more processes, for a toolbar that nobody sees.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,WebUIReloadButton,"+
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// Without a display Chromium finds no mouse, and would show the page for touch.
		chromedp.Flag("blink-settings",
			"primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stopBrowser := chromedp.NewContext(allocator)
	atExit = append(atExit, stopAllocator, stopBrowser)
	return browser, chromedp.Do(browser)
})

func sharedBrowser(tb testing.TB) context.Context {
	tb.Helper()
	browser, err := startBrowser()
	if errors.Is(err, errNoChromium) {
		testenv.Unavailable(tb, err.Error())
	}
	must(tb, err)
	return browser
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
