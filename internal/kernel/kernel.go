// Package kernel holds the hot loops. Each has a plain Go version, which is its
// definition, and vector versions that the module in gen writes. The build tag
// purego turns the assembly off.
package kernel
