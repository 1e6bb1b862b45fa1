package crawl

import (
	"os"
	"path/filepath"
	"strings"
)

// ExpandHome replaces a leading ~, which shells leave alone in --index=~/x, and Windows always.
func ExpandHome(path string) string {
	home, err := os.UserHomeDir()
	if err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return home + path[1:]
	}
	return path
}
