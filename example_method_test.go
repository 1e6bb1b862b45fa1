package huedex_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/eval"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// average describes a picture by its mean red, green and blue.
var average = method.Features{
	Name:       "average",
	Summary:    "The mean color",
	Dimensions: 3,
	Extract: func(p *picture.Picture, mean []float32) {
		for i, channel := range [][]uint8{p.R, p.G, p.B} {
			for _, value := range channel {
				mean[i] += float32(value) / 255 / float32(len(channel))
			}
		}
	},
	Distance: func(a, b []float32) (sum float64) {
		for i := range a {
			sum += math.Abs(float64(a[i] - b[i]))
		}
		return sum
	},
}.Definition()

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A method of your own gets indexing, search and evaluation.
func ExampleWithDefinitions() {
	ctx := context.Background()
	pictures := paintFolder()
	defer os.RemoveAll(pictures)

	ix := check(huedex.Open(ctx, filepath.Join(pictures, ".index"), huedex.WithDefinitions(average)))
	defer ix.Close()
	check(ix.Sync(ctx, huedex.SyncOptions{Folders: []string{pictures}}))
	example := huedex.File(filepath.Join(pictures, "meadow.png"))
	results := check(ix.Search(ctx, huedex.Query{Like: []huedex.Source{example}, Method: "average"}))
	fmt.Println(filepath.Base(results.Hits[0].Path))

	truth := filepath.Join(pictures, "truth.csv")
	check(0, os.WriteFile(truth, []byte("file,group\nmeadow.png,land\nfield.png,land\n"), 0o644))
	methods := []method.Configured{check(method.Parse("average", average))}
	report := check(eval.Run(ctx, pictures, methods, eval.Options{Truth: truth}))
	fmt.Printf("mAP %.2f\n", report.Methods[0].MAP)
	// Output:
	// field.png
	// mAP 1.00
}
