//go:build !(amd64 || arm64) || purego

package simd

// Enabled is false: this build has no assembly.
const Enabled = false
