//go:build unix

package cli

import "syscall"

// detached keeps Ctrl-C from reaching a browser that we started.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
