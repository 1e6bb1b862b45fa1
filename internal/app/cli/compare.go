package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

func (a *app) compareCommand() *cobra.Command {
	var specs []string
	var side int
	command := &cobra.Command{
		Use:     "compare A B",
		Short:   "Score two pictures under each method",
		Long:    "Score B as a hit for the example A, under each method. It needs no index.\n\n" + pictureArgumentHelp,
		Example: "  huedex compare a.jpg b.jpg --method hist:metric=l2 --method cumhist",
		Args:    takes(2, 2, "two pictures"),
		RunE: func(command *cobra.Command, args []string) error {
			var pair [2]*picture.Picture
			for i, argument := range args {
				var err error
				if pair[i], err = a.load(command.Context(), argument, side); err != nil {
					return err
				}
			}
			comparisons, err := huedex.Compare(pair[0], pair[1], specs...)
			if err != nil {
				return err
			}
			return a.result(api.NewComparisons(comparisons), func() {
				a.table(append([][]string{{"METHOD", "SCORE"}}, api.Map(comparisons, func(c huedex.Comparison) []string {
					return []string{c.Method, fmt.Sprintf("%.4f", c.Score), rawMeasure(c.RawKind, c.Raw)}
				})...)...)
			})
		},
	}
	addMethodsFlag(command, &specs, "compare under this `method` only")
	addSizeFlag(command, &side)
	return command
}

func rawMeasure(kind method.RawKind, raw float64) string {
	if kind == "" {
		return ""
	}
	return fmt.Sprintf("%s %.4f", kind, raw)
}
