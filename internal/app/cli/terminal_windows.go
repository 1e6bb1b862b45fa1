package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// isTerminal reports whether an output understands escape codes. A console does once it is
// asked to. One that refuses gets the plain output of a pipe.
func isTerminal(file *os.File) bool {
	const escapes = windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING
	console := windows.Handle(file.Fd())
	var mode uint32
	if windows.GetConsoleMode(console, &mode) != nil {
		return false
	}
	return mode&escapes == escapes || windows.SetConsoleMode(console, mode|escapes) == nil
}
