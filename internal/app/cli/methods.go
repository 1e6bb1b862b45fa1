package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex/internal/app/api"
)

func (a *app) methodsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "methods",
		Short: "List the methods and their options",
		Long:  "List the methods and their options. A method is written name[:key=value,...], such as\ncumhist:bins=8x2x2,metric=l1. An option's first value is its default.",
		Args:  takes(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			methods := api.NewMethods()
			return a.result(methods, func() {
				for _, m := range methods.Methods {
					a.printf("%-14s %s\n", m.Name, m.Summary)
					for _, option := range m.Options {
						if option.Open {
							option.Choices = append(slices.Clone(option.Choices), "...")
						}
						a.printf("%-14s   %s=%s: %s\n", "", option.Name, strings.Join(option.Choices, "|"), option.Summary)
					}
				}
			})
		},
	}
}
