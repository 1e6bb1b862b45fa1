package colorspace_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/colorspace/internal/nametable"
	"github.com/huedex/huedex/internal/cells"
	"github.com/huedex/huedex/internal/testing/testenv"
)

func TestNamesAgreeWithVanDeWeijer(t *testing.T) {
	entries, err := nametable.Read(testenv.Data(t, "color-names", "names11.csv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	agreement := nametable.Agreement(entries, colorspace.RGB.Name)
	t.Logf("agreement %.4f", agreement)
	if agreement < 0.93 {
		t.Errorf("agreement is %.3f", agreement)
	}
}

func TestFamiliarColorsHaveTheirNames(t *testing.T) {
	for want, colors := range map[colorspace.Name][]colorspace.RGB{
		colorspace.Red:    {{255, 0, 0}, {178, 34, 34}},
		colorspace.Orange: {{255, 140, 0}},
		colorspace.Yellow: {{255, 255, 0}, {255, 215, 0}},
		colorspace.Green:  {{0, 255, 0}, {0, 100, 0}, {107, 142, 35}},
		colorspace.Blue:   {{0, 0, 255}, {0, 0, 128}, {135, 206, 235}},
		colorspace.Purple: {{128, 0, 128}, {147, 112, 219}},
		colorspace.Pink:   {{255, 192, 203}, {255, 105, 180}},
		colorspace.Brown:  {{139, 69, 19}},
		colorspace.Black:  {{0, 0, 0}, {30, 30, 30}},
		colorspace.Gray:   {{128, 128, 128}, {169, 169, 169}},
		colorspace.White:  {{255, 255, 255}, {245, 245, 245}},
	} {
		for _, c := range append(colors, want.RGB()) {
			if got := c.Name(); got != want {
				t.Errorf("%s is %s, want %s", c.Hex(), got, want)
			}
		}
	}
}

func TestGraysHaveNoHue(t *testing.T) {
	for v := range 256 {
		if name := (colorspace.RGB{R: uint8(v), G: uint8(v), B: uint8(v)}).Name(); name < colorspace.Black {
			t.Errorf("gray %d is %s", v, name)
		}
	}
}

func TestNamesOfPlanesAndMemberships(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	var r, g, b, names [500]uint8
	for _, plane := range [][]uint8{r[:], g[:], b[:]} {
		_, _ = random.Read(plane)
	}
	colorspace.Names(names[:], r[:], g[:], b[:])
	for i, name := range names {
		c := colorspace.RGB{R: r[i], G: g[i], B: b[i]}
		total := 0.0
		for _, membership := range c.OKLab().Memberships() {
			total += membership
		}
		if colorspace.Name(name) != c.Name() || math.Abs(total-1) > 1e-9 {
			t.Fatalf("%s: plane says %d, pixel says %d; memberships sum to %v", c.Hex(), name, c.Name(), total)
		}
	}
}

func TestTableOfNamesIsThatOfTheModel(t *testing.T) {
	cells.NewTable(func(r, g, b uint8) uint8 {
		c := colorspace.RGB{R: r, G: g, B: b}
		if memberships := c.OKLab().Memberships(); memberships[c.Name()] < slices.Max(memberships[:])-1e-9 {
			t.Fatalf("%s is not %s; run go run ./internal/namecells", c.Hex(), c.Name())
		}
		return 0
	})
}
