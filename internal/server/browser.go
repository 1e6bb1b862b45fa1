package server

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"runtime"
)

// OpenBrowser shows a link in the user's browser. Other users can read a command
// line, so the launcher gets a private file in dir that redirects to the link.
// The caller removes that file, whose path is returned even with an error.
func OpenBrowser(link, dir string) (string, error) {
	page, err := os.CreateTemp(dir, "open-*.html")
	if err != nil {
		return "", err
	}
	defer page.Close()
	const redirect = `<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url=%s"><title>huedex</title><a href="%[1]s">Open huedex</a>`
	if _, err := fmt.Fprintf(page, redirect, html.EscapeString(link)); err != nil {
		return page.Name(), err
	}
	launcher := exec.Command("xdg-open", page.Name())
	switch runtime.GOOS {
	case "darwin":
		launcher = exec.Command("open", page.Name())
	case "windows":
		launcher = exec.Command("rundll32", "url.dll,FileProtocolHandler", page.Name())
	default:
		if os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("BROWSER") == "" {
			return page.Name(), nil
		}
	}
	if err := launcher.Start(); err != nil {
		return page.Name(), err
	}
	go launcher.Wait() //nolint:errcheck // it may run for as long as the browser
	return page.Name(), nil
}
