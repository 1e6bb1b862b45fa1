package huedex_test

import (
	"context"
	"fmt"
	"image/color"
	"log"
	"os"
	"path/filepath"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/picture"
)

// paintFolder writes a few pictures to a temporary folder.
func paintFolder() string {
	dir, err := os.MkdirTemp("", "pictures")
	if err != nil {
		log.Fatal(err)
	}
	for name, colors := range map[string][]color.Color{
		"meadow.png": {colornames.Royalblue, colornames.Forestgreen},
		"field.png":  {colornames.Cornflowerblue, colornames.Olivedrab, colornames.Olivedrab},
		"sunset.png": {colornames.Orangered, colornames.Gold, colornames.Black},
	} {
		if err := os.WriteFile(filepath.Join(dir, name), encode(bands(90, 60, colors...)), 0o644); err != nil {
			log.Fatal(err)
		}
	}
	return dir
}

func Example() {
	ctx, pictures := context.Background(), paintFolder()
	defer os.RemoveAll(pictures)

	ix, err := huedex.Open(ctx, filepath.Join(pictures, ".index"))
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()
	report, err := ix.Sync(ctx, huedex.SyncOptions{Folders: []string{pictures}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Added, "added")

	for _, q := range []huedex.Query{
		{Like: []huedex.Source{huedex.File(filepath.Join(pictures, "meadow.png"))}},
		{Text: "yellow, black at the bottom"},
	} {
		results, err := ix.Search(ctx, q)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(filepath.Base(results.Hits[0].Path))
	}
	// Output:
	// 3 added
	// field.png
	// sunset.png
}

func ExampleIndex_Add() {
	ctx, pictures := context.Background(), paintFolder()
	defer os.RemoveAll(pictures)
	ix, err := huedex.Open(ctx, filepath.Join(pictures, ".index"), huedex.WithMethods("look", "color"))
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()

	added, err := ix.Add(ctx,
		huedex.Upload{
			Key: "print-1", Picture: huedex.File(filepath.Join(pictures, "meadow.png")),
			Tags: huedex.Tags{"price": {huedex.Number(80)}},
		},
		huedex.Upload{
			Key: "print-2", Picture: huedex.File(filepath.Join(pictures, "field.png")),
			Tags: huedex.Tags{"price": {huedex.Number(45)}},
		},
	)
	if err != nil || added[0].Err != nil || added[1].Err != nil {
		log.Fatal(err, added)
	}
	results, err := ix.Search(ctx, huedex.Query{Text: "blue on top", Filter: huedex.Filter{Where: "price<50"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range results.Hits {
		fmt.Println(hit.Key, hit.Tags["price"][0].Text)
	}
	// Output: print-2 45
}

func ExampleCompare() {
	upright := picture.FromImage(bands(90, 60, colornames.Blue, colornames.Green), picture.WorkingSide)
	flipped := picture.FromImage(bands(90, 60, colornames.Green, colornames.Blue), picture.WorkingSide)
	comparisons, err := huedex.Compare(upright, flipped, "hist", "sch11:median=off")
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range comparisons {
		fmt.Printf("%s: score %.2f, %s %.2f\n", c.Method, c.Score, c.RawKind, c.Raw)
	}
	// Output:
	// hist: score 1.00, distance 0.00
	// sch11:median=off: score 0.82, similarity 1.65
}

func ExamplePaletteOf() {
	flag := picture.FromImage(bands(90, 60, colornames.Teal, colornames.Teal, colornames.Salmon), picture.WorkingSide)
	for _, swatch := range huedex.PaletteOf(flag, huedex.PaletteOptions{}) {
		fmt.Printf("%s %.0f%%\n", swatch.Name, 100*swatch.Share)
	}
	// Output:
	// teal 67%
	// salmon 33%
}
