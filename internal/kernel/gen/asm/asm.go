// Package asm holds what the generators share.
package asm

import "github.com/mmcloughlin/avo/build"

// Generate writes the functions that emit declares, for builds that use assembly.
func Generate(emit ...func()) {
	build.ConstraintExpr("!purego")
	for _, function := range emit {
		function()
	}
	build.Generate()
}
