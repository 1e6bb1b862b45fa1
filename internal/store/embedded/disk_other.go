//go:build !linux && !darwin && !freebsd && !windows

package embedded

func (osDisk) NetworkKind(string) string { return "" }

func preferHugePages([]byte) {}
