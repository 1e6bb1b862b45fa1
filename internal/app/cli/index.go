package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/lists"
)

// namedSkips is the number of skipped files of one kind that a report names.
const namedSkips = 20

const restrictUsage = "restrict a new index to this `method`, or add it to an existing one"

// indexFlags are those of every command that indexes folders.
type indexFlags struct {
	sync    huedex.SyncOptions
	methods []string
}

func (f *indexFlags) add(command *cobra.Command) {
	addMethodsFlag(command, &f.methods, restrictUsage)
	command.Flags().StringArrayVar(&f.sync.Exclude, "exclude", nil,
		"leave out what matches this `glob`, such as '*.png' or 'drafts/old'; remembered (repeatable)")
	command.Flags().BoolVar(&f.sync.ClearExclude, "clear-exclude", false, "forget the remembered globs")
	const vipsUsage = "read JPEG XL, PSD, SVG, PDF and more with the installed vips; remembered until --with-vips=false"
	command.Flags().BoolFunc("with-vips", vipsUsage, func(value string) error {
		use, err := strconv.ParseBool(value)
		f.sync.Vips = &use
		return err
	})
}

// withIndexFor runs use on the index for these folders. It is created only if
// there are some, and they exist, so that a typo leaves nothing behind.
func (a *app) withIndexFor(
	ctx context.Context, flags *indexFlags, folders []string, use indexUser, options ...huedex.Option,
) error {
	for _, folder := range folders {
		if err := ingest.RefuseURL(folder); err != nil {
			return err
		}
	}
	flags.sync.Folders = lists.Map(folders, crawl.ExpandHome)
	absent := slices.IndexFunc(flags.sync.Folders, func(folder string) bool { return !isDir(folder) })
	options = append(options, huedex.WithMethods(flags.methods...))
	if len(folders) > 0 && absent < 0 {
		return a.withNewIndex(ctx, use, options...)
	}
	err := a.withIndex(ctx, use, options...)
	if absent >= 0 && errors.Is(err, huedex.ErrNoIndex) {
		return fmt.Errorf("%s is not a folder", folders[absent])
	}
	return err
}

func (a *app) indexCommand() *cobra.Command {
	var flags indexFlags
	var watch bool
	command := &cobra.Command{
		Use:   "index [FOLDER...]",
		Short: "Add folders to the index, or update all known ones",
		Long: `Add folders to the index, or with none, update all known ones.

Only what has changed is read. A moved file keeps its id and tags. A file that
cannot be read is listed, and the run goes on. Ctrl-C keeps what was done.
Nothing is ever written among the pictures.`,
		Example: `  huedex index ~/Pictures
  huedex index ~/Pictures --exclude 'Screenshots' --watch
  huedex index --method hist:bins=32x8x8`,
		ValidArgsFunction: completeFolders,
		RunE: func(command *cobra.Command, folders []string) error {
			delayFirstCollection()
			return a.withIndexFor(command.Context(), &flags, folders, func(ix *huedex.Index) error {
				if watch {
					return a.watch(command.Context(), ix, flags.sync)
				}
				return a.sync(command.Context(), ix, flags.sync)
			})
		},
	}
	flags.add(command)
	command.Flags().BoolVar(&watch, "watch", false, "keep running, and follow changes")
	return command
}

func (a *app) sync(ctx context.Context, ix *huedex.Index, options huedex.SyncOptions) error {
	start := time.Now()
	progress := newMeter()
	options.Progress = progress.show
	report, err := ix.Sync(ctx, options)
	progress.clear()
	return a.finishRun(huedex.FeedReport{SyncReport: report}, start, err)
}

// finishRun reports what was done, even by a run that ended early.
func (a *app) finishRun(report huedex.FeedReport, start time.Time, err error) error {
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; what was done is kept, and the next run goes on from there")
	} else if err != nil && !report.Changed() {
		return err
	}
	return errors.Join(a.printReport(report, fmt.Sprintf(", in %.1f s", time.Since(start).Seconds())), err)
}

func (a *app) watch(ctx context.Context, ix *huedex.Index, options huedex.SyncOptions) error {
	progress := newMeter()
	options.Progress = progress.show
	var offline []string
	first := true
	err := ix.Watch(ctx, options, func(pass huedex.Pass) {
		progress.clear()
		if pass.Err != nil {
			tell("huedex: %s; trying again later", safeLines(pass.Err.Error()))
			return
		}
		news := pass.Changed() || slices.ContainsFunc(pass.Skipped, isNews)
		if pass.Whole {
			news = news || !slices.Equal(pass.Offline, offline)
			offline = pass.Offline
		}
		if first || news {
			_ = errors.Join(a.printReport(huedex.FeedReport{SyncReport: pass.Report}, ""), a.out.Flush())
		}
		if first {
			tell("Watching for changes. Ctrl-C stops.")
		}
		first = false
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// isNews reports whether a skip would not recur in every pass.
func isNews(skipped huedex.Skipped) bool {
	return !skipped.Known && skipped.Kind != "unreadable" && skipped.Kind != "link to a folder"
}

func (a *app) printReport(report huedex.FeedReport, suffix string) error {
	for _, folder := range report.Offline {
		tell("%s is offline: absent, unreadable or empty. Its pictures stay searchable.", safe(folder))
	}
	if report.Placeholders > 0 {
		tell("Offline, because only the cloud has them: %s. They were not downloaded.", number(report.Placeholders))
	}
	shape := api.NewSyncReport(report.SyncReport)
	shape.Pruned = report.Pruned
	if report.Pruned > 0 {
		suffix = fmt.Sprintf(", %s pruned%s", number(report.Pruned), suffix)
	}
	return a.result(shape, func() {
		tellSkipped(report.Skipped)
		a.printf("%s added, %s updated, %s moved, %s unchanged, %s missing, %s skipped%s\n",
			number(report.Added), number(report.Updated), number(report.Moved), number(report.Unchanged),
			number(report.Missing), number(len(report.Skipped)), suffix)
		kinds := map[string]int{}
		for _, skipped := range report.Skipped {
			kinds[skipped.Kind]++
		}
		if len(kinds) > 0 {
			a.printf("Skipped: %s\n", byKind(kinds))
		}
	})
}

// tellSkipped names the files that were newly skipped, but only the first few of each kind.
func tellSkipped(files []huedex.Skipped) {
	seen := map[string]int{}
	unnamed := 0
	for _, skipped := range files {
		if skipped.Known {
			continue
		}
		seen[skipped.Kind]++
		if seen[skipped.Kind] > namedSkips {
			unnamed++
		} else {
			tell("Skipped %s: %s", safe(skipped.Path), safeLines(skipped.Reason))
		}
	}
	if unnamed > 0 {
		tell("Skipped %s more of the same kinds; --json lists them all.", number(unnamed))
	}
}

func byKind(counts map[string]int) string {
	return strings.Join(lists.Map(slices.Sorted(maps.Keys(counts)), func(kind string) string {
		return fmt.Sprintf("%s (%s)", safe(kind), number(counts[kind]))
	}), ", ")
}
