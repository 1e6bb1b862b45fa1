package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/app/termpic"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/picture"
)

const (
	swatchColors = 6
	swatchCells  = 16
	// tileColumns is about the width of a tile in a usual font.
	tileColumns = 19
)

// display says how hits are shown.
type display struct {
	// grouped adds to each hit the number of other pictures in its group.
	grouped          bool
	print0           bool
	pictures, format *choice
}

func (d *display) addFlags(command *cobra.Command) {
	command.Flags().BoolVarP(&d.print0, "print0", "0", false, "print only the paths, each ending in NUL, for xargs -0")
	d.format = addChoiceFlag(command, "format", "how the hits are printed", "text", "csv")
	d.pictures = addChoiceFlag(command, "pictures", "how the terminal draws pictures",
		"auto", termpic.Kitty, termpic.ITerm2, termpic.Sixel, termpic.Off)
}

func (d display) protocol() string {
	switch {
	case d.pictures.value != "auto":
		return d.pictures.value
	case isTerminal(os.Stdout):
		return termpic.Protocol(os.Getenv)
	}
	return termpic.Off
}

func (d display) showsSwatches() bool { return d.protocol() == termpic.Off && painter() != nil }

// painter returns what fills cells of standard output with a color, or nil.
func painter() func(colorspace.RGB, int) string {
	if !isTerminal(os.Stdout) {
		return nil
	}
	return termpic.Painter(os.Getenv)
}

func (a *app) printHits(ctx context.Context, ix *huedex.Index, results huedex.Results, d display) error {
	if d.print0 {
		for _, hit := range results.Hits {
			a.printf("%s\x00", nameOf(hit.Record))
		}
		return nil
	}
	protocol := d.protocol()
	forPeople := isTerminal(os.Stdout)
	columns, _, _ := term.GetSize(int(os.Stdout.Fd()))
	slots := min(max(columns/tileColumns, 2), 8)
	rank := 1
	for row := range slices.Chunk(results.Hits, slots) {
		if protocol != termpic.Off {
			strip := termpic.Strip(loadTiles(ctx, ix, row), slots, rank)
			err := termpic.Draw(a.out, protocol, strip, slots*tileColumns)
			if err := errors.Join(err, a.out.Flush(), ctx.Err()); err != nil {
				return err
			}
		}
		for _, hit := range row {
			name := safe(nameOf(hit.Record))
			switch {
			case forPeople && hit.Others > 0:
				name += fmt.Sprintf("  (and %s more)", number(hit.Others))
			case !forPeople && d.grouped:
				name += fmt.Sprintf("\t%d", hit.Others)
			}
			if forPeople {
				a.printf("%3d  %.3f  %s%s%s\n", rank, hit.Score, swatchBar(hit.Palette), name, whereabouts(hit.Record))
			} else {
				a.printf("%.4f\t%s\n", hit.Score, name)
			}
			a.printReasons(hit.Why)
			rank++
		}
	}
	return nil
}

func loadTiles(ctx context.Context, ix *huedex.Index, hits []huedex.Hit) []*picture.Picture {
	tiles := make([]*picture.Picture, len(hits))
	var loading sync.WaitGroup
	for i, hit := range hits {
		// A picture that cannot be had leaves its tile empty.
		loading.Go(func() { tiles[i], _ = ix.Load(ctx, huedex.ID(hit.ID), termpic.TileSide) })
	}
	loading.Wait()
	return tiles
}

func whereabouts(record huedex.Record) string {
	switch {
	case record.Host != "":
		return fmt.Sprintf("  (on %s)", safe(record.Host))
	case record.Offline:
		return "  (offline)"
	}
	return ""
}

// swatchBar paints a palette in proportion, followed by a gap.
func swatchBar(palette []huedex.Swatch) string {
	paint := painter()
	if paint == nil || len(palette) == 0 {
		return ""
	}
	total := 0.0
	for _, swatch := range palette {
		total += swatch.Share
	}
	var bar strings.Builder
	painted := 0
	sum := 0.0
	for _, swatch := range palette {
		sum += swatch.Share
		end := int(math.Round(swatchCells * sum / total))
		bar.WriteString(paint(swatch.Color, end-painted))
		painted = end
	}
	return bar.String() + "  "
}

func (a *app) printReasons(reasons []huedex.Reason) {
	for _, reason := range reasons {
		answers := lists.Map(reason.Answers, func(answer color.Answer) string {
			text := fmt.Sprintf("%s%s %s %s %s",
				chip(answer.Swatch, 2), answer.Name, answer.Color.Hex(), percent(answer.Share), answer.Place)
			if answer.Difference != nil {
				text += fmt.Sprintf(", difference %.1f", *answer.Difference)
			}
			return text
		})
		a.printf("\t%.2f  %s: %s\n", reason.Score, reason.Part, cmp.Or(strings.Join(answers, "; "), "none"))
	}
}
