package pixels_test

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/internal/search/duplicates/pixels"
	"github.com/huedex/huedex/internal/testing/family"
	"github.com/huedex/huedex/picture"
)

func load(t *testing.T, img image.Image, quality int) *pixels.Image {
	t.Helper()
	file := family.Encode(img, quality)
	p, info, err := new(picture.Decoder).Decode(t.Context(), file, 0)
	if err != nil {
		t.Fatal(err)
	}
	return pixels.NewImage(p, info, int64(len(file)))
}

// The other picture is alone here, so no nearer one can claim the copy.
func TestAChangedDigitShowsThroughResizingAndCompression(t *testing.T) {
	for _, kind := range []string{"form", "slide", "code", "chart", "map", "caption"} {
		original, other := family.Draw(kind, 1, 3, 200, 150), family.Draw(kind, 1, 8, 200, 150)
		best := load(t, original, 0)
		for _, factor := range []float64{1, 0.7} {
			if !pixels.Compare(best, load(t, family.Resize(original, factor), 70)).IsCopy() {
				t.Errorf("the copy of a %s at %v of its size is missed", kind, factor)
			}
			if pixels.Compare(best, load(t, family.Resize(other, factor), 70)).IsCopy() {
				t.Errorf("another %s at %v of the size is taken for a copy", kind, factor)
			}
		}
	}
}

func TestAnotherShadeOfAProductIsNoCopy(t *testing.T) {
	product := func(shade uint8) *image.RGBA {
		img := family.Scene(1, 128, 80)
		for i := range img.Pix {
			x, y := i/4%128, i/4/128
			if x < 20 || x > 44 || y < 10 || y > 70 {
				img.Pix[i] = 255
			} else if y < 30 && i%4 == 0 {
				img.Pix[i] = 150 + shade
			}
		}
		return img
	}
	if pixels.Compare(load(t, product(0), 88), load(t, product(12), 88)).IsCopy() {
		t.Error("they are taken for copies")
	}
}

func TestACropOfTwoPixelsIsNoCopy(t *testing.T) {
	photo := family.Scene(1, 160, 120)
	first, second := load(t, photo, 90), load(t, photo.SubImage(image.Rect(1, 1, 159, 119)), 80)
	if pixels.Compare(first, second).IsCopy() {
		t.Error("it is taken for a copy")
	}
	edit := pixels.CompareAsEdits(first, second)
	if len(edit.Second.Changes) != 1 || edit.Second.Changes[0] != "cropped" {
		t.Errorf("the changes are %q", edit.Second.Changes)
	}
}

// Any two pictures get a verdict, whatever their sizes, and the same in either order.
func TestOddSizes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	side := func() int { return 1 + random.IntN(1<<random.IntN(7)) }
	for round := range 150 {
		img := family.Scene(round, side(), side())
		if round%3 == 0 {
			clear(img.Pix[:random.IntN(len(img.Pix)/4+1)*4])
		}
		other := family.Resize(img, []float64{1, 0.6, 1.7, 3}[round%4])
		first, second := load(t, img, 80*(round%2)), load(t, other, 90*(round%5%2))
		forward, backward := pixels.Compare(first, second), pixels.Compare(second, first)
		if round%4 != 0 && other.Rect != img.Rect && forward != backward.Swapped() {
			t.Errorf("%v and %v give %+v, but the reverse gives %+v", img.Rect, other.Rect, forward, backward)
		}
		pixels.CompareAsEdits(first, second)

		crowd := pixels.NewCrowd(2, img.Rect.Dx(), img.Rect.Dy())
		p := picture.FromImage(img, 0)
		for number := range 2 {
			var outline pixels.Outline
			crowd.Draw(&outline, p, picture.Info{Width: p.Width, Height: p.Height})
			if partners := crowd.Add(outline); len(partners) != number {
				t.Errorf("%v has the partners %v", img.Rect, partners)
			}
		}
		for _, disguise := range pixels.Disguises(p) {
			if disguise.Pixels() == 0 {
				t.Errorf("a disguise of %v is empty", img.Rect)
			}
		}
	}
}
