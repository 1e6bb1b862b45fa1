package cli

import (
	"log/slog"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest/crawl"
)

// mirrorFlags set up a server's local copy of an index in PostgreSQL.
type mirrorFlags struct{ dir, size string }

func (f *mirrorFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.size, "mirror-size", humanize.Bytes(huedex.DefaultMirrorBytes),
		"the most `space` that the local copy of a PostgreSQL index takes; 0 keeps none")
	flags.StringVar(&f.dir, "mirror-dir", "", "the `folder` for that copy (default: in your cache folder)")
}

func (f *mirrorFlags) options(log *slog.Logger) ([]huedex.Option, error) {
	size, err := humanize.ParseBytes(f.size)
	if err != nil || size > math.MaxInt64 {
		return nil, usagef("--mirror-size takes a size, such as 20GB, or 0 for no mirror")
	}
	if size == 0 {
		return nil, nil
	}
	logState := func(status huedex.MirrorStatus) {
		switch status.State {
		case huedex.MirrorCurrent:
			log.Info("searches use the mirror", "bytes", status.Bytes)
		case huedex.MirrorTooLarge:
			log.Warn("searches use the database; for a mirror, raise --mirror-size", "reason", status.Reason)
		case huedex.MirrorFailed:
			log.Warn("the mirror failed, and will be tried again", "error", status.Reason)
		default:
			log.Info("searches use the database for now", "mirror", status.State)
		}
	}
	mirror := huedex.Mirror{Dir: crawl.ExpandHome(f.dir), MaxBytes: int64(size), Changed: logState}
	return []huedex.Option{huedex.WithMirror(mirror)}, nil
}
