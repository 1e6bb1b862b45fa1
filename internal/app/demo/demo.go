// Package demo draws sample pictures, so that huedex can be tried on a machine with no photos.
package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/parallel"
)

// scene is a kind of picture.
type scene struct {
	folder, name string
	count        int
	sizes        []image.Point
	draw         func(canvas)
}

var (
	wide    = []image.Point{{600, 400}, {640, 360}, {560, 420}, {400, 540}, {720, 320}, {460, 460}}
	upright = []image.Point{{460, 460}, {400, 520}, {580, 420}, {400, 560}, {540, 420}}
	shop    = []image.Point{{440, 440}, {390, 490}}
)

var scenes = []scene{
	{"landscapes", "mountains", 38, wide, mountains},
	{"landscapes", "fields", 22, wide, fields},
	{"landscapes", "dunes", 18, wide, dunes},
	{"landscapes", "forest", 22, wide, forest},
	{"landscapes", "balloons", 12, upright, balloons},
	{"sunsets", "sunset", 36, wide, sunset},
	{"sea", "sailing", 24, wide, sailing},
	{"night", "lake", 24, wide, night},
	{"flowers", "bloom", 45, upright, flowers},
	{"products", "mug", len(dyes), shop, onWhite(mug)},
	{"products", "shirt", len(dyes), shop, onWhite(shirt)},
	{"products", "vase", len(dyes), shop, onWhite(vase)},
	{"black-and-white", "mountains", 8, wide, monochrome(mountains)},
	{"black-and-white", "forest", 5, wide, monochrome(forest)},
	{"black-and-white", "bloom", 5, upright, monochrome(flowers)},
	{"icons", "icon", 2 * len(icons), []image.Point{{256, 256}}, icon},
}

// Draw writes 300 pictures into sub-folders of dir, the same ones every time.
// It replaces no file: one that is already there is an error.
func Draw(ctx context.Context, dir string) error {
	var jobs []func() error
	for _, s := range scenes {
		for variant := range s.count {
			jobs = append(jobs, func() error { return s.save(dir, variant) })
		}
	}
	return parallel.Each(ctx, parallel.AllCores, len(jobs), func(i int) error { return jobs[i]() })
}

func (s scene) save(dir string, variant int) (err error) {
	name := filepath.Join(dir, s.folder, fmt.Sprintf("%s-%02d", s.name, variant+1))
	if variant < 2 {
		// This folder sorts first, so that the page opens on a mix of all scenes.
		name = filepath.Join(dir, "assorted", fmt.Sprintf("%d-%s-%s", variant+1, s.name, s.folder))
	}
	drawn := s.paint(variant)
	var encoded bytes.Buffer
	if drawn.Opaque() {
		name += ".jpg"
		err = jpeg.Encode(&encoded, drawn, &jpeg.Options{Quality: 92})
	} else {
		name += ".png"
		err = png.Encode(&encoded, drawn)
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = encoded.WriteTo(file)
	return errors.Join(err, file.Close())
}

func (s scene) paint(variant int) *image.RGBA {
	random := rand.New(rand.NewPCG(xxh3.HashString(s.folder+s.name), uint64(variant)))
	c := newCanvas(s.sizes[random.IntN(len(s.sizes))], variant, random)
	s.draw(c)
	return c.image
}

func monochrome(draw func(canvas)) func(canvas) {
	return func(c canvas) {
		draw(c)
		for pixel := range slices.Chunk(c.image.Pix, 4) {
			gray, _, _ := color.RGBToYCbCr(pixel[0], pixel[1], pixel[2])
			pixel[0], pixel[1], pixel[2] = gray, gray, gray
		}
	}
}
