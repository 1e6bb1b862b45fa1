//go:build !noheic

package heif

import _ "embed"

//go:embed wasm/heic.wasm.gz
var heicModule string
