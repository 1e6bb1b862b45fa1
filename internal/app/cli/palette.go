package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/query"
	"github.com/huedex/huedex/swatch"
)

func (a *app) paletteCommand() *cobra.Command {
	var q huedex.Query
	var colors int
	var region string
	var format *choice
	var background func() huedex.Background
	command := &cobra.Command{
		Use:   "palette [PICTURE | FOLDER]",
		Short: "Show the main colors of a picture, a folder or the index",
		Long: `Show the main colors of a picture, a folder or, with no argument, the whole index.

These are the colors that search uses, so a picture's palette finds it. A picture
or folder need not be indexed.
` + pictureArgumentHelp,
		Example: `  huedex palette photo.jpg
  huedex palette ~/Pictures/Lisbon --format css
  huedex palette --where season=fall --format gpl > fall.gpl
  huedex search "$(huedex palette photo.jpg --format query)"`,
		Args: takes(0, 1, "one picture or folder at most"),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("colors") && (colors < 1 || colors > color.MaxCollectionColors) {
				return usagef("--colors must be from 1 to %d", color.MaxCollectionColors)
			}
			if format.value == "ase" && !a.json && isTerminal(os.Stdout) {
				return usagef("an ASE file is not text; send it to a file, as with > colors.ase")
			}
			q.Background = background()
			palette, err := a.palette(command.Context(), args, region, q, colors)
			if err != nil {
				return err
			}
			if len(palette.Palette) == 0 {
				tell("There are no colors to show.")
			}
			a.json = a.json || format.value == "json"
			return a.result(api.NewPalette(palette), func() { a.printPalette(palette, format.value) })
		},
	}
	command.Flags().IntVarP(&colors, "colors", "n", 0, fmt.Sprintf(
		"the most colors to show (default %d of a picture, which has up to %d, and %d of many)",
		huedex.DefaultPictureColors, color.MaxColors, huedex.DefaultCollectionColors))
	format = addChoiceFlag(command, "format", "swatches, CSS, a GIMP or Adobe palette, query text or JSON",
		"swatches", "css", "gpl", "ase", "query", "json")
	addRegionFlag(command, &region)
	background = addBackgroundFlag(command)
	addFilterFlags(command, &q.Filter)
	command.Flags().SortFlags = false
	return command
}

// palette takes the colors from an index if it has to, and otherwise from the picture alone.
func (a *app) palette(
	ctx context.Context, args []string, region string, q huedex.Query, colors int,
) (huedex.PictureColors, error) {
	subject := api.Subject{Query: q}
	var palette huedex.PictureColors
	take := func(ix *huedex.Index) (err error) {
		palette, err = subject.Palette(ctx, ix, a.decoder, colors)
		return err
	}
	if len(args) == 1 && isDir(crawl.ExpandHome(args[0])) && region == "" {
		if len(q.Filter.Folders) > 0 {
			return palette, usagef("give the folder either as the argument or with --folder")
		}
		subject.Query.Filter.Folders = []string{crawl.ExpandHome(args[0])}
		err := a.withIndexOf(ctx, subject.Query.Filter, take)
		return palette, err
	}
	var err error
	if subject.Pictures, err = a.sources(ctx, args); err != nil {
		return palette, err
	}
	if err := api.CropFirst(subject.Pictures, region); err != nil {
		return palette, err
	}
	if len(args) == 1 && !isReference(args[0]) {
		err = a.retryWithVips(ctx, take(nil), take)
	} else {
		err = a.withIndex(ctx, take)
	}
	return palette, err
}

// withIndexOf runs use on the index if that has the filter's folder, and otherwise on a temporary one.
func (a *app) withIndexOf(ctx context.Context, filter huedex.Filter, use indexUser) error {
	err := a.withIndex(ctx, func(ix *huedex.Index) error {
		if err := requireIndexed(ctx, ix, filter.Folders[0], len(filter.And) > 0); err != nil {
			return err
		}
		return use(ix)
	})
	_, lacksColors := errors.AsType[*huedex.NotIndexedError](err)
	if lacksColors || errors.Is(err, huedex.ErrNoIndex) || errors.Is(err, huedex.ErrNotFound) {
		return a.withScratchIndex(ctx, filter.Folders, use)
	}
	return err
}

