package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const preamble = `huedex is under the MIT license. It contains the Go runtime and the modules below.

HEIC is decoded by libheif and libde265, which are under the LGPL 3.0 and are linked
in as WebAssembly by github.com/gen2brain/heic. That module's lib folder builds them
from https://github.com/strukturag/libheif and https://github.com/strukturag/libde265.
To use other versions, build huedex from its source with your own copy of that module.
To leave them out, build with -tags noheic.
`

var noticeName = regexp.MustCompile(`(?i)^(.*[-_.])?(licen[cs]e|copying|notice|patents)([-_.].*)?$`)

// writeNotices gathers the license files of every module that any system's build links.
func writeNotices(dir string) error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	modules := map[string]string{"Go": strings.TrimSpace(string(goroot))}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-tags", "nodynamic", "-f",
			"{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", "github.com/huedex/huedex/cmd/huedex")
		list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system), os.Stderr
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
		if err := appendNotices(notices, module, modules[module]); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "THIRD-PARTY-NOTICES.txt"), notices.Bytes(), 0o644)
}

// appendNotices also looks in lib, where modules keep the licenses of the WebAssembly that they embed.
func appendNotices(notices *bytes.Buffer, module, source string) error {
	before := notices.Len()
	for _, folder := range []string{source, filepath.Join(source, "lib")} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return err
			}
			fmt.Fprintf(notices, "\n%s\n%s: %s\n\n%s", strings.Repeat("=", 78), module, entry.Name(), text)
		}
	}
	if notices.Len() == before {
		return fmt.Errorf("%s has no license file in %s", module, source)
	}
	return nil
}
