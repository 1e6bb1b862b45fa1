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
)

// folder is a set of pictures to index: one of the data's, or a conversion of it.
type folder struct {
	name, source string
	// convert is a command with IN and OUT for the files, and extension is the new files'.
	convert, extension string
	flags              []string
}

var folders = []folder{
	{name: "camera", source: "camera"},
	{name: "camera, progressive", source: "camera", convert: "jpegtran -progressive -copy all -outfile OUT IN", extension: ".jpg"},
	{name: "camera as 2 MP JPEG", source: "camera", convert: "convert IN -resize 2000000@ -quality 88 -sampling-factor 2x2 OUT", extension: ".jpg"},
	{name: "camera as 2 MP PNG", source: "camera", convert: "convert IN -resize 2000000@ -quality 15 OUT", extension: ".png"},
	{name: "camera as 2 MP WebP", source: "camera", convert: "convert IN -resize 2000000@ -quality 80 OUT", extension: ".webp"},
	{name: "wang", source: "wang"},
	{name: "wang, hist only", source: "wang", flags: []string{"--method", "hist"}},
	{name: "products", source: "products"},
	{name: "products, hist only", source: "products", flags: []string{"--method", "hist"}},
}

func (b *bench) indexing(ctx context.Context) error {
	printHeader("folder", "pictures", "CPU ms a picture", "OpenCV's", "CPU ratio", "wall ratio", "cores used", "peak MB")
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
		files := strings.NewReplacer("IN", filepath.Join(from, name), "OUT", filepath.Join(to, name+f.extension))
		words := api.Map(strings.Fields(f.convert), files.Replace)
		_, err = run(ctx, words[0], words[1:]...)
	}
	return err
}

// timeIndexing takes turns with the peer, so that both see the same machine.
func (b *bench) timeIndexing(ctx context.Context, f folder, dir string) error {
	var cpu, wall, memory, peerCPU, peerWall samples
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
		cpu, wall, memory = append(cpu, ours.cpu), append(wall, ours.wall), append(memory, ours.peakMB)
		peerCPU, peerWall = append(peerCPU, peer["cpu_s"]*1e3), append(peerWall, peer["wall_s"]*1e3)
	}
	pictures := float64(report.Added)
	fmt.Printf("| %s | %d | %.2f | %.2f | %s | %s | %.1f | %.0f |\n", f.name, report.Added, cpu.median()/pictures, peerCPU.median()/pictures,
		ratio(cpu.median(), peerCPU.median()), ratio(wall.median(), peerWall.median()), cpu.median()/wall.median(), memory.median())
	return nil
}
