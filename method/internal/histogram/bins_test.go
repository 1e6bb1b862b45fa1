package histogram

import (
	"slices"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/method/methodtest"
)

func TestParseBins(t *testing.T) {
	for _, text := range []string{"18x3x2", "18 x 3 x 2", "18×3×2", "018x3x2"} {
		if got, err := ParseBins(text); err != nil || got != (Bins{18, 3, 2}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "256", "16x4", "16x4x4x", "16x4x4x4", "0x4x4", "-1x-1x4", "1.5x4x4", "361x1x1", "17x16x16",
		"4294967296x4294967296x1",
	} {
		if got, err := ParseBins(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func FuzzParseBins(f *testing.F) {
	f.Add("16x4x4")
	f.Fuzz(func(t *testing.T, text string) {
		if bins, err := ParseBins(text); err == nil {
			if again, _ := ParseBins(bins.String()); again != bins || bins.Len() < 1 || bins.Len() > mostBins {
				t.Errorf("%q gives %v, which gives %v", text, bins, again)
			}
		}
	})
}

func TestColorsOnEdgesGoToTheUpperBin(t *testing.T) {
	for color, want := range map[colorspace.RGB][3]int{
		{}:                       {0, 0, 0},
		{R: 255, G: 255, B: 255}: {0, 0, 4},
		{R: 255, G: 255}:         {3, 4, 4},
		{B: 51}:                  {12, 4, 1},
		{R: 255, G: 221, B: 204}: {1, 1, 4},
		{R: 255, B: 1}:           {17, 4, 4},
	} {
		bins := Bins{18, 5, 5}
		counts, total := bins.Count(methodtest.Flat(5, 3, color))
		if h, s, v := bins.Place(slices.Index(counts, total)); [3]int{h, s, v} != want {
			t.Errorf("%v is in bin %d, %d, %d, not %v", color, h, s, v, want)
		}
	}
}

func TestMergedBinsEqualCountedOnes(t *testing.T) {
	p := methodtest.Scene(4, 101, 77)
	for _, bins := range []Bins{usual, {8, 2, 2}, {2, 4, 1}} {
		if merged, total := bins.Count(p); !slices.Equal(merged, bins.count(p)) || total != 101*77 {
			t.Errorf("%v: got %v of %d, want %v", bins, merged, total, bins.count(p))
		}
	}
}

func TestSumsRunAlongThreeAxes(t *testing.T) {
	for _, bins := range []Bins{{4, 2, 3}, usual, {1, 4, 4}} {
		descriptor, want := make([]byte, bins.Width()), make([]float64, bins.Len())
		for i := range bins.Len() {
			share := uint16(i * i % 251)
			vector.PutWord(descriptor, i, share)
			h, s, v := bins.Place(i)
			for j := range want {
				if h2, s2, v2 := bins.Place(j); h <= h2 && s <= s2 && v <= v2 {
					want[j] += float64(share)
				}
			}
		}
		if got := vector.Words(bins.Cumulative(nil, descriptor)); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", bins, got, want)
		}
	}
}

func TestPixelsCountByTheirAlpha(t *testing.T) {
	p := methodtest.Paint(2, 1, func(x, _ int) colorspace.RGB { return colorspace.RGB{R: uint8(255 * x)} })
	p.A = []uint8{10, 30}
	if counts, total := (Bins{1, 1, 2}).Count(p); !slices.Equal(counts, []int64{10, 30}) || total != 40 {
		t.Errorf("got %v of %d", counts, total)
	}
}
