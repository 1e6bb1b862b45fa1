package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/pgstore"
)

func (a *app) checkCommand() *cobra.Command {
	var repair bool
	command := &cobra.Command{
		Use:   "check",
		Short: "Verify the index's checksums and consistency",
		Long: `Verify the index's checksums and consistency. The exit status is 1 if a problem is left.

With --repair, damaged descriptors are made again from the pictures, and a damaged
catalog from all that survives. The damaged catalog is kept, and anything that
could not be recovered is listed.`,
		Args: takes(0, 0, "no arguments"),
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, _ []string) error {
			examine := ix.Check
			remedy := "mend it with: " + a.command("check") + " --repair"
			if repair {
				examine = ix.Repair
				remedy = "all is repaired but what is listed, which a backup may still have"
			}
			problems, err := examine(ctx)
			if err != nil {
				return err
			}
			check := api.NewCheck(problems)
			if !check.OK {
				err = fmt.Errorf("the index is damaged; %s", remedy)
			}
			return errors.Join(err, a.result(check, func() { a.printCheck(check) }))
		}),
	}
	command.Flags().BoolVar(&repair, "repair", false, "rebuild what is damaged")
	return command
}

func (a *app) printCheck(check api.Check) {
	for _, problem := range check.Problems {
		if problem.Repaired {
			a.printf("Repaired: ")
		}
		a.printf("%s\n", safe(problem.Description))
	}
	if check.OK {
		a.printf("The index is sound.\n")
	}
}

func (a *app) pruneCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "prune",
		Short: "Forget the pictures whose files are gone",
		Long: `Forget the pictures that indexing has found to be gone, with their tags.

Until then they come back if their files return. Offline folders are left alone.`,
		Args: takes(0, 0, "no arguments"),
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, _ []string) error {
			if dryRun {
				return a.listPrunable(ctx, ix)
			}
			pruned, err := ix.Prune(ctx)
			if err != nil {
				return err
			}
			return a.summary(map[string]int{"pruned": pruned}, "Forgot %s.", counted(pruned, "missing picture"))
		}),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list what would be forgotten, and change nothing")
	return command
}

func (a *app) listPrunable(ctx context.Context, ix *huedex.Index) error {
	records, err := ix.Prunable(ctx)
	if err != nil {
		return err
	}
	return a.result(api.Pictures{Pictures: lists.Map(records, api.NewPicture)}, func() {
		a.printMissing(records)
		tagged := slices.DeleteFunc(slices.Clone(records),
			func(record huedex.Record) bool { return len(record.Tags) == 0 })
		a.printf("Would forget %s, %s with tags.\n", counted(len(records), "missing picture"), number(len(tagged)))
	})
}

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove FOLDER | key:KEY...",
		Short: "Take a folder, or imported pictures, out of the index",
		Long: `Take a folder out of the index, with its pictures' tags. No file is touched.

A part of an indexed folder is also excluded, so that it does not come back.
Pictures that were imported or uploaded are named as key:KEY or id:ID.`,
		Args:              takes(1, -1, "one folder, or pictures as key:KEY"),
		ValidArgsFunction: completeFolders,
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, args []string) error {
			removed, err := a.remove(ctx, ix, args)
			if err != nil {
				return err
			}
			took := counted(removed, "picture")
			return a.summary(map[string]int{"removed": removed}, "Took %s out of the index.", took)
		}),
	}
}

func (a *app) remove(ctx context.Context, ix *huedex.Index, args []string) (removed int, err error) {
	if slices.ContainsFunc(args, func(argument string) bool { return !isReference(argument) }) {
		if len(args) > 1 {
			return 0, usagef("remove takes one folder, or pictures as key:KEY")
		}
		return ix.Remove(ctx, crawl.ExpandHome(args[0]))
	}
	pictures, err := a.sources(ctx, args)
	if err != nil {
		return 0, err
	}
	for _, picture := range pictures {
		if _, err := ix.Get(ctx, picture); err != nil {
			return 0, fmt.Errorf("%w; nothing was removed", err)
		}
	}
	return ix.Delete(ctx, pictures...)
}

