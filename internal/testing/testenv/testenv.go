// Package testenv finds what some tests need from outside the repository.
// Without it such a test skips, except under CI, where it fails.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns a path inside the folder of real pictures that HUEDEX_TESTDATA names.
func Data(tb testing.TB, path ...string) string {
	tb.Helper()
	root := os.Getenv("HUEDEX_TESTDATA")
	if root == "" {
		Unavailable(tb, "HUEDEX_TESTDATA does not name a folder of test pictures")
	}
	return filepath.Join(append([]string{root}, path...)...)
}

// Unavailable ends a test that cannot run here.
func Unavailable(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}
