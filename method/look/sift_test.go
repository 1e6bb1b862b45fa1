//go:build unix

package look

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/internal/testing/fence"
	"github.com/huedex/huedex/method"
)

func TestSquaredDistancesMatchPlainGoWithinTheirSlices(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	fence.Run(t, func(f fence.Fence, n int) {
		rows, center := f.Bytes(n*axes), f.Bytes(axes)
		_, _ = random.Read(rows)
		_, _ = random.Read(center)
		picked := fence.Make[uint32](f, n)
		for i := range picked {
			picked[i] = uint32(n - 1 - i)
		}
		got, want := fence.Make[int32](f, n), make([]int32, n)
		squaredDistances(got, rows, picked, center)
		squaredDistancesPlain(want, rows, picked, center)
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestSiftVerifiesTheRowsThatItReads(t *testing.T) {
	var verified []int
	verify := func(offset, length int) { verified = append(verified, offset, length) }
	segment := method.Segment{Count: 9, Rows: method.NewBlob(make([]byte, 9*axes), verify)}
	new(scorer).Sift(segment, []uint32{7, 2}, make([]float64, 2))
	if want := []int{7 * axes, axes, 2 * axes, axes}; !slices.Equal(verified, want) {
		t.Errorf("verified %v, want %v", verified, want)
	}
}
