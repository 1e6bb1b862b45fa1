package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

func (a *app) duplicatesCommand() *cobra.Command {
	var filter huedex.Filter
	command := &cobra.Command{
		Use:   "duplicates",
		Short: "List groups of exact and near copies",
		Long: `List groups of exact and near copies, such as resized or recompressed ones.

Each group starts with the picture that has the most pixels. This only reports:
look at a near copy before you delete it.`,
		Args: takes(0, 0, "no arguments; to look in one folder, use --folder"),
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, _ []string) error {
			found, err := ix.Duplicates(ctx, filter)
			if err != nil {
				return err
			}
			a.tellUncovered(found.Uncovered)
			return a.result(api.NewDuplicates(found), func() { a.printDuplicates(found.Groups) })
		}),
	}
	addFilterFlags(command, &filter)
	return command
}

func (a *app) printDuplicates(groups []huedex.Copies) {
	if len(groups) == 0 {
		tell("No picture has a copy.")
		return
	}
	var spare int64
	for i, group := range groups {
		spare += group.Spare()
		if i > 0 {
			a.printf("\n")
		}
		for j, record := range group.Pictures {
			relation := "near"
			if j == 0 {
				relation = "best"
			} else if record.Hash == group.Pictures[0].Hash {
				relation = "exact"
			}
			a.printf("%s\t%-9s\t%7s\t%s%s\n", relation, fmt.Sprintf("%dx%d", record.Width, record.Height),
				humanize.Bytes(uint64(record.Bytes)), safe(nameOf(record)), whereabouts(record))
		}
	}
	_ = a.out.Flush() // the summary comes after the list, and the last flush reports a failure
	tell("%s of copies; all but the best of each take %s.",
		counted(len(groups), "group"), humanize.Bytes(uint64(spare)))
}
