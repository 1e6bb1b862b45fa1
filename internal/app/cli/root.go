// Package cli is the huedex command: a thin layer over package huedex.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif"
)

// version is set by the release build.
var version string

// app is what all commands share.
type app struct {
	// out takes results, and is flushed when the command ends. Messages go to standard error.
	out      *bufio.Writer
	location string
	json     bool
	decoder  *picture.Decoder
	// started is set once the arguments have passed, so that an earlier error is one of usage.
	started   bool
	stdinRead bool
}

// Main runs the command, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	codec := heif.New()
	defer codec.Close()
	a := &app{out: bufio.NewWriter(os.Stdout), decoder: &picture.Decoder{Codecs: []picture.Codec{codec}}}
	command, err := a.root().ExecuteContextC(ctx)
	err = errors.Join(err, a.out.Flush())
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, "huedex:", safeLines(withoutPasswords(a.withRemedy(err).Error(), os.Args)))
	if _, misused := errors.AsType[usageError](err); misused || !a.started {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", command.CommandPath())
		return 2
	}
	if errors.Is(err, huedex.ErrInvalid) {
		return 2
	}
	return 1
}

// usageError is a wrong use of a command, which ends with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Commands returns the tree of commands, to write manual pages and completions from.
func Commands() *cobra.Command { return new(app).root() }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "huedex",
		Short: "Search pictures by color",
		Long:  "huedex searches pictures by color: by example, by palette, by a layout in words, or by a sketch.",
		Example: `  huedex index ~/Pictures
  huedex search photo.jpg
  huedex search "teal 60%, coral 20%"
  huedex search "blue on top, green at the bottom"
  huedex serve ~/Pictures`,
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			// An unset variable must not mean the default index.
			if command.Flags().Changed("index") && a.location == "" {
				err = errors.New("--index cannot be empty")
			}
			a.started = err == nil
			return err
		},
	}
	root.PersistentFlags().StringVar(&a.location, "index", "",
		"the index: a `folder` or a postgres:// URL (default $HUEDEX_INDEX, or one in your data folder)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	refuseRepeats(root.PersistentFlags())
	addGroup(root, "Find pictures:",
		a.indexCommand(), a.searchCommand(), a.paletteCommand(), a.duplicatesCommand(),
		a.serveCommand(), a.demoCommand())
	addGroup(root, "Keep a catalog:",
		a.tagCommand(), a.namesCommand(), a.importCommand(), a.vectorsCommand(), a.exportCommand())
	addGroup(root, "Study methods:", a.methodsCommand(), a.describeCommand(), a.compareCommand(), a.evalCommand())
	addGroup(root, "Look after the index:",
		a.statusCommand(), a.checkCommand(), a.pruneCommand(), a.removeCommand(), a.relocateCommand(),
		a.copyCommand(), a.shardCommand())
	cobra.EnableCommandSorting = false
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		refuseRepeats(command.Flags())
		root.AddCommand(command)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// takes checks the number of arguments, and says what they should be. A most of -1 means any number.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}
