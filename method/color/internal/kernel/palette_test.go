package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomPalettes fills planes as palettes do: weights and covers add up to no more than a whole.
func randomPalettes(random *rand.Rand, rows int) (planes [7][]uint8) {
	for i := range planes {
		planes[i] = make([]uint8, rows*PaletteSlots)
	}
	for row := range rows {
		weight, low, high := PaletteWhole, PaletteNibbleWhole, PaletteNibbleWhole
		take := func(left *int) uint8 {
			taken := min(*left, random.IntN(*left+2))
			*left -= taken
			return uint8(taken)
		}
		for slot := range PaletteSlots {
			at, name, doubt := firstSlot(row)+slot*PaletteLanes, random.IntN(4), random.IntN(8)
			if slot == PaletteSlots-1 {
				weight = PaletteWhole
			}
			for plane, value := range [...]uint8{
				uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()),
				uint8(name<<4 | doubt), uint8((name+1)<<4 | (15 - doubt)), take(&weight), take(&low) | take(&high)<<4,
			} {
				planes[plane][at] = value
			}
		}
	}
	return planes
}

func TestPaletteKernelsEqualPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	upTo := func(n int) int16 { return int16(random.IntN(n + 1)) }
	slope := func(most float64) Slope { return NewSlope(1 + most*random.Float64()) }
	for range 300 {
		rows := PaletteLanes * (1 + random.IntN(3))
		p := randomPalettes(random, rows)
		box := ColorBox{
			Darkest: upTo(128), Lightest: 128 + upTo(127), Light: slope(1000), Dullest: upTo(100),
			Vividest: 100 + upTo(155), Duller: slope(600), Vivider: slope(600),
			Hue: upTo(255), HueWidth: upTo(128), HueChroma: upTo(255), Turn: slope(20000), Base: upTo(10000),
			Tail: upTo(10000),
		}
		box.Core = PaletteOne - box.Base - box.Tail
		tally := Tally{Cut: upTo(1) * upTo(20000), Ramp: slope(40000), Presence: slope(100), Whole: -upTo(1)}
		tally.Backdrop = tally.Whole * upTo(1)
		name, cell := uint8(upTo(4)), Cell{Shift: 4 * upTo(1), Want: upTo(PaletteOne), Scale: upTo(PaletteOne / 2)}

		var got, want [4][]int16
		for i, n := range []int{rows * PaletteSlots, rows, rows, rows} {
			got[i], want[i] = slices.Repeat([]int16{99}, n), slices.Repeat([]int16{99}, n)
		}
		check := func(step string) {
			for i := range got {
				if !slices.Equal(got[i], want[i]) || slices.Min(want[i]) < 0 {
					t.Fatalf("%s, output %d: got %v, want %v", step, i, got[i], want[i])
				}
			}
		}
		PaletteMatch(got[0], p[0], p[1], p[2], &box)
		paletteMatchPlain(want[0], p[0], p[1], p[2], &box)
		check("match")
		other := slices.Clone(want[0])
		slices.Reverse(other)
		PaletteRaise(got[0], other)
		paletteRaisePlain(want[0], other)
		check("raise")
		if random.IntN(2) == 0 {
			PaletteName(got[0], p[3], p[4], name)
			paletteNamePlain(want[0], p[3], p[4], name)
			check("name")
		}
		PaletteSum(got[1], got[2], got[0], p[5], &tally)
		paletteSumPlain(want[1], want[2], want[0], p[5], &tally)
		check("sum")
		PaletteCover(got[3], got[0], p[6], &cell)
		paletteCoverPlain(want[3], want[0], p[6], &cell)
		check("cover")
	}
}

func BenchmarkPalette(b *testing.B) {
	const rows = 256
	p, match, mass, peak := randomPalettes(rand.New(rand.NewPCG(1, 2)), rows), make([]int16, rows*PaletteSlots),
		make([]int16, rows), make([]int16, rows)
	for name, kernel := range map[string]func(){
		"match": func() { PaletteMatch(match, p[0], p[1], p[2], &ColorBox{}) },
		"name":  func() { PaletteName(match, p[3], p[4], 1) },
		"sum":   func() { PaletteSum(mass, peak, match, p[5], &Tally{}) },
		"cover": func() { PaletteCover(mass, match, p[6], &Cell{}) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				kernel()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}
