package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/huedex/huedex/internal/ingest/catalog"
)

// maxTableBytes holds ten million rows of a usual catalog.
const maxTableBytes = 2 << 30

// tableFlags are those of the commands that read pictures and tags from a CSV file.
type tableFlags struct {
	options catalog.Options
	root    string
}

func (f *tableFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.root, "root", "",
		"the `folder` that the table's paths start from (default: the table's own, or else the current one)")
	flags.StringArrayVar(&f.options.Text, "text", nil,
		"keep this `column` as text, even where it looks like numbers (repeatable)")
	flags.StringArrayVar(&f.options.Split, "split", nil,
		"this `column` has several values in a cell, between |, ; or commas (repeatable)")
	complete(command, "root", completeFolders)
}

type tableParser func(data []byte, name string, options catalog.Options) (*catalog.Table, error)

func (f *tableFlags) read(path string, parse tableParser) (*catalog.Table, error) {
	file, name := os.Stdin, "standard input"
	if path != "-" {
		var err error
		if file, err = os.Open(expandHome(path)); err != nil {
			return nil, err
		}
		defer file.Close()
		name = path
	}
	tooLarge := fmt.Errorf("%s is over the limit of %s; split it", name, humanize.IBytes(maxTableBytes))
	if info, err := file.Stat(); err == nil && info.Size() > maxTableBytes {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, maxTableBytes+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > maxTableBytes {
		return nil, tooLarge
	}
	table, err := parse(data, name, f.options)
	if err != nil {
		return nil, err
	}
	for _, note := range table.Notes {
		tell("%s", safe(note))
	}
	return table, nil
}

// locate returns the path of a file that a table names. Its accents may be composed
// otherwise than on the disk, as when the files or the table come from a Mac.
func (f *tableFlags) locate(table, file string) string {
	file = expandHome(filepath.FromSlash(file))
	bases := []string{filepath.Dir(expandHome(table)), "."}
	if filepath.IsAbs(file) {
		bases = []string{""}
	} else if f.root != "" {
		bases = []string{expandHome(f.root)}
	}
	for _, base := range bases {
		for _, spelling := range slices.Compact([]string{file, norm.NFC.String(file), norm.NFD.String(file)}) {
			if path := filepath.Join(base, spelling); exists(path) {
				return path
			}
		}
	}
	return filepath.Join(bases[0], file)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
