package color_test

import (
	"path/filepath"
	"testing"

	"github.com/huedex/huedex/eval"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

func TestBasicNamesFindProducts(t *testing.T) {
	dir := testenv.Data(t, "products")
	report, err := eval.Run(t.Context(), dir, []method.Configured{{Method: colorMethod(t), Spec: "color"}}, eval.Options{
		Truth:  filepath.Join(dir, "truth.csv"),
		ByName: func(name string) (method.Query, error) { return parse(t, name), nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	result := report.Methods[0]
	t.Logf("mAP %.3f, P@20 %.3f", result.MAP, result.Precision)
	if result.MAP < 0.73 || result.Precision < 0.92 {
		t.Error("the ranking has become worse")
	}
}

func TestAPicturesOwnPaletteFindsIt(t *testing.T) {
	files, err := filepath.Glob(testenv.Data(t, "wang", "*.jpg"))
	if err != nil || len(files) == 0 {
		t.Fatal("no pictures: ", err)
	}
	descriptors := make([][]byte, len(files))
	for i, file := range files {
		p, _, err := new(picture.Decoder).DecodeFile(t.Context(), file, picture.WorkingSide)
		if err != nil {
			t.Fatal(err)
		}
		descriptors[i] = describe(t, p)
	}
	found := 0
	for _, own := range descriptors {
		scorer, rank := prepare(t, parse(t, paletteText(own))), 0
		ownScore := scorer.Score(own).Value
		for _, other := range descriptors {
			if scorer.Score(other).Value >= ownScore {
				rank++
			}
		}
		if rank <= 5 {
			found++
		}
	}
	t.Logf("%d of %d are in the top 5", found, len(files))
	if 100*found < 99*len(files) {
		t.Error("that is under 99%")
	}
}
