//go:build ignore

// Fetch copies the decoders, and their licenses, from the Go modules that build them.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	fetch("github.com/gen2brain/avif@v0.4.4", map[string]string{
		"avif.wasm.gz":    "lib/decode.wasm.gz",
		"LICENSE.libavif": "lib/LICENSE.libavif",
		"LICENSE.aom":     "lib/LICENSE.aom",
		"LICENSE.avif":    "LICENSE",
	})
	fetch("github.com/gen2brain/heic@v0.4.5", map[string]string{
		"heic.wasm.gz":     "lib/heif.wasm.gz",
		"LICENSE.libheif":  "lib/LICENSE.libheif",
		"LICENSE.libde265": "lib/LICENSE.libde265",
		"LICENSE.heic":     "LICENSE",
	})
}

func fetch(module string, files map[string]string) {
	out, err := exec.Command("go", "mod", "download", "-json", module).Output()
	check(err)
	var download struct{ Dir string }
	check(json.Unmarshal(out, &download))
	for name, source := range files {
		data, err := os.ReadFile(filepath.Join(download.Dir, source))
		check(err)
		check(os.WriteFile(filepath.Join("wasm", name), data, 0o644))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
