package heif

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/heif/internal/hevc"
	"github.com/huedex/huedex/picture/internal/format"
)

// gridOf returns a layer with one tile, and one of 3×2 such tiles whose right and bottom edges are cut.
func gridOf(t *testing.T, name string) (single, grid *layer) {
	item, err := heifbox.Primary(sample(t, name))
	if err == nil {
		single, err = readLayer(item.Coded()[0], 1)
	}
	if err != nil {
		t.Fatal(err)
	}
	grid = new(*single)
	grid.size = image.Pt(3*single.size.X-7, 2*single.size.Y-5)
	grid.columns = 3
	grid.tiles = slices.Repeat(single.tiles, 6)
	grid.threads = 4
	return single, grid
}

func TestCroppedGridRepeatsItsTile(t *testing.T) {
	for _, name := range []string{"quarters.heic", "full-chroma.heic", "gray-10-bit.heic"} {
		single, grid := gridOf(t, name)
		tile, err := single.decode(t.Context(), image.Rectangle{Max: single.size}, 0)
		if err != nil {
			t.Fatal(err)
		}
		crop := image.Rectangle{image.Pt(3, 9), grid.size}
		whole, err := grid.decode(t.Context(), crop, 0)
		if err != nil || whole.Width != crop.Dx() || whole.Height != crop.Dy() {
			t.Fatalf("%s: %v", name, err)
		}
		got, want := whole.Image(), tile.Image()
		for y := range whole.Height {
			for x := range whole.Width {
				if inTile := crop.Min.Add(image.Pt(x, y)).Mod(want.Rect); got.At(x, y) != want.At(inTile.X, inTile.Y) {
					t.Fatalf("%s: the pixel at (%d, %d) is not the tile's at %v", name, x, y, inTile)
				}
			}
		}
	}
}

func TestGridWithAForeignTileIsDamaged(t *testing.T) {
	_, grid := gridOf(t, "quarters.heic")
	foreign, _ := gridOf(t, "full-chroma.heic")
	for _, tile := range []*heifbox.Item{foreign.tiles[0], new(heifbox.Item)} {
		grid.tiles[4] = tile
		if _, err := grid.decode(t.Context(), image.Rectangle{Max: grid.size}, 16); !picture.IsFault(err) {
			t.Errorf("got %v", err)
		}
	}
}

func TestGridWithoutItsDescriptionIsCutShort(t *testing.T) {
	if _, err := readLayer(&heifbox.Item{Type: "grid"}, 1); !errors.Is(err, format.ErrCutShort) {
		t.Errorf("got %v", err)
	}
}

func TestGridStopsWithItsContext(t *testing.T) {
	_, grid := gridOf(t, "quarters.heic")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := grid.decode(ctx, image.Rectangle{Max: grid.size}, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPanicInATileIsAnError(t *testing.T) {
	_, grid := gridOf(t, "quarters.heic")
	grid.tileSize.Y *= 2 // more rows than a tile has
	if _, err := grid.decode(t.Context(), image.Rectangle{Max: grid.size}, 0); !picture.IsFault(err) {
		t.Errorf("got %v", err)
	}
}

func TestDeepSamplesAreRoundedWithoutBias(t *testing.T) {
	for _, c := range []struct {
		coding    heifbox.Coding
		component int
		// white is the 10-bit level that becomes 255.
		white float64
	}{
		{heifbox.Coding{Matrix: 9}, 0, 1020},
		{heifbox.Coding{Matrix: 9, FullRange: true}, 0, 1023},
		{heifbox.Coding{Matrix: 9, FullRange: true}, 1, 1020},
		{heifbox.Coding{Matrix: identityMatrix, FullRange: true}, 1, 1023},
	} {
		l := layer{layout: hevc.Layout{Depth: 10}, coding: c.coding}
		samples, got := make([]uint16, 1024), make([]uint8, 1024)
		for i := range samples {
			samples[i] = uint16(i)
		}
		hevc.ToBytes(got, samples, l.scaleToBytes(c.component))
		var bias, worst float64
		for i, level := range got {
			off := float64(level) - min(float64(i)*255/c.white, 255)
			bias += off / 1024
			worst = max(worst, math.Abs(off))
		}
		if math.Abs(bias) > 0.02 || worst > 0.52 {
			t.Errorf("%+v: off by %.3f on average, and by %.3f at most", c, bias, worst)
		}
	}
}
