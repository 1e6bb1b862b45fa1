package cli

import (
	"errors"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/demo"
)

func (a *app) demoCommand() *cobra.Command {
	var flags serveFlags
	command := &cobra.Command{
		Use:   "demo",
		Short: "Draw sample pictures, and serve them",
		Long:  "Draw sample pictures, and serve them. They and their index are temporary, and your own index is not touched.",
		Args:  takes(0, 0, "no arguments; to serve your own pictures, use serve"),
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			if !signal.Ignored(syscall.SIGHUP) { // closing the terminal cleans up too
				var stop func()
				ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
				defer stop()
			}
			return flags.listening(func(listener net.Listener) (err error) {
				scratch, err := os.MkdirTemp("", "huedex-demo")
				if err != nil {
					return err
				}
				defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
				pictures, location := filepath.Join(scratch, "samples"), filepath.Join(scratch, "index")
				if isTerminal(os.Stderr) {
					tell("Drawing sample pictures.")
				}
				if err := demo.Draw(ctx, pictures); err != nil {
					return err
				}
				return a.withIndexAt(ctx, location, func(ix *huedex.Index) error {
					// A watch would wait for files this new to settle, and the page would open half empty.
					if _, err := ix.Sync(ctx, huedex.SyncOptions{Folders: []string{pictures}}); err != nil {
						return err
					}
					return a.serve(ctx, ix, location, listener, flags, huedex.SyncOptions{})
				})
			})
		},
	}
	// On serve's port, the demo's token would replace the one that the browser keeps for that.
	flags.add(command, "127.0.0.1:0")
	return command
}
