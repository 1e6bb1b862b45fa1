package cli

import (
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest/catalog"
)

func (a *app) importCommand() *cobra.Command {
	var flags tableFlags
	var methods []string
	command := &cobra.Command{
		Use:   "import CATALOG.csv",
		Short: "Add pictures under your own keys, with tags",
		Long: `Add pictures under your own keys, with tags.

The table has the columns key and file; every other column is a tag. With no
column key, the file's name is the key. The index keeps a reduced copy of each
picture, so the files may go away. Running it again reads the files, but decodes
only those that are new or have changed, and updates the tags.`,
		Example: `  huedex import catalog.csv --split keywords
  huedex search red --where 'category=shoes and price<50'`,
		Args: takes(1, 1, "one CSV file"),
		RunE: func(command *cobra.Command, args []string) error {
			table, err := flags.read(args[0], catalog.ReadImports)
			if err != nil {
				return err
			}
			return a.withNewIndex(command.Context(), func(ix *huedex.Index) error {
				locate := func(entry catalog.Entry) string { return flags.locate(args[0], entry.File) }
				start := time.Now()
				meter := newMeter()
				report, err := ix.Import(command.Context(), uploadsOf(table, locate), func(progress huedex.Progress) {
					meter.show(huedex.Progress{Done: progress.Done, Total: table.Rows})
				})
				meter.clear()
				report.Skipped = byFileAndLine(report.Skipped, table, locate)
				return a.finishRun(report, start, err)
			}, huedex.WithMethods(methods...))
		},
	}
	flags.add(command)
	addMethodsFlag(command, &methods, restrictUsage)
	return command
}

func uploadsOf(table *catalog.Table, locate func(catalog.Entry) string) iter.Seq[huedex.Upload] {
	return func(yield func(huedex.Upload) bool) {
		for entry := range table.Entries() {
			if !yield(huedex.Upload{Key: entry.ImportKey(), Picture: huedex.File(locate(entry)), Tags: entry.Tags}) {
				return
			}
		}
	}
}

// byFileAndLine turns skipped keys into what the table has for them, in its order.
func byFileAndLine(keys []huedex.Skipped, table *catalog.Table, locate func(catalog.Entry) string) []huedex.Skipped {
	var files []huedex.Skipped
	byKey := make(map[string]huedex.Skipped, len(keys))
	for _, skipped := range keys {
		byKey[skipped.Path] = skipped
	}
	for entry := range table.Entries() {
		if len(files) == len(keys) {
			break
		}
		if skipped, found := byKey[entry.ImportKey()]; found {
			skipped.Path = locate(entry)
			reason := strings.TrimPrefix(skipped.Reason, skipped.Path+": ")
			skipped.Reason = fmt.Sprintf("%s (line %d)", reason, entry.Line)
			files = append(files, skipped)
		}
	}
	return files
}
