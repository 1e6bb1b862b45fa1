package cli

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/export"
	"github.com/huedex/huedex/internal/app/npy"
	"github.com/huedex/huedex/internal/ingest/catalog"
	"github.com/huedex/huedex/internal/ingest/crawl"
)

func (a *app) vectorsCommand() *cobra.Command {
	table := tableFlags{options: catalog.Options{NamesOnly: true}}
	var rows string
	var remove bool
	command := &cobra.Command{
		Use:   "vectors NAME FILE.npy --rows TABLE.csv",
		Short: "Store your own vectors, such as a neural network's",
		Long: `Store your own vectors under a name, for the method vector:name=NAME.

FILE.npy has a row of up to 4,096 floats for each picture. The table names the
pictures in the same order, in a column file, key or id. If a row is wrong,
nothing is changed. A picture keeps its vector until it is edited.`,
		Example: `  huedex vectors clip vectors.npy --rows pictures.csv
  huedex search photo.jpg --method 'look+vector:name=clip'
  huedex search --vector clip=text.npy "mostly blue"
  huedex vectors clip --delete`,
		Args: takes(1, 2, "a name and a .npy file"),
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, args []string) error {
			name := args[0]
			if remove && len(args) == 1 && rows == "" {
				if err := ix.DeleteVectors(ctx, name); err != nil {
					return err
				}
				return a.summary(api.StoredVectors{}, "Deleted the vectors named %s.", safe(name))
			}
			if remove || len(args) == 1 || rows == "" {
				return usagef("give a .npy file and --rows, or else only --delete")
			}
			return withVectors(args[1], rows, &table, func(array *npy.Reader, names *catalog.Table) error {
				picture := func(entry catalog.Entry) huedex.Source { return table.picture(rows, entry) }
				count, err := array.Store(names, picture, func(vectors iter.Seq2[huedex.Vector, error]) (int, error) {
					return ix.SetVectors(ctx, name, vectors)
				})
				if err != nil {
					return err
				}
				return a.summary(api.StoredVectors{Stored: count},
					"Stored %s of %d values. Search them with --method vector:name=%s",
					counted(count, "vector"), array.Dimensions, safe(name))
			})
		}),
	}
	command.Flags().StringVar(&rows, "rows", "", "the CSV `file` that names the picture of each row")
	command.Flags().BoolVar(&remove, "delete", false, "forget all vectors under the name")
	table.addRoot(command)
	return command
}

// withVectors opens an array, which may be standard input, and the table that names its rows.
func withVectors(path, rows string, table *tableFlags, use func(*npy.Reader, *catalog.Table) error) error {
	names, err := table.read(rows)
	if err != nil {
		return err
	}
	return withInput(path, func(file io.Reader) error {
		array, err := npy.NewReader(file, path)
		if err != nil {
			return err
		}
		return use(array, names)
	})
}

func withInput(path string, use func(io.Reader) error) error {
	if path == "-" {
		return use(os.Stdin)
	}
	file, err := os.Open(crawl.ExpandHome(path))
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

// eachVectorFlag visits the values of --vector, which are NAME=FILE.
func eachVectorFlag(values []string, visit func(name, path string) error) error {
	seen := map[string]bool{}
	for _, value := range values {
		name, path, _ := strings.Cut(value, "=")
		if path == "" || seen[name] {
			return usagef("--vector takes NAME=FILE.npy, once for each name")
		}
		seen[name] = true
		if err := visit(name, path); err != nil {
			return err
		}
	}
	return nil
}

// queryVectors reads the vectors of a search, from .npy files or JSON lists.
func queryVectors(flags []string) (map[string][]float32, error) {
	vectors := map[string][]float32{}
	return vectors, eachVectorFlag(flags, func(name, path string) (err error) {
		if strings.HasPrefix(path, "[") {
			vectors[name], err = npy.ReadOne(strings.NewReader(path), "the vector "+name)
			return err
		}
		return withInput(path, func(file io.Reader) error {
			vectors[name], err = npy.ReadOne(file, path)
			return err
		})
	})
}

// evalVectors reads the vectors of an evaluation, by the paths of their pictures.
func evalVectors(flags []string, rows string) (map[string]map[string][]float32, error) {
	if (len(flags) == 0) != (rows == "") {
		return nil, usagef("--vector and --rows go together")
	}
	vectors := map[string]map[string][]float32{}
	table := &tableFlags{options: catalog.Options{NamesOnly: true}}
	return vectors, eachVectorFlag(flags, func(name, path string) error {
		vectors[name] = map[string][]float32{}
		return withVectors(path, rows, table, func(array *npy.Reader, names *catalog.Table) error {
			return array.Each(names, func(entry catalog.Entry, values []float32) bool {
				vectors[name][entry.File] = append([]float32{}, values...)
				return true
			})
		})
	})
}

func (a *app) exportCommand() *cobra.Command {
	var options huedex.ExportOptions
	var format *choice
	command := &cobra.Command{
		Use:   "export",
		Short: "Write out the pictures with their tags, colors, descriptors or neighbors",
		Long: `Write every picture to standard output, in order of id, with its tags and colors.

--method adds that method's descriptors, and leaves out the pictures that lack
one. The format npy has only those, in the same order as the other formats.
--neighbors gives each picture's most similar ones instead.

'huedex tag --from' reads the CSV back, so it is also a backup of the tags.`,
		Example: `  huedex export > pictures.csv
  huedex export --format parquet --where category=shoes > shoes.parquet
  huedex export --format npy --method look > look.npy
  huedex export --neighbors 10 > similar.csv`,
		Args: takes(0, 0, "no arguments; redirect its output to a file"),
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, _ []string) error {
			if a.json {
				format.value = "jsonl"
			}
			if isTerminal(os.Stdout) && (format.value == "parquet" || format.value == "npy") {
				return usagef("%s is not text; send it to a file, as in > pictures.%[1]s", format.value)
			}
			count, err := export.Write(ctx, a.out, ix, format.value, options)
			if err != nil && count > 0 {
				return fmt.Errorf("the export is incomplete: %w", err)
			}
			if err == nil {
				tell("Exported %s.", counted(count, "picture"))
			}
			return err
		}),
	}
	format = addChoiceFlag(command, "format", "the format", export.Formats...)
	addMethodFlag(command, &options.Method, "", "add this `method`'s descriptors, or rank the neighbors by it")
	command.Flags().IntVar(&options.Neighbors, "neighbors", 0,
		"give each picture this `number` of its most similar ones")
	addFilterFlags(command, &options.Filter)
	return command
}
