//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// hasAVX2 covers the extensions that came with it, which the kernels also use.
var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2
