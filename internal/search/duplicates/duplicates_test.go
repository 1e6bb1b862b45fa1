package duplicates_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/search/duplicates"
	"github.com/huedex/huedex/internal/testing/synth"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/fingerprint"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func printer(tb testing.TB) func(*picture.Picture) fingerprint.Print {
	m := methodtest.New(tb, fingerprint.Definition, "fingerprint")
	return func(p *picture.Picture) fingerprint.Print { return fingerprint.Print(method.Descriptor(m, p)) }
}

func groups(tb testing.TB, prints []fingerprint.Print) [][]int {
	tb.Helper()
	found, err := duplicates.Groups(tb.Context(), prints)
	if err != nil {
		tb.Fatal(err)
	}
	return found
}

// everyPair is the definition of the groups.
func everyPair(prints []fingerprint.Print) (groups [][]int) {
	taken := make([]bool, len(prints))
	for first := range prints {
		group := []int{first}
		for other := first + 1; other < len(prints) && !taken[first]; other++ {
			if !taken[other] && fingerprint.IsCopy(&prints[first], &prints[other]) {
				group, taken[other] = append(group, other), true
			}
		}
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}

func TestGroupsMatchComparingEveryPair(t *testing.T) {
	printOf, random := printer(t), rand.New(rand.NewPCG(1, 1))
	var prints []fingerprint.Print
	for range 2000 {
		prints = append(prints, printOf(synth.Dim(methodtest.Scene(random.IntN(500), 24, 16), 1-0.06*random.Float64())))
	}
	want := everyPair(prints)
	if len(want) < 300 {
		t.Fatalf("the test has only %d groups", len(want))
	}
	if diff := cmp.Diff(want, groups(t, prints)); diff != "" {
		t.Errorf("(-every pair +tree):\n%s", diff)
	}
}

func TestAFadeDoesNotChain(t *testing.T) {
	printOf := printer(t)
	var prints []fingerprint.Print
	for level := range 256 {
		prints = append(prints, printOf(methodtest.Flat(8, 8, colorspace.RGB{R: uint8(level), G: uint8(level), B: uint8(level)})))
	}
	found := groups(t, prints)
	if len(found) < 80 || slices.ContainsFunc(found, func(group []int) bool { return group[len(group)-1]-group[0] > 2 }) {
		t.Errorf("the grays are grouped as %v", found)
	}
}

func TestManyIdenticalPicturesAreOneGroup(t *testing.T) {
	printOf := printer(t)
	prints := slices.Repeat([]fingerprint.Print{printOf(methodtest.Scene(1, 24, 16))}, 5000)
	prints[77] = printOf(methodtest.Scene(2, 24, 16))
	if found := groups(t, prints); len(found) != 1 || len(found[0]) != len(prints)-1 || slices.Contains(found[0], 77) {
		t.Errorf("got %d groups, want one of all but picture 77", len(found))
	}
}

func TestNoPicturesAndCancellation(t *testing.T) {
	if found := groups(t, nil); found != nil {
		t.Errorf("no pictures give %v", found)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := duplicates.Groups(ctx, make([]fingerprint.Print, 100)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancellation", err)
	}
}

func TestPlantedCopiesOfPhotos(t *testing.T) {
	const photos = 1000
	printOf, dir := printer(t), testenv.Data(t, "wang")
	prints := make([]fingerprint.Print, 2*photos)
	for i := range photos {
		p := decode(t, filepath.Join(dir, fmt.Sprint(i, ".jpg")), 0)
		small, err := synth.Recompress(synth.Shrink(p, 0.5), 30+i%60)
		if err != nil {
			t.Fatal(err)
		}
		prints[i], prints[photos+i] = printOf(p), printOf(small)
	}
	found := groups(t, prints)
	for _, group := range found {
		if !slices.Equal(group, []int{group[0], photos + group[0]}) {
			t.Errorf("false group %v", group)
		}
	}
	if t.Logf("found %d of %d", len(found), photos); len(found) < 0.99*photos {
		t.Error("too few copies are found")
	}
}

func TestProductsOnWhiteAreNotCopies(t *testing.T) {
	paths, err := filepath.Glob(testenv.Data(t, "products", "*.jpg"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no products: %v", err)
	}
	printOf, prints := printer(t), make([]fingerprint.Print, len(paths))
	for i, path := range paths {
		prints[i] = printOf(decode(t, path, picture.WorkingSide))
	}
	// The set has a few photos twice, pixel for pixel.
	for _, group := range groups(t, prints) {
		for _, member := range group[1:] {
			if prints[member] != prints[group[0]] {
				t.Errorf("%s is taken for a copy of %s", paths[member], paths[group[0]])
			}
		}
	}
}

func decode(t *testing.T, path string, side int) *picture.Picture {
	t.Helper()
	p, _, err := new(picture.Decoder).DecodeFile(t.Context(), path, side)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// BenchmarkGroups times the cases that could be quadratic.
func BenchmarkGroups(b *testing.B) {
	const count = 100_000
	printOf, random := printer(b), rand.New(rand.NewPCG(1, 1))
	for name, next := range map[string]func(n int) *picture.Picture{
		"scenes":    func(n int) *picture.Picture { return methodtest.Scene(n, 24, 16) },
		"identical": func(int) *picture.Picture { return methodtest.Scene(1, 24, 16) },
		"nearly flat": func(int) *picture.Picture {
			return methodtest.Paint(24, 16, func(int, int) colorspace.RGB { return colorspace.RGB{G: uint8(random.IntN(3))} })
		},
	} {
		b.Run(name, func(b *testing.B) {
			prints := make([]fingerprint.Print, count)
			for n := range prints {
				prints[n] = printOf(next(n))
			}
			for b.Loop() {
				groups(b, prints)
			}
		})
	}
}
