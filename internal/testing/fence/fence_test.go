//go:build unix

package fence

import (
	"testing"
	"unsafe"
)

func TestAFenceStopsAnOverrun(t *testing.T) {
	row := Fence{T: t}.Floats(15)
	if !faults(func() { unsafe.Slice(&row[0], 16)[15] = 1 }) {
		t.Error("a write past the end went unnoticed")
	}
}
