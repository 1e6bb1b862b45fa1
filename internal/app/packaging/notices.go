package main

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const program = "github.com/huedex/huedex/cmd/huedex"

const preamble = `huedex is under the MIT license. It contains the Go runtime and the modules below.
`

// avifLicenses belong to code that is inside the AVIF module's WebAssembly, but the module lacks them.
//
//go:embed licenses
var avifLicenses embed.FS

var noticeName = regexp.MustCompile(`(?i)^(.*[-_.])?(licen[cs]e|copying|notice|patents)([-_.].*)?$`)

// writeNotices gathers the license files of every module that any system's build links.
func writeNotices(dir string) error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	modules := map[string]string{"Go": strings.TrimSpace(string(goroot))}
	for _, system := range []string{"linux", "darwin", "windows"} {
		const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
		list := exec.Command("go", "list", "-deps", "-tags", "nodynamic", "-f", format, program)
		list.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system)
		list.Stderr = os.Stderr
		listed, err := list.Output()
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(listed)) {
			if module, source, found := strings.Cut(strings.TrimSpace(line), "\t"); found {
				modules[module] = source
			}
		}
	}
	notices := bytes.NewBufferString(preamble)
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		// Modules keep the licenses of the WebAssembly that they embed in lib.
		if err := appendNotices(notices, module, os.DirFS(modules[module]), ".", "lib"); err != nil {
			return err
		}
	}
	if err := appendNotices(notices, "Inside github.com/gen2brain/avif", avifLicenses, "licenses"); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "THIRD-PARTY-NOTICES.txt"), notices.Bytes(), 0o644)
}

func appendNotices(notices *bytes.Buffer, module string, source fs.FS, folders ...string) error {
	before := notices.Len()
	for _, folder := range folders {
		entries, _ := fs.ReadDir(source, folder)
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			text, err := fs.ReadFile(source, path.Join(folder, entry.Name()))
			if err != nil {
				return err
			}
			fmt.Fprintf(notices, "\n%s\n%s: %s\n\n%s", strings.Repeat("=", 78), module, entry.Name(), text)
		}
	}
	if notices.Len() == before {
		return fmt.Errorf("%s has no license file", module)
	}
	return nil
}
