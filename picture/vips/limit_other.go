//go:build !linux

package vips

// limitMemory does nothing here. Only the limits on pixels and time bound a run.
func limitMemory(int, int64) {}
