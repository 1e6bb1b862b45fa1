//go:build !linux

package embedded

func preferHugePages([]byte) {}