// requireIndexed returns ErrNotFound unless the index has the whole folder. A part will do
// for a question about tags, since only indexed pictures have any.
func requireIndexed(ctx context.Context, ix *huedex.Index, folder string, partWillDo bool) error {
	some, err := ix.List(ctx, huedex.Filter{Folders: []string{folder}}, "", 1)
	if err != nil || len(some) == 0 {
		return cmp.Or(err, huedex.ErrNotFound)
	}
	if partWillDo {
		return nil
	}
	path, err := crawl.Resolve(folder)
	if err != nil {
		return err
	}
	status, err := ix.Status(ctx)
	for _, indexed := range status.Folders {
		if _, inside := (crawl.Tree{Root: indexed.Path}).Key(path); inside {
			return nil
		}
	}
	return cmp.Or(err, huedex.ErrNotFound)
}

// withScratchIndex runs use on a temporary index of the colors in some folders.
func (a *app) withScratchIndex(ctx context.Context, folders []string, use indexUser) error {
	scratch, err := os.MkdirTemp("", "huedex-palette")
	if err != nil {
		return err
	}
	err = a.withIndexAt(ctx, scratch, func(ix *huedex.Index) error {
		progress := newMeter()
		report, err := ix.Sync(ctx, huedex.SyncOptions{Folders: folders, Progress: progress.show})
		progress.clear()
		if err != nil {
			return err
		}
		tellSkipped(report.Skipped)
		return use(ix)
	}, huedex.WithMethods(color.Definition.Name))
	return errors.Join(err, os.RemoveAll(scratch))
}

func (a *app) printPalette(colors huedex.PictureColors, format string) {
	palette := colors.Palette
	switch format {
	case "css":
		a.printf(":root {\n")
		for i, swatch := range palette {
			a.printf("  --color-%d: %s; /* %s, %s */\n", i+1, swatch.Color.Hex(), swatch.Name, percent(swatch.Share))
		}
		a.printf("}\n")
	case "gpl":
		a.printf("GIMP Palette\nName: huedex\nColumns: %d\n#\n", len(palette))
		for _, swatch := range palette {
			a.printf("%3d %3d %3d\t%s\n", swatch.Color.R, swatch.Color.G, swatch.Color.B, swatch.Name)
		}
	case "ase":
		// The hex value keeps two swatches of one name apart. A failure surfaces when the output is flushed.
		_ = swatch.WriteASE(a.out, lists.Map(palette, func(s huedex.Swatch) query.Named {
			return query.Named{Name: s.Name + " " + s.Color.Hex(), Color: query.Exact(s.Color)}
		}))
	case "query":
		a.printf("%s\n", strings.Join(lists.Map(palette, func(swatch huedex.Swatch) string {
			return swatch.Color.Hex() + " " + percent(swatch.Share)
		}), ", "))
	default:
		for _, swatch := range palette {
			a.printf("%s%s  %4s  %s\n", chip(swatch, 6), swatch.Color.Hex(), percent(swatch.Share), swatch.Name)
		}
		a.printBesidePalette(colors)
	}
}

// printBesidePalette shows a picture's main color, backdrop and frame.
func (a *app) printBesidePalette(colors huedex.PictureColors) {
	if main := colors.Main; main != nil {
		a.printf("\nmain color  %s%s  %s\n", chip(*main, 2), main.Color.Hex(), main.Name)
	}
	for i, around := range []*huedex.Swatch{colors.Backdrop, colors.Frame} {
		if around != nil {
			a.printf("%-10s  %s%s  %s, %s of the picture\n", [...]string{"backdrop", "frame"}[i],
				chip(*around, 2), around.Color.Hex(), around.Name, percent(around.Share))
		}
	}
}

// percent has a decimal only where a whole number would read as none.
func percent(share float64) string {
	if share < 0.0095 {
		return fmt.Sprintf("%.1f%%", max(100*share, 0.1))
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// chip paints a color followed by a gap, where the output can show colors.
func chip(swatch huedex.Swatch, cells int) string {
	if paint := painter(); paint != nil {
		return paint(swatch.Color, cells) + " "
	}
	return ""
}
