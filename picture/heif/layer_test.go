package heif

import (
	"image"
	"slices"
	"testing"

	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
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
