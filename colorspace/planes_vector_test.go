//go:build (amd64 || arm64) && !purego

package colorspace

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"golang.org/x/sys/cpu"
)

// An index moves between processors, so their vector versions must agree in every bit.
func TestOKLabIsTheSameOnAMD64AndARM64(t *testing.T) {
	if runtime.GOARCH == "amd64" && !cpu.X86.HasAVX2 {
		t.Skip("no AVX2")
	}
	const n = 1<<16 + 3
	colors, planes, hash := make([]uint8, 3*n), make([]float32, 3*n), sha256.New()
	_, _ = rand.NewChaCha8([32]byte{}).Read(colors)
	ToOKLab(planes[:n], planes[n:], planes[2*n:], colors, colors[n:], colors[2*n:])
	_ = binary.Write(hash, binary.LittleEndian, planes)
	if got, want := fmt.Sprintf("%.8x", hash.Sum(nil)), "87f9d0963be1aa2e"; got != want {
		t.Errorf("the planes hash to %s, want %s", got, want)
	}
}
