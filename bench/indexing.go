package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
)

// folder is a set of pictures to index: one of the data's, or a conversion of it.
type folder struct {
	name, source string
	// convert is a command with IN and OUT for the files. OUT is followed by its extension.
	convert string
	flags   []string
}

const (
	toTwoMegapixels = "convert IN -resize 2000000@ "
	asJPEG          = "-quality 88 -sampling-factor 2x2 OUT.jpg"
	// sixteenShifts doubles the list of pictures four times, with copies that are rolled a little further.
	sixteenShifts = "( -clone 0--1 -roll +3+0 ) ( -clone 0--1 -roll +0+5 ) " +
		"( -clone 0--1 -roll +37+0 ) ( -clone 0--1 -roll +0+43 ) "
)

var folders = []folder{
	{"camera", "camera", "", nil},
	{"camera, progressive", "camera", "jpegtran -progressive -copy all -outfile OUT.jpg IN", nil},
	{"camera as 2 MP JPEG", "camera", toTwoMegapixels + asJPEG, nil},
	{"camera as 2 MP JPEG, 16 shifts each", "camera", toTwoMegapixels + sixteenShifts + asJPEG, nil},
	{"camera as 2 MP PNG", "camera", toTwoMegapixels + "-quality 15 OUT.png", nil},
	{"camera as 2 MP WebP", "camera", toTwoMegapixels + "-quality 80 OUT.webp", nil},
	{"wang", "wang", "", nil},
	{"wang, hist only", "wang", "", []string{"--method", "hist"}},
	{"products", "products", "", nil},
	{"products, hist only", "products", "", []string{"--method", "hist"}},
}

func (b *bench) indexing(ctx context.Context) error {
	printHeader("folder", "pictures", "CPU ms a picture", "the peer's", "CPU ratio",
		"wall ratio", "cores used", "peak MB")
	for i, f := range folders {
		if !b.wants(f.name) {
			continue
		}
		dir := filepath.Join(b.data, f.source)
		if f.convert != "" {
			if _, err := exec.LookPath(strings.Fields(f.convert)[0]); err != nil {
				fmt.Fprintf(os.Stderr, "leaving out %s: %v\n", f.name, err)
				continue
			}
			converted := filepath.Join(b.scratch, fmt.Sprint("folder", i))
			if err := f.convertAll(ctx, dir, converted); err != nil {
				return err
			}
			dir = converted
		}
		if err := b.timeIndexing(ctx, f, dir, b.runOpenCV); err != nil {
			return err
		}
	}
	return b.timeHEIC(ctx)
}

// heicPhotos are among the data's formats.
var heicPhotos = []struct{ name, file string }{
	{"one HEIC without a thumbnail, beside vips", "exif-samples/IMG_5195.HEIC"},
	{"one HEIC with a thumbnail, beside vips", "exif-samples/iphone_13_pro_max.HEIC"},
}

// timeHEIC compares whole processes. The peer is vips, which reads HEIC with a native libheif.
func (b *bench) timeHEIC(ctx context.Context) error {
	vips := func(ctx context.Context, dir string) (process, error) {
		return run(ctx, "vips", "thumbnail", filepath.Join(dir, "photo.heic"), filepath.Join(b.scratch, "out.v"), "128")
	}
	if _, err := exec.LookPath("vips"); err != nil {
		fmt.Fprintf(os.Stderr, "leaving out HEIC: %v\n", err)
		return nil
	}
	for i, photo := range heicPhotos {
		if !b.wants(photo.name) {
			continue
		}
		dir := filepath.Join(b.scratch, fmt.Sprint("heic", i))
		data, err := os.ReadFile(filepath.Join(b.data, "formats", photo.file))
		err = errors.Join(err, os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "photo.heic"), data, 0o600))
		if err != nil {
			return err
		}
		if err := b.timeIndexing(ctx, folder{name: photo.name}, dir, vips); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) runOpenCV(ctx context.Context, dir string) (process, error) {
	times, err := askPeer(ctx, b.opencv, dir)
	return process{cpu: times["cpu_s"] * 1e3, wall: times["wall_s"] * 1e3}, err
}

func (f folder) convertAll(ctx context.Context, from, to string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.Mkdir(to, 0o700)
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		files := strings.NewReplacer("IN", filepath.Join(from, name), "OUT", filepath.Join(to, name))
		words := lists.Map(strings.Fields(f.convert), files.Replace)
		_, err = run(ctx, words[0], words[1:]...)
	}
	return err
}

// timeIndexing takes turns with the peer, so that both see the same machine.
func (b *bench) timeIndexing(
	ctx context.Context, f folder, dir string, runPeer func(ctx context.Context, dir string) (process, error),
) error {
	var ourRuns, peerRuns []process
	var report api.SyncReport
	for range b.runs {
		index := filepath.Join(b.scratch, "timed")
		ours, err := run(ctx, b.binary, append([]string{"index", dir, "--index", index, "--json"}, f.flags...)...)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(ours.output, &report); err != nil || len(report.Skipped) > 0 {
			return fmt.Errorf("%s was not indexed whole: %s", dir, ours.output)
		}
		if err := os.RemoveAll(index); err != nil {
			return err
		}
		peer, err := runPeer(ctx, dir)
		if err != nil {
			return err
		}
		ourRuns = append(ourRuns, ours)
		peerRuns = append(peerRuns, peer)
	}
	ours, peer := medians(ourRuns), medians(peerRuns)
	pictures := float64(report.Added)
	fmt.Printf("| %s | %d | %.2f | %.2f | %s | %s | %.1f | %.0f |\n",
		f.name, report.Added, ours.cpu/pictures, peer.cpu/pictures,
		ratio(ours.cpu, peer.cpu), ratio(ours.wall, peer.wall), ours.cpu/ours.wall, ours.peakMB)
	return nil
}

func medians(runs []process) process {
	median := func(cost func(process) float64) float64 { return samples(lists.Map(runs, cost)).median() }
	return process{
		wall:   median(func(p process) float64 { return p.wall }),
		cpu:    median(func(p process) float64 { return p.cpu }),
		peakMB: median(func(p process) float64 { return p.peakMB }),
	}
}
