package picture_test

import (
	"slices"
	"testing"

	"github.com/huedex/huedex/picture"
)

func TestFlattenPicksAGroundThatShowsTheSubject(t *testing.T) {
	for level, want := range map[uint8][]uint8{0: {0, 127, 255}, 200: {200, 227, 255}, 255: {255, 128, 0}} {
		plane := []uint8{level, level, 99}
		flat := (&picture.Picture{Width: 3, Height: 1, R: plane, G: plane, B: plane, A: []uint8{255, 128, 0}}).Flatten()
		if flat.A != nil || !slices.Equal(flat.R, want) || !slices.Equal(flat.G, want) || !slices.Equal(flat.B, want) {
			t.Errorf("a subject of level %d gives %v, want %v", level, flat.R, want)
		}
	}
}
