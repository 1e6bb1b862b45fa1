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
const views = 6

// samples are the features of the views of each picture, picture by picture.
type samples struct {
	features matrix
	// classes has the number of each picture's group.
	classes []int
}

type labeled struct {
	*picture.Picture
	class int
}

func readSamples(dir string) (samples, error) {
	pictures, err := readPictures(dir)
	if err != nil {
		return samples{}, err
	}
	// People's pictures are mostly scenes, so those count twice, with other views.
	for _, p := range pictures {
		if !isCutOut(p.Picture) {
			pictures = append(pictures, p)
		}
	}
	s := samples{features: newMatrix(len(pictures)*views, features.Len())}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range pictures {
		s.classes = append(s.classes, p.class)
		group.Go(func() error {
			for v, view := range viewsOf(p.Picture, rand.New(rand.NewPCG(uint64(i), 1))) {
				features.Append(s.features.row(i*views + v)[:0], view)
				view.Release()
			}
			return nil
		})
	}
	return s, group.Wait()
}

func readPictures(dir string) ([]labeled, error) {
	file, err := os.Open(filepath.Join(dir, "truth.csv"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = 2
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	if len(rows) <= principalAxes {
		return nil, fmt.Errorf("%s lists fewer than %d pictures", file.Name(), principalAxes)
	}
	var pictures []labeled
	var decoder picture.Decoder
	classes := map[string]int{}
	for _, row := range rows[1:] {
		name, group := row[0], row[1]
		if _, known := classes[group]; !known {
			classes[group] = len(classes)
		}
		p, _, err := decoder.DecodeFile(context.Background(), filepath.Join(dir, name), 2*picture.WorkingSide)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		pictures = append(pictures, labeled{p.Flatten(), classes[group]})
	}
	return pictures, nil
}

// isCutOut reports whether much of a picture's rim is plain white or black, as
// around a drawing, a product or a rotated photo.
func isCutOut(p *picture.Picture) bool {
	var rim, plain int
	for i := range p.R {
		if x, y := i%p.Width, i/p.Width; min(x, y, p.Width-1-x, p.Height-1-y) == 1 {
			rim++
			if min(p.R[i], p.G[i], p.B[i]) > 238 || max(p.R[i], p.G[i], p.B[i]) < 12 {
				plain++
			}
		}
	}
	return 100*plain > 15*rim
}
