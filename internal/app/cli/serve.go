package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/demo"
	"github.com/huedex/huedex/internal/app/server"
	"github.com/huedex/huedex/internal/app/web"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif"
)

// serveFlags are those of every command that serves.
type serveFlags struct {
	config              server.Config
	address, cacheSize  string
	noOpen, logRequests bool
	// listener is set by listening.
	listener net.Listener
	// temporary is set when the token dies with the server, so that a log may have it.
	temporary bool
}

func (f *serveFlags) add(command *cobra.Command, address string) {
	flags := command.Flags()
	flags.StringVar(&f.address, "addr", address, "the `host:port` to listen on; port 0 picks a free one")
	flags.BoolVar(&f.noOpen, "no-open", false, "do not open the page in a browser")
	flags.BoolVar(&f.config.Public, "public", false, "let anyone search and see thumbnails, but no paths")
	flags.StringArrayVar(&f.config.Hosts, "allow-host", nil, "also answer to this host `name` (repeatable)")
	flags.StringArrayVar(&f.config.Origins, "allow-origin", nil,
		"let scripts from this `origin` call the API, such as https://shop.example.com (repeatable)")
	flags.StringVar(&f.cacheSize, "cache-size", humanize.Bytes(server.DefaultThumbnailBytes),
		"the most `space` that cached thumbnails take")
	flags.BoolVar(&f.logRequests, "log-requests", false, "log every request")
	flags.SortFlags = false
}

func (a *app) serveCommand() *cobra.Command {
	var flags serveFlags
	var indexing indexFlags
	var mirror mirrorFlags
	command := &cobra.Command{
		Use:   "serve [FOLDER...]",
		Short: "Index folders, keep watching them, and serve the page and the API",
		Long: `Index folders, keep watching them, and serve the page and the API.

When folders are named, only their pictures are shown. With none, the whole index
is, and it takes uploads; an empty one is made if need be.

Every request needs a token, which is made once and put into the link that opens.
  HUEDEX_TOKEN        sets your own
  HUEDEX_READ_TOKEN   sets a second one that cannot change anything`,
		Example: `  huedex serve ~/Pictures
  HUEDEX_TOKEN=... huedex serve --addr :8080 --no-open --public --allow-host colors.example.com`,
		ValidArgsFunction: completeFolders,
		RunE: func(command *cobra.Command, folders []string) error {
			ctx := command.Context()
			location, err := a.indexLocation()
			if err != nil {
				return err
			}
			options, err := mirror.options(flags.logger())
			if err != nil {
				return err
			}
			return flags.listening(func() error {
				serve := func(ix *huedex.Index) error {
					flags.config.Folders = indexing.sync.Folders
					return a.serve(ctx, ix, location, flags, indexing.sync)
				}
				if len(folders) == 0 {
					return a.withNewIndex(ctx, serve, append(options, huedex.WithMethods(indexing.methods...))...)
				}
				return a.withIndexFor(ctx, &indexing, folders, serve, options...)
			})
		},
	}
	flags.add(command, "127.0.0.1:7483")
	command.Flags().BoolVar(&flags.config.Uploads, "uploads", false, "show and take uploads beside the named folders")
	mirror.add(command)
	indexing.add(command)
	return command
}

// listening checks the flags and takes the port, before anything is written.
func (f *serveFlags) listening(use func() error) error {
	host, _, err := net.SplitHostPort(f.address)
	if err != nil {
		return usagef("--addr takes a host and a port, such as 127.0.0.1:8080, or :8080 for every interface")
	}
	if host != "" {
		f.config.Hosts = append(f.config.Hosts, net.JoinHostPort(host, "0"))
	}
	size, err := humanize.ParseBytes(f.cacheSize)
	f.config.ThumbnailBytes = int64(size)
	if err != nil || f.config.ThumbnailBytes <= 0 {
		return usagef("--cache-size takes a size, such as 500MB")
	}
	f.listener, err = net.Listen("tcp", f.address)
	const inUseOnWindows = syscall.Errno(10048)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, inUseOnWindows) {
		return fmt.Errorf("%s is in use, perhaps by another huedex serve; stop that, or choose a port with --addr",
			f.address)
	}
	if err != nil {
		return err
	}
	defer f.listener.Close()
	return use()
}

// privateDir returns the folder for an index's token and thumbnails: its own if possible.
func privateDir(location string) (dir string, readOnly bool, err error) {
	if !strings.Contains(location, "://") {
		if location, err = filepath.Abs(location); err != nil {
			return "", false, err
		}
		trial, err := os.CreateTemp(location, "trial")
		if err == nil {
			return location, false, errors.Join(trial.Close(), os.Remove(trial.Name()))
		}
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) { // there may be room later
			return location, false, nil
		}
		readOnly = true
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", false, fmt.Errorf("finding a folder for thumbnails: %w", err)
	}
	dir = filepath.Join(cache, "huedex", fmt.Sprintf("%016x", xxh3.HashString(location)))
	return dir, readOnly, os.MkdirAll(dir, 0o700)
}

