package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
)

func (a *app) tagCommand() *cobra.Command {
	var from string
	var replace bool
	var flags tableFlags
	command := &cobra.Command{
		Use:   "tag PICTURE... [NAME=VALUE...]",
		Short: "Set or show the tags of indexed pictures",
		Long: `Set or show the tags of indexed pictures. Tags live in the index; no file is changed.

Repeat a name to give it several values, and leave the value out to remove the
tag. A plain decimal, such as 49.90, is a number. A picture is a file, id:ID or key:KEY.

With --from, the tags come from a CSV file that has a column file, key or id, and
one column for each tag. An empty cell leaves its tag alone.`,
		Example: `  huedex tag photo.jpg season=fall subject=tree subject=lake
  huedex tag --from tags.csv
  huedex search orange --where 'season=fall'`,
		RunE: func(command *cobra.Command, args []string) error {
			if (from == "") == (len(args) == 0) {
				return usagef("tag takes either pictures with their tags, or --from")
			}
			return a.withIndex(command.Context(), func(ix *huedex.Index) error {
				if from != "" {
					return a.tagFromTable(command.Context(), ix, from, &flags, replace)
				}
				return a.tagFromArguments(command.Context(), ix, args, replace)
			})
		},
	}
	command.Flags().StringVar(&from, "from", "", "read the tags from this CSV `file`")
	command.Flags().BoolVar(&replace, "clear", false, "drop each picture's other tags")
	flags.add(command)
	return command
}

func (a *app) tagFromArguments(ctx context.Context, ix *huedex.Index, args []string, replace bool) error {
	var pictures []string
	tags := huedex.Tags{}
	for _, argument := range args {
		name, value, isTag := api.SplitTag(argument)
		switch {
		case !isTag || namesPicture(argument):
			pictures = append(pictures, argument)
		case value == "":
			tags[name] = nil
		default:
			tags.Add(name, huedex.ParseValue(value))
		}
	}
	if len(pictures) == 0 {
		return usagef("name a picture to tag")
	}
	sources, err := a.sources(ctx, pictures)
	if err != nil {
		return err
	}
	if len(tags) > 0 || replace {
		changes := lists.Map(sources, func(source huedex.Source) huedex.TagChange {
			return huedex.TagChange{Picture: source, Clear: replace, Set: tags}
		})
		if err := ix.Tag(ctx, changes...); err != nil {
			return err
		}
	}
	records := make([]huedex.Record, len(sources))
	for i, source := range sources {
		if records[i], err = ix.Get(ctx, source); err != nil {
			return err
		}
	}
	return a.result(api.Pictures{Pictures: lists.Map(records, api.NewPicture)}, func() {
		for _, record := range records {
			a.printf("%s", safe(nameOf(record)))
			for _, name := range slices.Sorted(maps.Keys(record.Tags)) {
				for _, value := range record.Tags[name] {
					a.printf("\t%s=%s", safe(name), safe(value.Text))
				}
			}
			a.printf("\n")
		}
	})
}

func (a *app) tagFromTable(ctx context.Context, ix *huedex.Index, path string, flags *tableFlags, replace bool) error {
	table, err := flags.read(path)
	if err != nil {
		return err
	}
	for entry := range table.Entries() {
		if entry.Tags == nil {
			return fmt.Errorf("%s has no columns of tags", path)
		}
		break
	}
	// Every change is in memory until the commit, and by default garbage would double that.
	// The setting stays for the merging of segments that follows.
	debug.SetGCPercent(25)
	var lines []int
	tagged, err := ix.TagAll(ctx, func(yield func(huedex.TagChange) bool) {
		lines = nil
		for entry := range table.Entries() {
			source := flags.picture(path, entry)
			lines = append(lines, entry.Line)
			if !yield(huedex.TagChange{Picture: source, Clear: replace, Set: entry.Tags}) {
				return
			}
		}
	})
	if wrong, ok := errors.AsType[*huedex.ChangeError](err); ok {
		return fmt.Errorf("%s, line %d: %s; nothing was changed", path, lines[wrong.Index], wrong.Error())
	}
	if err != nil {
		return err
	}
	return a.summary(map[string]int{"tagged": tagged}, "Tagged %s.", counted(tagged, "picture"))
}
