package color_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/picture"
)

// product is a shop's photo with its color label.
type product struct {
	label      string
	descriptor []byte
}

func readProducts(t *testing.T) (products []product) {
	table, err := os.ReadFile(testenv.Data(t, "shop.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		products = append(
			products, product{row[2], describe(t, decode(t, testenv.Data(t, row[1]), picture.WorkingSide))},
		)
	}
	return products
}

func decode(t *testing.T, path string, side int) *picture.Picture {
	p, _, err := new(picture.Decoder).DecodeFile(t.Context(), path, side)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// meanAveragePrecision searches the products for each label. Ties go against it.
func meanAveragePrecision(t *testing.T, products []product, labels []string) (mean float64) {
	for _, label := range labels {
		scorer := prepare(t, parse(t, label))
		var right, wrong []float64
		for _, p := range products {
			if p.label == label {
				right = append(right, -scorer.Score(p.descriptor).Value)
			} else {
				wrong = append(wrong, -scorer.Score(p.descriptor).Value)
			}
		}
		slices.Sort(right)
		slices.Sort(wrong)
		for i, score := range right {
			ahead := sort.Search(len(wrong), func(j int) bool { return wrong[j] > score })
			mean += float64(i+1) / float64(i+1+ahead) / float64(len(right)*len(labels))
		}
	}
	return mean
}

func TestProductsAreFoundByTheirLabels(t *testing.T) {
	all := readProducts(t)
	var basicNames []string
	for name := range colorspace.Name(colorspace.NameCount) {
		basicNames = append(basicNames, name.String())
	}
	basic := slices.DeleteFunc(slices.Clone(all), func(p product) bool { return !slices.Contains(basicNames, p.label) })
	noOrange := prepare(t, parse(t, "no orange"))
	var named, passing float64
	for _, p := range basic {
		if name, _ := color.MainName(p.descriptor); name.String() == p.label {
			named++
		}
		if !noOrange.Score(p.descriptor).Rejected {
			passing++
		}
	}
	finerNames := strings.Split("navy blue,beige,maroon,olive,cream,gold,tan,charcoal,khaki,magenta", ",")
	for _, figure := range []struct {
		name         string
		value, least float64
	}{
		{"mAP of the basic names", meanAveragePrecision(t, basic, basicNames), 0.775},
		{"mAP of the finer names", meanAveragePrecision(t, all, finerNames), 0.25},
		{"the main color is the label", named / float64(len(basic)), 0.73},
		{"no orange passes", passing / float64(len(basic)), 0.9},
	} {
		t.Logf("%s: %.3f", figure.name, figure.value)
		if figure.value < figure.least {
			t.Errorf("%s is below %v", figure.name, figure.least)
		}
	}
}

func TestAPhotosLeadingColorHoldsAtAnotherSize(t *testing.T) {
	files, err := filepath.Glob(testenv.Data(t, "wang", "*.jpg"))
	if err != nil || len(files) == 0 {
		t.Fatal("no pictures: ", err)
	}
	leading := func(p *picture.Picture) colorspace.Name {
		return color.Palette(describe(t, p), 5, method.IgnoreBackground)[0].Basic
	}
	changed := 0
	for _, file := range files {
		full := decode(t, file, 0)
		smaller := full.Reduce(max(full.Width, full.Height) * 2 / 3)
		if leading(decode(t, file, picture.WorkingSide)) != leading(smaller.Reduce(picture.WorkingSide)) {
			changed++
		}
	}
	t.Logf("it changes in %d of %d photos", changed, len(files))
	if 25*changed >= len(files) {
		t.Error("that is 4% or more")
	}
}

func TestAPicturesOwnPaletteFindsIt(t *testing.T) {
	files, err := filepath.Glob(testenv.Data(t, "wang", "*.jpg"))
	if err != nil || len(files) == 0 {
		t.Fatal("no pictures: ", err)
	}
	descriptors := make([][]byte, len(files))
	for i, file := range files {
		descriptors[i] = describe(t, decode(t, file, picture.WorkingSide))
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
