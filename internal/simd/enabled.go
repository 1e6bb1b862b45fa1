//go:build (amd64 || arm64) && !purego

package simd

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Enabled reports whether the processor has NEON, or AVX2 and the extensions that came with it.
var Enabled = runtime.GOARCH == "arm64" ||
	cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// Wide reports whether the processor also has AVX-512. VBMI marks those that run it at full speed.
// GODEBUG=cpu.avx512f=off turns it off.
var Wide = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI
