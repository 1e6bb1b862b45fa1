//go:build !linux && !darwin && !freebsd && !windows

package store

func (osDisk) NetworkKind(string) string { return "" }
