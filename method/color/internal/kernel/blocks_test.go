package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// planes are filled as palettes are: weights add up to no more than a whole.
type planes struct{ colors, first, second, weights []uint8 }

func randomPlanes(random *rand.Rand, blocks int) planes {
	newPlane := func() []uint8 { return make([]uint8, blocks*PlaneBytes+Lanes) }
	p := planes{randomBytes(random, blocks*ColorBytes+Lanes), newPlane(), newPlane(), newPlane()}
	for row := range blocks * Lanes {
		weight := PaletteWhole
		for slot := range PaletteSlots {
			if slot == PaletteSlots-1 {
				weight = PaletteWhole
			}
			at := row/Lanes*PlaneBytes + slot*Lanes + row%Lanes
			name := random.IntN(4)
			doubt := random.IntN(8)
			p.first[at] = uint8(name<<4 | doubt)
			p.second[at] = uint8((name+1)<<4 | (15 - doubt))
			p.weights[at] = take(random, &weight)
		}
	}
	return p
}

// take takes a random part of what is left.
func take(random *rand.Rand, left *int) uint8 {
	taken := min(*left, random.IntN(*left+2))
	*left -= taken
	return uint8(taken)
}

func randomBytes(random *rand.Rand, count int) []uint8 {
	bytes := make([]uint8, count)
	for i := range bytes {
		bytes[i] = uint8(random.Uint32())
	}
	return bytes
}

// source makes the kernels' random parameters.
type source struct{ *rand.Rand }

func (s source) upTo(n int) int16         { return int16(s.IntN(n + 1)) }
func (s source) slope(most float64) Slope { return NewSlope(1 + most*s.Float64()) }

func (s source) box() *ColorBox {
	box := &ColorBox{
		Darkest: s.upTo(128), Lightest: 128 + s.upTo(127), Light: s.slope(1000),
		Dullest: s.upTo(100), Vividest: 100 + s.upTo(155), Duller: s.slope(600), Vivider: s.slope(600),
		Hue: s.upTo(255), HueWidth: s.upTo(128), HueChroma: s.upTo(255), Turn: s.slope(20000),
		Base: s.upTo(10000), Tail: s.upTo(10000),
	}
	box.Core = PaletteOne - box.Base - box.Tail
	return box
}

func (s source) tally() *Tally {
	tally := &Tally{Cut: s.upTo(1) * s.upTo(20000), Ramp: s.slope(40000), Presence: s.slope(100), Whole: -s.upTo(1)}
	tally.Backdrop = tally.Whole * s.upTo(1)
	return tally
}

func checkEqual[T comparable](t *testing.T, step string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %v, want %v", step, got, want)
	}
}

// checkMatches ignores the spare slot.
func checkMatches(t *testing.T, step string, got, want []Matches) {
	t.Helper()
	for i := range want {
		checkEqual(t, step, got[i][:PlaneBytes], want[i][:PlaneBytes])
		if slices.Min(want[i][:]) < 0 {
			t.Fatalf("%s: a match overflows in %v", step, want[i])
		}
	}
}

func TestBlockKernelsEqualPlainGo(t *testing.T) {
	random := source{rand.New(rand.NewPCG(1, 2))}
	for range 300 {
		blocks := []int32{7, 8, 11}[:1+random.IntN(3)]
		p := randomPlanes(random.Rand, 5)
		fetch := &Fetch{Base: p.colors, Size: ColorBytes, Blocks: []int32{0, 1 << 20}}
		newMatches := func() []Matches { return make([]Matches, len(blocks)) }

		got, want, other := newMatches(), newMatches(), newMatches()
		box := random.box()
		slots := PaletteSlots - random.IntN(2)
		Match(got, blocks, p.colors, box, slots, fetch)
		matchPlain(want, blocks, p.colors, box, slots, fetch)
		checkMatches(t, "match", got, want)

		matchPlain(other, blocks, p.colors, random.box(), PaletteSlots, fetch)
		Raise(got, other)
		raisePlain(want, other)
		checkMatches(t, "raise", got, want)

		if name := random.IntN(8); name < 4 {
			Name(got, blocks, p.first, p.second, name, fetch)
			namePlain(want, blocks, p.first, p.second, name, fetch)
			checkMatches(t, "name", got, want)
		}

		rows := len(blocks) * Lanes
		gotCounted, wantCounted := newMatches(), newMatches()
		gotBuckets, wantBuckets := make([]uint8, 2*rows), make([]uint8, 2*rows)
		tally := random.tally()
		Sum(gotBuckets[:rows], gotBuckets[rows:], gotCounted, got, blocks, p.weights, tally, fetch)
		sumPlain(wantBuckets[:rows], wantBuckets[rows:], wantCounted, want, blocks, p.weights, tally, fetch)
		checkMatches(t, "counted", gotCounted, wantCounted)
		checkEqual(t, "sum", gotBuckets, wantBuckets)
	}
}
