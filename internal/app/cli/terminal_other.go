//go:build !windows

package cli

import (
	"os"

	"golang.org/x/term"
)

// isTerminal reports whether an output understands escape codes.
func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