// logger writes JSON for a log collector, and on a terminal only what is wrong.
func (f *serveFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: slog.LevelInfo}
	if f.logRequests {
		options.Level = slog.LevelDebug
	} else if isTerminal(os.Stderr) {
		options.Level = slog.LevelWarn
	}
	if isTerminal(os.Stderr) {
		return slog.New(slog.NewTextHandler(os.Stderr, options))
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, options))
}

func (a *app) serve(
	ctx context.Context, ix *huedex.Index, location string, flags serveFlags, sync huedex.SyncOptions,
) error {
	dir, readOnly, err := privateDir(location)
	if err != nil {
		return err
	}
	config := flags.config
	config.Index = ix
	config.Page = web.Files
	config.Version = buildVersion()
	config.Log = flags.logger()
	publicCodec := heif.New()
	defer publicCodec.Close()
	config.PublicCodecs = []picture.Codec{publicCodec}
	config.ThumbnailDir = filepath.Join(dir, "thumbnails")
	config.Token = strings.TrimSpace(os.Getenv("HUEDEX_TOKEN"))
	config.ReadToken = strings.TrimSpace(os.Getenv("HUEDEX_READ_TOKEN"))
	serving := api.Serving{URL: pageURL(flags.listener)}
	if config.Token == "" {
		serving.TokenFile = filepath.Join(dir, "token")
		if config.Token, err = server.StoredToken(serving.TokenFile); err != nil {
			return err
		}
	}
	s, err := server.New(config)
	if err != nil {
		return usageError{err}
	}
	defer s.Close()

	group, ctx := errgroup.WithContext(ctx)
	if readOnly {
		config.Log.Warn("the index is read-only, so it is served as it is")
	} else {
		startWatch(ctx, group, s, sync)
	}
	group.Go(func() error {
		if ctx.Err() != nil {
			return nil
		}
		link := serving.URL + "#token=" + url.PathEscape(config.Token)
		if err := a.announce(serving, link, flags.temporary && !config.Public, config.Log); err != nil {
			return err
		}
		if !flags.noOpen {
			page := filepath.Join(dir, "open.html")
			defer os.Remove(page)
			if err := openBrowser(link, page); err != nil {
				config.Log.Warn("no browser could be opened", "error", err)
			}
		}
		defer config.Log.Info("stopped")
		return s.Serve(ctx, flags.listener)
	})
	return group.Wait()
}

// startWatch returns once indexing has begun or failed, so that a mistyped folder opens no page.
func startWatch(ctx context.Context, group *errgroup.Group, s *server.Server, options huedex.SyncOptions) {
	begun, begin := context.WithTimeout(ctx, time.Second)
	defer begin()
	options.Progress = func(huedex.Progress) { begin() }
	group.Go(func() error { return s.Watch(ctx, options, func(huedex.Pass) { begin() }) })
	<-begun.Done()
}

func pageURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String() + "/"
}

// announce shows a made-up token on a terminal. Anything else may be a log, and gets it only with reveal.
func (a *app) announce(serving api.Serving, link string, reveal bool, log *slog.Logger) error {
	if serving.TokenFile != "" {
		log = log.With("token_file", serving.TokenFile)
	}
	log.Info("serving", "url", serving.URL)
	shown := serving.URL
	if (reveal || isTerminal(os.Stdout)) && serving.TokenFile != "" {
		shown = link
	}
	if isTerminal(os.Stderr) {
		tell("Open this address if the page does not appear. Ctrl-C stops.")
		if shown != link && serving.TokenFile != "" {
			tell("The token is in %s.", safe(serving.TokenFile))
		}
	}
	return errors.Join(a.result(serving, func() { a.printf("%s\n", shown) }), a.out.Flush())
}

func (a *app) serveDemo(ctx context.Context, flags serveFlags) (err error) {
	scratch, err := os.MkdirTemp("", "huedex-demo")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if isTerminal(os.Stderr) {
		tell("Drawing sample pictures.")
	}
	pictures := filepath.Join(scratch, "samples")
	if err := demo.Draw(ctx, pictures); err != nil {
		return err
	}
	location := filepath.Join(scratch, "index")
	return a.withIndexAt(ctx, location, func(ix *huedex.Index) error {
		// A watch would wait for files this new to settle, and the page would open half empty.
		if _, err := ix.Sync(ctx, huedex.SyncOptions{Folders: []string{pictures}}); err != nil {
			return err
		}
		return a.serve(ctx, ix, location, flags, huedex.SyncOptions{})
	})
}

func (a *app) demoCommand() *cobra.Command {
	flags := serveFlags{temporary: true}
	command := &cobra.Command{
		Use:   "demo",
		Short: "Draw sample pictures, and serve them",
		Long:  "Draw sample pictures, and serve them. They and their index are temporary; your own is not touched.",
		Args:  takes(0, 0, "no arguments; to serve your own pictures, use serve"),
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			if !signal.Ignored(syscall.SIGHUP) { // closing the terminal cleans up too
				var stop func()
				ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
				defer stop()
			}
			return flags.listening(func() error { return a.serveDemo(ctx, flags) })
		},
	}
	// On serve's port, the demo's token would replace the one that the browser keeps for that.
	flags.add(command, "127.0.0.1:0")
	return command
}
