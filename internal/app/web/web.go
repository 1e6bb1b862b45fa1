// Package web holds the search page: plain HTML, CSS and ES modules, with no build step.
package web

import (
	"embed"
	"io/fs"
)

//go:embed page
var embedded embed.FS

// Files is the page, with index.html at its root.
var Files, _ = fs.Sub(embedded, "page") // Only an invalid name fails.
