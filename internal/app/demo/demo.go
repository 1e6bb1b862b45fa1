// Package demo draws sample pictures, so that huedex can be tried on a machine with no photos.
package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"
)

// scene is a kind of picture.
type scene struct {
	folder, name string
	count        int
	sizes        [][2]int
	draw         func(*canvas)
}

func scenes() []scene {
	wide := [][2]int{{600, 400}, {640, 360}, {560, 420}, {400, 540}, {600, 400}, {720, 320}, {460, 460}}
	upright := [][2]int{{460, 460}, {400, 520}, {580, 420}, {400, 560}, {540, 420}}
	shop := [][2]int{{440, 440}, {390, 490}}
	return []scene{
		{"landscapes", "mountains", 24, wide, mountains},
		{"landscapes", "lake", 16, wide, lake},
		{"landscapes", "fields", 18, wide, fields},
		{"landscapes", "dunes", 12, wide, dunes},
		{"landscapes", "forest", 16, wide, forest},
		{"landscapes", "balloons", 8, upright, balloons},
		{"sunsets", "palms", 14, wide, palms},
		{"sunsets", "skyline", 10, wide, skyline},
		{"sunsets", "ridge", 10, wide, sunsetRidge},
		{"sea", "sailing", 16, wide, sailing},
		{"sea", "beach", 14, wide, beach},
		{"night", "moon", 12, wide, moonlight},
		{"night", "aurora", 12, wide, aurora},
		{"flowers", "bloom", 30, upright, bloom},
		{"flowers", "tulips", 14, upright, tulips},
		{"products", "mug", 11, shop, onWhite(mug)},
		{"products", "shirt", 11, shop, onWhite(shirt)},
		{"products", "vase", 11, shop, onWhite(vase)},
		{"products", "bag", 11, shop, onWhite(bag)},
		{"black-and-white", "mountains", 6, wide, monochrome(lake)},
		{"black-and-white", "forest", 4, wide, monochrome(forest)},
		{"black-and-white", "dunes", 4, wide, monochrome(dunes)},
		{"black-and-white", "bloom", 4, upright, monochrome(bloom)},
		{"icons", "icon", 12, [][2]int{{256, 256}}, icon},
	}
}

// Draw writes 300 pictures into sub-folders of dir, the same ones every time.
// It replaces no file: one that is already there is an error.
func Draw(ctx context.Context, dir string) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range scenes() {
		for variant := range s.count {
			workers.Go(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				return s.save(dir, variant)
			})
		}
	}
	return workers.Wait()
}

func (s scene) save(dir string, variant int) (err error) {
	name := filepath.Join(dir, s.folder, fmt.Sprintf("%s-%02d", s.name, variant+1))
	if variant < 2 {
		// This folder sorts first, so that the page opens on a mix of all scenes.
		name = filepath.Join(dir, "assorted", fmt.Sprintf("%d-%s-%s", variant+1, s.name, s.folder))
	}
	c := s.paint(variant)
	var encoded bytes.Buffer
	if c.image.Opaque() {
		name, err = name+".jpg", jpeg.Encode(&encoded, c.image, &jpeg.Options{Quality: 92})
	} else {
		name, err = name+".png", png.Encode(&encoded, c.image)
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

func (s scene) paint(variant int) *canvas {
	random := rand.New(rand.NewPCG(xxh3.HashString(s.folder+s.name), uint64(variant)))
	size := s.sizes[random.IntN(len(s.sizes))]
	c := newCanvas(size[0], size[1], variant, random)
	s.draw(c)
	return c
}

func monochrome(draw func(*canvas)) func(*canvas) {
	return func(c *canvas) {
		draw(c)
		for pix := c.image.Pix; len(pix) > 0; pix = pix[4:] {
			gray := (0.4*float64(pix[0]) + 0.5*float64(pix[1]) + 0.1*float64(pix[2])) / 255
			pix[0] = uint8(255 * (gray + smoothstep(0, 1, gray)) / 2)
			pix[1], pix[2] = pix[0], pix[0]
		}
	}
}
