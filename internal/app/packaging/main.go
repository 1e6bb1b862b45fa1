// Packaging writes what a release ships beside the program: shell completions,
// manual pages, and the notices of the code that is linked in.
//
//	go run ./internal/app/packaging DIR
package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/huedex/huedex/internal/app/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: packaging DIR")
	}
	dir := os.Args[1]
	root := cli.Commands()
	if err := errors.Join(
		writeCompletions(filepath.Join(dir, "completions"), root),
		writeManual(filepath.Join(dir, "man"), root),
		writeNotices(dir),
	); err != nil {
		log.Fatal(err)
	}
}

func writeCompletions(dir string, root *cobra.Command) error {
	return errors.Join(
		os.MkdirAll(dir, 0o755),
		root.GenBashCompletionFileV2(filepath.Join(dir, "huedex.bash"), true),
		root.GenZshCompletionFile(filepath.Join(dir, "_huedex")),
		root.GenFishCompletionFile(filepath.Join(dir, "huedex.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(dir, "huedex.ps1")),
	)
}

func writeManual(dir string, root *cobra.Command) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root.DisableAutoGenTag = true
	pages := map[string]*cobra.Command{root.Name(): root}
	for _, command := range root.Commands() {
		pages[root.Name()+"-"+command.Name()] = command
	}
	for name, command := range pages {
		// Help is laid out by hand, and the generator would reflow it as Markdown.
		command.Long = "```\n" + cmp.Or(command.Long, command.Short) + "\n```"
		var page bytes.Buffer
		zipped := gzip.NewWriter(&page)
		header := &doc.GenManHeader{Source: "huedex", Manual: "huedex manual"}
		if err := errors.Join(doc.GenMan(command, header, zipped), zipped.Close()); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name+".1.gz"), page.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
