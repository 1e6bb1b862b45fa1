package main

import (
	"context"
	"encoding/json"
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

const toTwoMegapixels = "convert IN -resize 2000000@ "

var folders = []folder{
	{"camera", "camera", "", nil},
	{"camera, progressive", "camera", "jpegtran -progressive -copy all -outfile OUT.jpg IN", nil},
	{"camera as 2 MP JPEG", "camera", toTwoMegapixels + "-quality 88 -sampling-factor 2x2 OUT.jpg", nil},
	{"camera as 2 MP PNG", "camera", toTwoMegapixels + "-quality 15 OUT.png", nil},
	{"camera as 2 MP WebP", "camera", toTwoMegapixels + "-quality 80 OUT.webp", nil},
	{"wang", "wang", "", nil},
	{"wang, hist only", "wang", "", []string{"--method", "hist"}},
	{"products", "products", "", nil},
	{"products, hist only", "products", "", []string{"--method", "hist"}},
}

func (b *bench) indexing(ctx context.Context) error {
	printHeader("folder", "pictures", "CPU ms a picture", "OpenCV's", "CPU ratio",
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
		if err := b.timeIndexing(ctx, f, dir); err != nil {
			return err
		}
	}
	return nil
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
func (b *bench) timeIndexing(ctx context.Context, f folder, dir string) error {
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
		peer, err := askPeer(ctx, b.opencv, dir)
		if err != nil {
			return err
		}
		ourRuns = append(ourRuns, ours)
		peerRuns = append(peerRuns, process{cpu: peer["cpu_s"] * 1e3, wall: peer["wall_s"] * 1e3})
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
