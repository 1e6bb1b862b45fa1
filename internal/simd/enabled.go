//go:build (amd64 || arm64) && !purego

package simd

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Enabled reports whether the processor has NEON, or AVX2 and the extensions that came with it.
var Enabled = runtime.GOARCH == "arm64" ||
	cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2
