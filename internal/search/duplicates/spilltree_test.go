package duplicates

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/testing/synth"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/fingerprint"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func printer(t *testing.T) func(*picture.Picture) fingerprint.Print {
	m := methodtest.New(t, fingerprint.Definition, "fingerprint")
	return func(p *picture.Picture) fingerprint.Print { return fingerprint.Print(method.Descriptor(m, p)) }
}

func TestTheTreeLinksCopiesAndNothingElse(t *testing.T) {
	const scenes = 300
	printOf := printer(t)
	var prints []fingerprint.Print
	var want [][]int
	for n := range scenes {
		scene := methodtest.Scene(n, 48, 32)
		compressed, err := synth.Recompress(scene, 75+n%20)
		if err != nil {
			t.Fatal(err)
		}
		prints = append(prints, printOf(scene), printOf(compressed))
		if fingerprint.Within(&prints[2*n], &prints[2*n+1], candidateDistance) {
			want = append(want, []int{2 * n, 2*n + 1})
		}
	}
	if len(want) < 0.95*scenes {
		t.Fatalf("only %d copies are near their scenes", len(want))
	}
	if diff := cmp.Diff(want, linkNear(t.Context(), 2, prints).joined()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestManyLookAlikesAreOneCrowd(t *testing.T) {
	printOf := printer(t)
	var alike []fingerprint.Print
	for i := range 4 {
		alike = append(alike, printOf(synth.Dim(methodtest.Scene(1, 24, 16), 1-0.004*float64(i))))
	}
	prints := slices.Repeat(alike, 2500)
	prints[77] = printOf(methodtest.Scene(2, 24, 16))
	crowds := linkNear(t.Context(), 2, prints).joined()
	if len(crowds) != 1 || len(crowds[0]) != len(prints)-1 || slices.Contains(crowds[0], 77) {
		t.Errorf("got %d crowds, want one of all but picture 77", len(crowds))
	}
}
