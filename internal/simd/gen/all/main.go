// Command all runs the descriptions of kernels under a folder: the files that end in _asm.go.
package main

import (
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	root, err := filepath.Abs(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_asm.go") {
			return err
		}
		// The description is also told its own path, after a marker that ends the list of sources.
		command := exec.Command("go", "run", path, "--", path)
		command.Stderr = os.Stderr
		return command.Run()
	})
	if err != nil {
		log.Fatal(err)
	}
}
