//go:build !purego

package kernel

import "github.com/huedex/huedex/internal/simd"

func hasPaletteVectors() bool { return simd.Enabled }
