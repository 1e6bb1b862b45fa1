package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
)

const importHelp = `Add pictures from a table or a feed, under your own keys and with tags.

FEED is a file, a URL, or - for standard input, and may be gzipped. It is one of:

  a table with the columns key and file, in which every other column is a tag
  a Google Merchant feed, in XML or as text
  a product export from Shopify or WooCommerce
  a IIIF manifest or collection
  the output of exiftool -csv

A picture is a path or an http(s) URL. The index keeps a reduced copy of each,
so the originals may go away. A second run downloads and decodes only what has
changed, and updates the feed's tags. A row that fails keeps its earlier picture.`

func (a *app) importCommand() *cobra.Command {
	var table tableFlags
	var methods []string
	var name string
	var options huedex.ImportOptions
	command := &cobra.Command{
		Use:   "import FEED",
		Short: "Add pictures from a table or a feed, with tags",
		Long:  importHelp,
		Example: `  huedex import catalog.csv --split keywords
  huedex import https://shop.example/feed.xml --prune
  huedex search navy shirt --group-by product`,
		Args: takes(1, 1, "one file or URL"),
		RunE: func(command *cobra.Command, args []string) error {
			if options.Force && !options.Prune {
				return usagef("--force goes with --prune")
			}
			delayFirstCollection()
			start := time.Now()
			location := args[0]
			reading := huedex.FeedOptions{Name: name, Root: table.root,
				Text: table.options.Text, Split: table.options.Split}
			if location == "-" {
				location = ""
				reading.Content = os.Stdin
			}
			feed, err := huedex.ReadFeed(command.Context(), location, reading)
			if err != nil {
				return err
			}
			tellAll(feed.Notes)
			return a.withNewIndex(command.Context(), func(ix *huedex.Index) error {
				meter := newMeter()
				options.Progress = meter.show
				report, err := ix.ImportFeed(command.Context(), feed, options)
				meter.clear()
				if err == nil {
					tellAll(feed.Gaps)
				}
				return a.finishRun(report, start, err)
			}, huedex.WithMethods(methods...))
		},
	}
	table.add(command)
	flags := command.Flags()
	flags.BoolVar(&options.Prune, "prune", false, "delete the pictures that this feed had before, and now lacks")
	flags.BoolVar(&options.Force, "force", false, "prune even if the feed looks cut short")
	flags.StringVar(&name, "name", "", "the feed's `name`, for --prune (default: one that stands for its path or URL)")
	addMethodsFlag(command, &methods, restrictUsage)
	return command
}
