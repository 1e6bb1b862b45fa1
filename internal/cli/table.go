package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/huedex/huedex/internal/catalog"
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
	flags.StringVar(&f.root, "root", "", "the `folder` that the table's paths start from (default: the table's own, or else the current one)")
	flags.StringArrayVar(&f.options.Text, "text", nil, "keep this `column` as text, even where it looks like numbers (repeatable)")
	flags.StringArrayVar(&f.options.Split, "split", nil, "this `column` has several values in a cell, between |, ; or commas (repeatable)")
	complete(command, "root", completeFolders)
}

func (f *tableFlags) read(path string, parse func([]byte, string, catalog.Options) (*catalog.Table, error)) (*catalog.Table, error) {
	file, name := os.Stdin, "standard input"
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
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
	return parse(data, name, f.options)
}

// locate returns the path of a file that a table names.
func (f *tableFlags) locate(table, file string) string {
	if file = expandHome(filepath.FromSlash(file)); filepath.IsAbs(file) {
		return file
	}
	if f.root != "" {
		return filepath.Join(expandHome(f.root), file)
	}
	beside := filepath.Join(filepath.Dir(table), file)
	if !exists(beside) && exists(file) {
		return file
	}
	return beside
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
