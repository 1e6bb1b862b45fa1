package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/huedex/huedex/method/look/internal/features"
	"github.com/huedex/huedex/picture"
)

// views is the number of samples of each picture, of which the first is the picture itself.
const views = 8

// samples are the features of the views of each picture, picture by picture.
type samples struct {
	features matrix
	// classes has the number of each picture's group.
	classes []int
}

func readSamples(dir string) (samples, error) {
	file, err := os.Open(filepath.Join(dir, "truth.csv"))
	if err != nil {
		return samples{}, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = 2
	rows, err := reader.ReadAll()
	if err != nil {
		return samples{}, fmt.Errorf("%s: %w", file.Name(), err)
	}
	if len(rows) <= principalAxes {
		return samples{}, fmt.Errorf("%s lists fewer than %d pictures", file.Name(), principalAxes)
	}
	rows = rows[1:]

	s := samples{features: newMatrix(len(rows)*views, features.Len())}
	groups := map[string]int{}
	var decoder picture.Decoder
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, row := range rows {
		if _, known := groups[row[1]]; !known {
			groups[row[1]] = len(groups)
		}
		s.classes = append(s.classes, groups[row[1]])
		group.Go(func() error {
			p, _, err := decoder.DecodeFile(context.Background(), filepath.Join(dir, row[0]), 2*picture.WorkingSide)
			if err != nil {
				return fmt.Errorf("%s: %w", row[0], err)
			}
			for v, view := range viewsOf(p, rand.New(rand.NewPCG(uint64(i), 1))) {
				features.Append(s.features.row(i*views + v)[:0], view)
				view.Release()
			}
			return nil
		})
	}
	return s, group.Wait()
}
