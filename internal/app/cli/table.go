package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest/catalog"
)

// tableFlags are those of the commands that read pictures and tags from a CSV file.
type tableFlags struct {
	options catalog.Options
	root    string
}

func (f *tableFlags) add(command *cobra.Command) {
	f.addRoot(command)
	flags := command.Flags()
	flags.StringArrayVar(&f.options.Text, "text", nil,
		"keep this `column` as text, even where it looks like numbers (repeatable)")
	flags.StringArrayVar(&f.options.Split, "split", nil,
		"this `column` has several values in a cell, between |, ; or commas (repeatable)")
}

func (f *tableFlags) addRoot(command *cobra.Command) {
	command.Flags().StringVar(&f.root, "root", "",
		"the `folder` that the table's paths start from (default: the table's own, or else the current one)")
	complete(command, "root", completeFolders)
}

func (f *tableFlags) read(path string) (*catalog.Table, error) {
	name := path
	var data []byte
	var err error
	if path == "-" {
		name = "standard input"
		data, err = catalog.Load(os.Stdin, name)
	} else {
		data, err = catalog.LoadFile(path)
	}
	if err != nil {
		return nil, err
	}
	table, err := catalog.ReadTags(data, name, f.options)
	if err == nil {
		tellAll(table.Notes)
	}
	return table, err
}

func tellAll(notes []string) {
	for _, note := range notes {
		tell("%s", safe(note))
	}
}

// picture returns the indexed picture that a row of the table at a path names.
func (f *tableFlags) picture(table string, entry catalog.Entry) huedex.Source {
	switch {
	case entry.Key != "":
		return huedex.Key(entry.Key)
	case entry.File != "":
		return huedex.File(catalog.Locate(table, f.root, entry.File))
	}
	return huedex.ID(entry.ID)
}
