package web_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// helpers are what the tests' expressions can use.
const helpers = `
	const $ = (selector) => document.querySelector(selector);
	const $$ = (selector) => [...document.querySelectorAll(selector)];
	const texts = (selector) => $$(selector).map((element) => element.innerText.replace(/\s+/g, " ")).join("|");
	const parameter = (name) => new URLSearchParams(location.search).getAll(name).join();
	const names = (column = 0) => $("#results").ariaBusy === "true" ? [] :
		[...$$(".column")[column].querySelectorAll(".picture")].map((link) => link.ariaLabel.split(", ")[0]);
	const onScreen = () => $$(".tile").filter((tile) => {
		const { top, bottom } = tile.getBoundingClientRect();
		return bottom > 0 && top < innerHeight;
	});
	const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
	const settled = async () => calls === 0 && (await frame(), calls === 0);
	const screenIsFull = () => $("#results")?.ariaBusy === "false" && onScreen().length > 0 &&
		onScreen().every((tile) => tile.matches(".loaded"));
`

// watchCalls runs before the page's scripts. A call counts from when it is sent
// until the page has acted on its reply.
const watchCalls = `{
	const send = fetch;
	window.calls = 0;
	window.holds = {};
	window.hold = (path) => (holds[path] = []);
	window.fetch = async (address, options) => {
		const held = Object.entries(holds).find(([path]) => address.startsWith(path))?.[1];
		if (held) await new Promise((resolve) => held.push(resolve));
		if (window.lose && address.startsWith(window.lose)) throw new TypeError("lost");
		if (address.startsWith("v1/progress")) return send(address, options);
		calls++;
		try {
			const response = await send(address, options);
			if (address.startsWith("v1/export")) return response;
			const reply = await response.json();
			return Object.assign(response, { json: async () => reply });
		} finally {
			requestAnimationFrame(() => setTimeout(() => calls--));
		}
	};
}`

// tab drives the page as a user does, with real mouse and key events.
// Its test fails on any message in the console, such as a breach of the content security policy.
type tab struct {
	testing.TB
	ctx context.Context
	// expected are texts of console messages that the test provokes.
	expected []string
}

func newTab(tb testing.TB, options ...chromedp.ContextOption) *tab {
	tb.Helper()
	ctx, closeTab := chromedp.NewContext(sharedBrowser(tb), options...)
	t := &tab{TB: tb, ctx: ctx}
	console := chromedp.Console(ctx)
	messages := make(chan []string)
	go func() {
		var all []string
		for message, err := range console {
			if err != nil {
				break
			}
			// When a test ends, a server that began after its tab stops before it.
			if tb.Context().Err() != nil && strings.Contains(message.String(), "net::ERR_") {
				continue
			}
			all = append(all, message.String()+" "+message.URL)
		}
		messages <- all
	}()
	tb.Cleanup(func() {
		closeTab()
		for _, message := range <-messages {
			if !slices.ContainsFunc(t.expected, func(text string) bool { return strings.Contains(message, text) }) {
				tb.Errorf("in the console: %s", message)
			}
		}
	})
	t.do(chromedp.EmulateViewport(1280, 900))
	// Reporting each request and style to chromedp slows the page down, and no test reads them.
	for _, domain := range []string{"Network", "CSS"} {
		must(tb, chromedp.FromContext(ctx).Target.Call(ctx, domain+".disable", nil, nil))
	}
	t.beforeEachPage(watchCalls)
	return t
}

func (t *tab) beforeEachPage(script string) {
	t.Helper()
	target := chromedp.FromContext(t.ctx).Target
	must(t, target.Call(t.ctx, "Page.addScriptToEvaluateOnNewDocument", map[string]string{"source": script}, nil))
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, *patience)
	defer cancel()
	must(t, chromedp.Do(ctx, steps...))
}

// evaluate returns an expression's value, or what it throws, as text.
func (t *tab) evaluate(expression string) string {
	script := fmt.Sprintf("(async () => {%s; return String(await (%s))})()", helpers, expression)
	ctx, cancel := context.WithTimeout(t.ctx, *patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return err.Error()
	}
	return value
}

