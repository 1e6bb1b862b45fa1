package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/pgstore"
)

// indexLocation returns the index that the flag or the environment picks, or else the default.
func (a *app) indexLocation() (string, error) {
	if location := cmp.Or(a.location, os.Getenv("HUEDEX_INDEX")); location != "" {
		return crawl.ExpandHome(location), nil
	}
	data, err := dataDir()
	if err != nil {
		return "", fmt.Errorf("%w; say where the index is with --index", err)
	}
	return filepath.Join(data, "huedex"), nil
}

func dataDir() (string, error) {
	switch dir := os.Getenv("XDG_DATA_HOME"); {
	case filepath.IsAbs(dir):
		return dir, nil
	case runtime.GOOS == "windows":
		return os.UserCacheDir() // AppData\Local, which does not roam
	case runtime.GOOS == "darwin":
		return os.UserConfigDir() // Application Support
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// indexUser is work on an open index.
type indexUser = func(*huedex.Index) error

// onIndex makes a command's action out of one that needs an existing index.
func (a *app) onIndex(run func(context.Context, *huedex.Index, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		return a.withIndex(ctx, func(ix *huedex.Index) error { return run(ctx, ix, args) })
	}
}

// withIndex runs use on an index that exists.
func (a *app) withIndex(ctx context.Context, use indexUser, options ...huedex.Option) error {
	return a.withNewIndex(ctx, use, append(options, huedex.MustExist())...)
}

// withNewIndex runs use on the index, which is created if there is none.
func (a *app) withNewIndex(ctx context.Context, use indexUser, options ...huedex.Option) error {
	location, err := a.indexLocation()
	if err != nil {
		return err
	}
	return a.withIndexAt(ctx, location, use, options...)
}

func (a *app) withIndexAt(ctx context.Context, location string, use indexUser, options ...huedex.Option) error {
	ix, err := huedex.Open(ctx, location, append(options,
		huedex.WithDecoder(a.decoder),
		huedex.WithStore(pgstore.Config{Building: tellOfBuild, Retrying: tellOfRetry}.Open),
		huedex.WithHost(os.Getenv("HUEDEX_HOST")),
		huedex.WhenWaiting(tellOfWait),
	)...)
	if err != nil {
		return err
	}
	return errors.Join(use(ix), ix.Close())
}

func tellOfWait(holder string) { tell("Waiting for %s, which is writing to the index.", safe(holder)) }

func tellOfRetry(error) { tell("The database does not answer yet; trying for up to 15 seconds.") }

func tellOfBuild(spec string) {
	tell("PostgreSQL is building the vector index for %s, which can take minutes. Searches work meanwhile.", safe(spec))
}

// withRemedy adds the command that mends an error.
func (a *app) withRemedy(err error) error {
	// Missing vectors come with advice of their own.
	lacking, ok := errors.AsType[*huedex.NotIndexedError](err)
	if ok && !strings.HasPrefix(lacking.Spec, "vector:") {
		return fmt.Errorf("the index lacks the method %s; add it with: %s --method %[1]s",
			lacking.Spec, a.command("index"))
	}
	if errors.Is(err, huedex.ErrNoIndex) {
		return fmt.Errorf("%w; make one with: %s FOLDER", err, a.command("index"))
	}
	if errors.Is(err, huedex.ErrDamaged) {
		return fmt.Errorf("%w; mend it with: %s --repair", err, a.command("check"))
	}
	return err
}

// command spells out a command for this same index.
func (a *app) command(name string) string {
	switch {
	case a.location == "":
		return "huedex " + name
	case strings.Contains(a.location, "://"):
		return "huedex --index URL " + name // it may hold a password
	case strings.ContainsAny(a.location, " \t'\"$&;()<>|*?`"):
		return fmt.Sprintf("huedex --index '%s' %s", strings.ReplaceAll(a.location, "'", `'\''`), name)
	}
	return fmt.Sprintf("huedex --index %s %s", a.location, name)
}
