package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
)

func (a *app) statusCommand() *cobra.Command {
	var skipped, missing bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show the index's folders, methods and sizes",
		Args:  takes(0, 0, "no arguments"),
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, _ []string) error {
			if skipped {
				return a.listSkipped(ctx, ix)
			}
			if missing {
				records, err := ix.Missing(ctx, "", 0)
				if err != nil {
					return err
				}
				return a.result(api.Pictures{Pictures: lists.Map(records, api.NewPicture)},
					func() { a.printMissing(records) })
			}
			status, err := ix.Status(ctx)
			if err != nil {
				return err
			}
			return a.result(api.NewStatus(status), func() { a.printStatus(status) })
		}),
	}
	command.Flags().BoolVar(&skipped, "skipped", false, "list the files that gave no picture")
	command.Flags().BoolVar(&missing, "missing", false, "list the pictures whose files are gone, with their tags")
	command.MarkFlagsMutuallyExclusive("skipped", "missing")
	return command
}

// printMissing prints a line for each picture: its last path, its id and its tags.
func (a *app) printMissing(records []huedex.Record) {
	for _, record := range records {
		fields := []string{safe(nameOf(record)), "id:" + record.ID}
		for _, name := range slices.Sorted(maps.Keys(record.Tags)) {
			for _, value := range record.Tags[name] {
				fields = append(fields, safe(name+"="+value.Text))
			}
		}
		a.printf("%s\n", strings.Join(fields, "\t"))
	}
}

func (a *app) listSkipped(ctx context.Context, ix *huedex.Index) error {
	skipped, err := ix.Skipped(ctx, 0)
	if err != nil {
		return err
	}
	return a.result(api.SkippedFiles{Skipped: lists.Map(skipped, api.NewSkipped)}, func() {
		for _, file := range skipped {
			a.printf("%s\t%s\n", safe(file.Path), safe(file.Reason))
		}
	})
}

func (a *app) printStatus(status huedex.Status) {
	a.printf("%s in %s", counted(status.Pictures, "picture"), humanize.Bytes(uint64(status.Bytes)))
	if location, _ := a.indexLocation(); !strings.Contains(location, "://") {
		a.printf(" at %s", safe(location))
	}
	a.printf("\n")
	if status.Missing > 0 {
		a.printf("%s missing; to list them: %s --missing; to forget them: %s\n",
			number(status.Missing), a.command("status"), a.command("prune"))
	}
	if len(status.Skipped) > 0 {
		a.printf("Skipped: %s; to list them: %s --skipped\n", byKind(status.Skipped), a.command("status"))
	}
	if status.AwaitingVectorIndex > 0 {
		a.printf("%s not yet in the vector indexes, and searched more slowly; a server adds them, or: %s --repair\n",
			number(status.AwaitingVectorIndex), a.command("check"))
	}

	folders := [][]string{{"FOLDER", "PICTURES"}}
	for _, folder := range status.Folders {
		var notes []string
		if folder.Host != "" {
			notes = append(notes, "on "+safe(folder.Host))
		}
		if folder.Offline {
			notes = append(notes, "offline")
		}
		if len(folder.Exclude) > 0 {
			notes = append(notes, "without "+safe(strings.Join(folder.Exclude, " ")))
		}
		folders = append(folders, []string{safe(folder.Path), number(folder.Pictures), strings.Join(notes, ", ")})
	}
	if status.Uploads > 0 {
		folders = append(folders, []string{"(under keys)", number(status.Uploads)})
	}
	methods := [][]string{{"METHOD", "PICTURES", "SIZE"}}
	for _, stored := range status.Methods {
		note := ""
		if stored.Stale || stored.Pictures < status.Pictures {
			note = "to complete it: " + a.command("index")
		}
		size := humanize.Bytes(uint64(stored.Bytes))
		if stored.SharedWith != "" {
			size = "with " + safe(stored.SharedWith)
		}
		methods = append(methods, []string{safe(stored.Spec), number(stored.Pictures), size, note})
	}
	for _, rows := range [][][]string{folders, methods} {
		if len(rows) > 1 {
			a.printf("\n")
			a.table(rows...)
		}
	}
}
