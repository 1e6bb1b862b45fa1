package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/catalog"
	"github.com/huedex/huedex/internal/ingest"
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
		Example: "  huedex import catalog.csv --split keywords\n  huedex search red --where 'category=shoes and price<50'",
		Args:    takes(1, 1, "one CSV file"),
		RunE: func(command *cobra.Command, args []string) error {
			table, err := flags.read(args[0], catalog.ReadImports)
			if err != nil {
				return err
			}
			return a.withNewIndex(command.Context(), func(ix *huedex.Index) error {
				run := importer{ix: ix, progress: newMeter(), total: table.Rows, locate: func(file string) string { return flags.locate(args[0], file) }}
				start := time.Now()
				err := run.importAll(command.Context(), table)
				run.progress.clear()
				return a.finishRun(run.report, start, err)
			}, huedex.WithMethods(methods...))
		},
	}
	flags.add(command)
	addMethodsFlag(command, &methods, restrictUsage)
	return command
}

type importer struct {
	ix          *huedex.Index
	locate      func(file string) string
	progress    *meter
	report      huedex.SyncReport
	done, total int
}

// importAll commits about once a second, however large the pictures are.
func (im *importer) importAll(ctx context.Context, table *catalog.Table) error {
	const smallest, largest = 64, 4096
	var pending []catalog.Entry
	size := smallest
	for entry := range table.Entries() {
		if pending = append(pending, entry); len(pending) < size {
			continue
		}
		start := time.Now()
		if err := im.add(ctx, pending); err != nil {
			return err
		}
		pending, size = pending[:0], min(max(int(float64(size)/time.Since(start).Seconds()), smallest), largest)
	}
	return im.add(ctx, pending)
}

func (im *importer) add(ctx context.Context, entries []catalog.Entry) error {
	uploads := make([]huedex.Upload, len(entries))
	for i, entry := range entries {
		uploads[i] = huedex.Upload{Key: entry.ImportKey(), Picture: huedex.File(im.locate(entry.File)), Tags: entry.Tags}
	}
	results, err := im.ix.Add(ctx, uploads...)
	for i, result := range results {
		switch {
		case result.Err != nil && ctx.Err() != nil:
		case result.Err != nil:
			skipped := ingest.SkippedFor(im.locate(entries[i].File), result.Err)
			skipped.Reason += fmt.Sprintf(" (line %d)", entries[i].Line)
			im.report.Skipped = append(im.report.Skipped, skipped)
		case result.New:
			im.report.Added++
		case result.Unchanged:
			im.report.Unchanged++
		default:
			im.report.Updated++
		}
	}
	im.done += len(entries)
	im.progress.show(huedex.Progress{Done: im.done, Total: im.total})
	return err
}
