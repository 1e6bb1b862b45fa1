package cli

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"runtime"
)

// openBrowser shows a link in the user's browser, if there is a desktop. Other users can
// read a command line, so the launcher gets page: a private file that redirects to the link.
func openBrowser(link, page string) error {
	launcher := exec.Command("xdg-open", page)
	switch {
	case runtime.GOOS == "darwin":
		launcher = exec.Command("open", page)
	case runtime.GOOS == "windows":
		launcher = exec.Command("rundll32", "url.dll,FileProtocolHandler", page)
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("BROWSER") == "":
		return nil
	}
	const redirect = `<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url=%s">
<title>huedex</title><a href="%[1]s">Open huedex</a>`
	if err := os.WriteFile(page, fmt.Appendf(nil, redirect, html.EscapeString(link)), 0o600); err != nil {
		return err
	}
	launcher.SysProcAttr = detached()
	if err := launcher.Start(); err != nil {
		return err
	}
	go launcher.Wait() //nolint:errcheck // it may run for as long as the browser
	return nil
}
