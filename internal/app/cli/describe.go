package cli

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/method"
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
				return usagef("%s has nothing to draw; --png works with %s", m.Spec, strings.Join(drawingMethods(), ", "))
			}
			p, err := a.load(command.Context(), args[0], side)
			if err != nil {
				return err
			}
			if drawing != "" {
				if err := writeDrawing(expandHome(drawing), drawer, p); err != nil {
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
				a.printf("%s of a %d×%d working picture, in %d bytes:\n%s\n", description.Method, p.Width, p.Height, len(description.Descriptor), outline(values))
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
