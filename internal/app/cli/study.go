package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

func (a *app) describeCommand() *cobra.Command {
	var spec, drawing string
	var side int
	command := &cobra.Command{
		Use:   "describe PICTURE",
		Short: "Show a picture's descriptor under a method",
		Long:  "Show a picture's descriptor under a method. It needs no index.\n\n" + pictureArgumentHelp,
		Example: `  huedex describe photo.jpg --method moments
  huedex describe photo.jpg --method dsch --png seen.png`,
		Args: takes(1, 1, "one picture"),
		RunE: func(command *cobra.Command, args []string) error {
			m, err := huedex.Method(spec)
			if err != nil {
				return err
			}
			drawer, draws := m.Method.(method.Drawer)
			if drawing != "" && !draws {
				return usagef("%s has nothing to draw; --png works with %s", m.Spec, drawingMethods())
			}
			p, err := a.load(command.Context(), args[0], side)
			if err != nil {
				return err
			}
			if drawing != "" {
				if err := writeDrawing(crawl.ExpandHome(drawing), drawer, p); err != nil {
					return err
				}
			}
			description, err := huedex.Describe(p, spec)
			if err != nil {
				return err
			}
			values, err := json.MarshalIndent(description.Values, "", "  ")
			if err != nil {
				return err
			}
			return a.result(api.NewDescription(description), func() {
				a.printf("%s of a %d×%d working picture, in %d bytes:\n%s\n",
					description.Method, p.Width, p.Height, len(description.Descriptor), outline(values))
			})
		},
	}
	addMethodFlag(command, &spec, huedex.DefaultMethod, "the `method`")
	addSizeFlag(command, &side)
	command.Flags().StringVar(&drawing, "png", "", "draw what the method sees into this `file`")
	return command
}

// outline puts each innermost list or object of indented JSON on one line.
func outline(indented []byte) []byte {
	return regexp.MustCompile(`[\[{][^\[\]{}]*[\]}]`).ReplaceAllFunc(indented, func(innermost []byte) []byte {
		return bytes.Join(bytes.Fields(innermost), []byte(" "))
	})
}

func drawingMethods() string {
	var names []string
	for _, name := range huedex.MethodNames() {
		m, _ := huedex.Method(name)
		if _, draws := m.Method.(method.Drawer); draws {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// drawingMark is a PNG text chunk, with its length and checksum, that marks our own drawings.
const drawingMark = "\x00\x00\x00\x0ftEXtSoftware\x00huedex\x01\xfb\xbf\x32"

// writeDrawing replaces an earlier drawing, but never another file, which may be someone's picture.
func writeDrawing(path string, drawer method.Drawer, p *picture.Picture) error {
	const headerBytes = 33 // the signature and IHDR
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, _ := os.ReadFile(path) // a file that cannot be read is not ours either
		if !bytes.HasPrefix(old[min(headerBytes, len(old)):], []byte(drawingMark)) {
			return fmt.Errorf("%s exists, and is not a drawing by huedex; choose another name", path)
		}
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, drawer.Draw(p)); err != nil {
		return err
	}
	return os.WriteFile(path, slices.Insert(encoded.Bytes(), headerBytes, []byte(drawingMark)...), 0o666)
}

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
			example, err := a.load(command.Context(), args[0], side)
			if err != nil {
				return err
			}
			hit, err := a.load(command.Context(), args[1], side)
			if err != nil {
				return err
			}
			comparisons, err := huedex.Compare(example, hit, specs...)
			if err != nil {
				return err
			}
			rows := [][]string{{"METHOD", "SCORE"}}
			for _, c := range comparisons {
				row := []string{c.Method, fmt.Sprintf("%.4f", c.Score)}
				if c.RawKind != "" {
					row = append(row, fmt.Sprintf("%s %.4f", c.RawKind, c.Raw))
				}
				rows = append(rows, row)
			}
			return a.result(api.NewComparisons(comparisons), func() { a.table(rows...) })
		},
	}
	addMethodsFlag(command, &specs, "compare under this `method` only")
	addSizeFlag(command, &side)
	return command
}

func (a *app) methodsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "methods",
		Short: "List the methods and their options",
		Long: `List the methods and their options. A method is written name[:key=value,...], such as
cumhist:bins=8x2x2,metric=l1. An option's first value is its default.`,
		Args: takes(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			methods := api.NewMethods()
			return a.result(methods, func() {
				for _, m := range methods.Methods {
					a.printf("%-14s %s\n", m.Name, m.Summary)
					for _, option := range m.Options {
						choices := strings.Join(option.Choices, "|")
						if option.Open {
							choices += "|..."
						}
						a.printf("%-14s   %s=%s: %s\n", "", option.Name, choices, option.Summary)
					}
				}
			})
		},
	}
}
