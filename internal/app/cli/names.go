package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/swatch"
)

func (a *app) namesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "names",
		Short: "List, import or remove your own color names",
		Long: `List your own color names, such as "brand red" or "RAL 5010". They live in the
index, and work in every query as the built-in names do.`,
		Example: `  huedex names import brand.ase
  huedex search "brand red within 5"
  huedex names remove "brand red"`,
		Args: takes(0, 0, "import, remove, or nothing"),
		RunE: a.onIndex(a.listNames),
	}
	command.AddCommand(a.importNamesCommand(), a.removeNamesCommand())
	return command
}

func (a *app) listNames(ctx context.Context, ix *huedex.Index, _ []string) error {
	names, err := ix.ColorNames(ctx)
	if err != nil {
		return err
	}
	listed := api.NewColorNames(names)
	return a.result(listed, func() {
		if len(names) == 0 {
			tell("The index has no color names of its own; to add some: %s FILE", a.command("names import"))
		}
		for i, name := range listed.Names {
			paint := chip(huedex.Swatch{Color: colorspace.RGB(names[i].Color)}, 6)
			a.printf("%s%s  %s\n", paint, name.Hex, safe(name.Text))
		}
	})
}

func (a *app) importNamesCommand() *cobra.Command {
	var replace bool
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Add the color names of an ASE, GPL, CSS or CSV file",
		Long: `Add the color names of a file, or with -, of standard input. It may be an Adobe
Swatch Exchange file, a GIMP palette, CSS with custom properties, or a CSV file
with the columns name and hex. A name that the index has gets the new color.`,
		Args: takes(1, 1, "one file"),
		RunE: func(command *cobra.Command, args []string) error {
			list, err := readSwatches(args[0])
			if err != nil {
				return err
			}
			return a.withIndex(command.Context(), func(ix *huedex.Index) error {
				err := ix.ChangeColorNames(command.Context(), huedex.NameChange{Clear: replace, Set: list.Names})
				if err != nil {
					return err
				}
				imported := api.NewImportedNames(list)
				return a.result(imported, func() { a.printImportedNames(imported) })
			})
		},
	}
	command.Flags().BoolVar(&replace, "clear", false, "drop the index's other color names")
	return command
}

func readSwatches(path string) (swatch.List, error) {
	if path == "-" {
		return swatch.Read(os.Stdin, "standard input")
	}
	file, err := os.Open(crawl.ExpandHome(path))
	if err != nil {
		return swatch.List{}, err
	}
	defer file.Close()
	return swatch.Read(file, path)
}

func (a *app) printImportedNames(imported api.ImportedNames) {
	a.printf("Imported %s, such as %q.\n", counted(len(imported.Names), "color name"), imported.Names[0].Text)
	var remarks []string
	for _, name := range imported.Names {
		if name.Text != name.Name {
			remarks = append(remarks, "\""+name.Name+"\" keeps its usual meaning; for yours, type "+name.Text)
		}
	}
	for _, reason := range imported.Skipped {
		remarks = append(remarks, "Left out: "+reason)
	}
	const most = 10
	for _, remark := range remarks[:min(len(remarks), most)] {
		tell("%s.", safe(remark))
	}
	if len(remarks) > most {
		tell("There are %s more such remarks; --json has them all.", number(len(remarks)-most))
	}
	if imported.Inks > 0 {
		tell("%s in CMYK can only be near, with no printer's profile; export RGB or Lab for exact ones.",
			counted(imported.Inks, "color"))
	}
}

func (a *app) removeNamesCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "remove NAME...",
		Short: "Remove some of your color names",
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, names []string) error {
			if all == (len(names) > 0) {
				return usagef("names remove takes either names or --all")
			}
			if err := ix.ChangeColorNames(ctx, huedex.NameChange{Clear: all, Remove: names}); err != nil {
				return err
			}
			left, err := ix.ColorNames(ctx)
			if err != nil {
				return err
			}
			return a.summary(api.NewColorNames(left), "Removed; the index has %s.", counted(len(left), "color name"))
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "remove all of them")
	return command
}
