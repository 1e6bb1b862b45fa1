package cli

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap grow to 32 MB before the garbage collector first runs. It would otherwise
// run again and again while the decoders' buffers are made, which costs a short run a tenth of its time.
func delayFirstCollection() {
	// The percentage also scales the heap at which collection starts, which is 4 MB at 100.
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