func (a *app) relocateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "relocate OLD NEW",
		Short: "Point a library at its new place",
		Long: `Point the indexed folders at or under OLD to NEW.

Ids and tags are kept, and nothing is decoded again.`,
		Example:           "  huedex relocate /mnt/old-disk/Photos ~/Photos",
		Args:              takes(2, 2, "the old folder and the new one"),
		ValidArgsFunction: completeFolders,
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, args []string) error {
			folders, err := ix.Relocate(ctx, crawl.ExpandHome(args[0]), crawl.ExpandHome(args[1]))
			if err != nil {
				return err
			}
			return a.result(map[string]any{"folders": lists.Map(folders, api.NewFilePath)}, func() {
				for _, folder := range folders {
					a.printf("Now at %s\n", safe(folder))
				}
			})
		}),
	}
}

func (a *app) copyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "copy SOURCE DEST",
		Short: "Copy an index to another folder, or to or from PostgreSQL",
		Long: `Copy an index, with its ids, tags and uploads, without decoding anything.

DEST must be new, empty, or an earlier copy of SOURCE. A copy that was cut off
goes on where it stopped. Pictures that SOURCE has since forgotten stay in DEST.`,
		Example: "  huedex copy ~/.local/share/huedex postgres://huedex@db.example/pictures",
		Args:    takes(2, 2, "the source index and the destination"),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			a.location = args[0] // so that a remedy names the index at fault
			return a.withIndex(ctx, func(source *huedex.Index) error {
				err := a.withIndexAt(ctx, crawl.ExpandHome(args[1]), func(destination *huedex.Index) error {
					return a.copyIndex(ctx, source, destination)
				})
				if errors.Is(err, huedex.ErrDamaged) {
					if problems, failure := source.Check(ctx); failure == nil && len(problems) == 0 {
						a.location = args[1]
					}
				}
				return err
			})
		},
	}
}

func (a *app) copyIndex(ctx context.Context, source, destination *huedex.Index) error {
	progress := newMeter()
	report, err := huedex.Copy(ctx, source, destination, progress.show)
	progress.clear()
	if err != nil {
		return err
	}
	if report.Incomplete > 0 {
		tell("A damaged descriptor or reduced copy was left out for %s. To see which: %s",
			counted(report.Incomplete, "picture"), a.command("check"))
	}
	counts := map[string]int{"copied": report.Copied, "unchanged": report.Unchanged, "incomplete": report.Incomplete}
	return a.summary(counts, "%s copied, %s already there", number(report.Copied), number(report.Unchanged))
}

func (a *app) shardCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "shard SHARD_URL...",
		Short: "Spread a new PostgreSQL index over several databases",
		Long: `Spread a new or empty PostgreSQL index over several databases.

--index names the coordinator, which is all that other commands need to know. Each
SHARD_URL names an empty database, by an address that the coordinator can reach.
Run it again with the shards in the same order to change their addresses or passwords.
Run it as the role that will use the index: no other can reach the shards.`,
		Example: "  huedex --index postgres://db0/pictures shard postgres://db1/pictures postgres://db2/pictures",
		Args:    takes(1, -1, "the URL of each shard"),
		RunE: func(command *cobra.Command, shards []string) error {
			location, err := a.indexLocation()
			if err != nil {
				return err
			}
			if !strings.Contains(location, "://") {
				return usagef("only an index in PostgreSQL has shards; " +
					"name its coordinator with --index postgres://HOST/DATABASE")
			}
			if err := pgstore.Shard(command.Context(), location, shards...); err != nil {
				return err
			}
			count := len(shards)
			return a.summary(map[string]int{"shards": count}, "The index has %s.", counted(count, "shard"))
		},
	}
}
