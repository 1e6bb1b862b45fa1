package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search/where"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// single wraps the value of a flag that takes one, and refuses a second that would replace it.
type single struct {
	pflag.Value
	given *string
}

func (s *single) Set(value string) error {
	if s.given != nil && *s.given != value {
		return fmt.Errorf("it can be given only once, and is already %q", *s.given)
	}
	s.given = &value
	return s.Value.Set(value)
}

// refuseRepeats applies [single] to each flag that is not a list.
func refuseRepeats(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		switch flag.Value.(type) {
		case pflag.SliceValue, folderList:
		default:
			flag.Value = &single{Value: flag.Value}
		}
	})
}

func addMethodFlag(command *cobra.Command, spec *string, initial, usage string) {
	command.Flags().StringVarP(spec, "method", "m", initial, usage+"; see 'huedex methods'")
	complete(command, "method", completeSpecs)
}

func addMethodsFlag(command *cobra.Command, specs *[]string, usage string) {
	command.Flags().StringArrayVarP(specs, "method", "m", nil, usage+" (repeatable); see 'huedex methods'")
	complete(command, "method", completeSpecs)
}

func addSizeFlag(command *cobra.Command, side *int) {
	command.Flags().IntVar(side, "size", picture.WorkingSide, "the working picture's long side in `pixels`; 0 is full")
}

// choice is a flag with a fixed set of values.
type choice struct {
	value   string
	choices []string
}

// addChoiceFlag adds a flag whose first choice is its default.
func addChoiceFlag(command *cobra.Command, name, usage string, choices ...string) *choice {
	flag := &choice{value: choices[0], choices: choices}
	command.Flags().Var(flag, name, usage)
	complete(command, name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	return flag
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.choices, "|") }

func (c *choice) Set(value string) error {
	c.value = strings.ToLower(value)
	if !slices.Contains(c.choices, c.value) {
		return fmt.Errorf("use %s", strings.Join(c.choices, ", "))
	}
	return nil
}

// addBackgroundFlag returns a function that gives the flag's value.
func addBackgroundFlag(command *cobra.Command) func() huedex.Background {
	flag := addChoiceFlag(command, "background",
		"how much of a plain backdrop counts as a picture's color; interior is what the subject encloses",
		"ignore", "keep", "interior")
	return func() huedex.Background { return api.Backgrounds[flag.value] }
}

// minSize is a flag that takes WIDTHxHEIGHT, or one number for both.
type minSize struct{ filter *huedex.Filter }

func (minSize) String() string { return "" }
func (minSize) Type() string   { return "WxH" }

func (m minSize) Set(value string) error {
	sides := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune("x× ", r) })
	if len(sides) == 1 || len(sides) == 2 {
		width, widthErr := strconv.ParseUint(sides[0], 10, 31)
		height, heightErr := strconv.ParseUint(sides[len(sides)-1], 10, 31)
		if widthErr == nil && heightErr == nil {
			m.filter.MinWidth, m.filter.MinHeight = int(width), int(height)
			return nil
		}
	}
	return fmt.Errorf("give pixels, such as 1920x1080, or 1000 for both sides")
}

// folderList is a repeatable flag of folders.
type folderList struct{ paths *[]string }

func (folderList) String() string { return "" }
func (folderList) Type() string   { return "folder" }

func (f folderList) Set(value string) error {
	if value == "" { // as from an unset variable, which must not mean every folder
		return errors.New("a folder's name cannot be empty")
	}
	*f.paths = append(*f.paths, crawl.ExpandHome(value))
	return nil
}

func addFilterFlags(command *cobra.Command, filter *huedex.Filter) {
	flags := command.Flags()
	flags.StringArrayVar(&filter.And, "where", nil,
		"only pictures that pass this `condition`, such as 'category=shoes and price < 50' (repeatable)")
	flags.Var(folderList{&filter.Folders}, "folder", "only files under this `folder` (repeatable)")
	flags.StringSliceVar(&filter.Types, "type", nil, "only these `formats`, such as jpeg,png")
	flags.Var(minSize{filter}, "min-size", "only pictures of at least this many pixels, such as 1920x1080")
	flags.StringVar(&filter.Orientation, "orientation", "", "only this `shape`: landscape, portrait or square")
	flags.StringVar(&filter.Taken, "taken", "", "only photos of these `dates`: 2024, 2024-06..2024-08 or 2020..")
	complete(command, "folder", completeFolders)
	complete(command, "type", cobra.FixedCompletions(store.Formats, cobra.ShellCompDirectiveNoFileComp))
	complete(command, "orientation", cobra.FixedCompletions(where.Orientations, cobra.ShellCompDirectiveNoFileComp))
}

func complete(command *cobra.Command, flag string, completion cobra.CompletionFunc) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, completion))
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// completeSpecs offers the methods' names, and after a colon their options.
func completeSpecs(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var specs []string
	name, _, hasOptions := strings.Cut(typed, ":")
	for _, m := range api.NewMethods().Methods {
		if !hasOptions {
			specs = append(specs, cobra.CompletionWithDesc(m.Name, m.Summary))
		} else if m.Name == name {
			for _, option := range m.Options {
				for _, value := range option.Choices {
					specs = append(specs, typed[:strings.LastIndexAny(typed, ":,")+1]+option.Name+"="+value)
				}
			}
		}
	}
	return specs, cobra.ShellCompDirectiveNoFileComp
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