// waitFor waits until an expression has a value. Nothing tells a test of changes in the page, so it polls.
func (t *tab) waitFor(expression string, want any) error {
	polls := time.Tick(15 * time.Millisecond)
	for deadline := time.Now().Add(*patience); ; <-polls {
		got := t.evaluate(expression)
		if got == fmt.Sprint(want) {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s\n got %s\nwant %v\n  at %s", expression, got, want, t.evaluate("location.href"))
		}
	}
}

func (t *tab) expect(expression string, want any) {
	t.Helper()
	must(t, t.waitFor(expression, want))
}

func (t *tab) expectFirst(name string) {
	t.Helper()
	t.expect("names()[0]", name)
}

func (t *tab) run(expression string) {
	t.Helper()
	if got := t.evaluate(fmt.Sprintf("(await (%s), 'done')", expression)); got != "done" {
		t.Fatalf("%s: %s", expression, got)
	}
}

// settle waits until the page has acted on every call that is not held,
// so that a test can show that nothing more happens.
func (t *tab) settle() {
	t.Helper()
	t.expect("settled()", true)
}

// point returns a place in an element, given in fractions of it. It first waits until no reply
// or frame can move the element, and nothing covers its middle.
func (t *tab) point(selector string, across, down float64) (x, y float64) {
	t.Helper()
	t.expect(fmt.Sprintf(`settled().then((quiet) => {
		const element = $(%q);
		element.scrollIntoViewIfNeeded();
		const box = element.getBoundingClientRect();
		return quiet && element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})`, selector), true)
	const placeIn = `((box) => [box.x + %v * box.width, box.y + %v * box.height])($(%q).getBoundingClientRect())`
	place := t.evaluate(fmt.Sprintf(placeIn, across, down, selector))
	_, err := fmt.Sscanf(place, "%g,%g", &x, &y)
	must(t, err)
	return x, y
}

func (t *tab) click(selector string) {
	t.Helper()
	t.do(chromedp.MouseClickXY(t.point(selector, 0.5, 0.5)))
}

// clickInTile points at a picture, and clicks one of the controls that then appear.
func (t *tab) clickInTile(name, control string) {
	t.Helper()
	x, y := t.point(tile(name), 0.5, 0.5)
	t.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	t.click(tile(name) + " " + control)
}

func tile(name string) string { return fmt.Sprintf(`.tile:has([aria-label^=%q])`, name) }

// press holds the mouse button down at one place and moves to another. Call release to let go.
func (t *tab) press(fromX, fromY, toX, toY float64) (release func()) {
	t.Helper()
	t.do(
		chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, fromX, fromY,
			chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, (fromX+toX)/2, (fromY+toY)/2, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, toX, toY, chromedp.ButtonLeft),
	)
	return func() {
		t.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, toX, toY, chromedp.ButtonLeft))
	}
}

// keys sends each character with its key, as a keyboard does. chromedp.KeyEvent
// sends it afterward, so that a page could not prevent it.
func (t *tab) keys(keys string) {
	t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, *event)
			must(t, err)
		}
	}
}

// choose sets a menu or a date, whose popups take no synthetic events.
func (t *tab) choose(selector, value string) {
	t.Helper()
	t.expect(fmt.Sprintf(`($(%q).value = %q, $(%[1]q).value)`, selector, value), value)
	t.run(fmt.Sprintf(`$(%q).dispatchEvent(new Event("change"))`, selector))
}

// holdCalls keeps the page's calls to a path from starting, as a slow network does, until release.
func (t *tab) holdCalls(path string) (release func()) {
	t.Helper()
	t.run(fmt.Sprintf("hold(%q)", path))
	return func() { t.releaseCalls(path) }
}

func (t *tab) releaseCalls(path string) {
	t.Helper()
	t.expect(fmt.Sprintf("holds[%q].length > 0", path), true)
	t.run(fmt.Sprintf("holds[%q].forEach((send) => send()), delete holds[%[1]q]", path))
}

// leave loads another document. chromedp's own navigation needs the Network domain.
func (t *tab) leave(navigation string) {
	t.Helper()
	t.run(fmt.Sprintf("(window.left = true, setTimeout(() => %s))", navigation))
	t.expect(`!window.left && document.readyState === "complete"`, true)
}

func (t *tab) visit(address string) {
	t.Helper()
	t.leave(fmt.Sprintf("location.assign(%q)", address))
}

func (t *tab) reload() {
	t.Helper()
	t.leave("location.reload()")
}

func (t *tab) back() {
	t.Helper()
	t.run("history.back()")
}
