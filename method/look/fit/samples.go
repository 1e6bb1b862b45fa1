package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/parallel"
	"github.com/huedex/huedex/method/look/internal/features"
	"github.com/huedex/huedex/picture"
)

// views is the number of samples of each picture, of which the first is the picture itself.
const views = 6

type labeled struct {
	*picture.Picture
	class int
}

// samples are the features of the views of some pictures, picture by picture.
type samples struct {
	features table
	// classes has the number of each picture's class.
	classes []int
}

// training is all that a fit learns from.
type training struct {
	photos, graphics samples
	// recolored has a row for each of the photos: its first view with the hues turned.
	recolored table
}

func readTraining(dir string) (training, error) {
	photos, err := readPictures(dir)
	if err != nil {
		return training{}, err
	}
	// People's pictures are mostly scenes, so those count twice, with other views.
	for _, p := range photos {
		if !isCutOut(p.Picture) {
			photos = append(photos, p)
		}
	}
	return training{
		photos:   sample(photos),
		graphics: sample(graphics(150, 4)),
		recolored: measure(photos, 1, func(p *picture.Picture, random *rand.Rand) []*picture.Picture {
			return []*picture.Picture{turnHues(p, math.Pi*(0.5+random.Float64()))}
		}),
	}, nil
}

func sample(pictures []labeled) samples {
	classes := lists.Map(pictures, func(p labeled) int { return p.class })
	return samples{features: measure(pictures, views, viewsOf), classes: classes}
}

// measure returns the features of the count pictures that derive makes of each one.
func measure(pictures []labeled, count int, derive func(*picture.Picture, *rand.Rand) []*picture.Picture) table {
	measured := newTable(len(pictures)*count, features.Len())
	// No step fails, and nothing cancels the loop.
	_ = parallel.Each(context.Background(), parallel.AllCores, len(pictures), func(i int) error {
		random := rand.New(rand.NewPCG(uint64(i), 1))
		for n, derived := range derive(pictures[i].Picture, random) {
			features.Append(measured.row(i*count + n)[:0], derived)
			derived.Release()
		}
		return nil
	})
	return measured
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
