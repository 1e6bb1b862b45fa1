package heif

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// hideSystemLibraries keeps a child on the WebAssembly decoders. Unless built with
// the tag nodynamic, their packages prefer a shared library and have no switch for
// it. That one would run outside a sandbox, and libheif's samples vary by version.
//
// The child's loader finds empty files first. They are in cmd.Dir, for the caller to remove.
func hideSystemLibraries(cmd *exec.Cmd) (err error) {
	if !libavif().shared && (libheif() == nil || !libheif().shared) {
		return nil
	}
	if cmd.Dir, err = os.MkdirTemp("", "huedex-decoder"); err != nil {
		return err
	}
	for _, name := range [...]string{"libheif.so", "libavif.so", "libheif.dll", "libavif.dll"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(cmd.Dir, name), nil, 0o600))
	}
	// Windows looks in the working folder. macOS passes over a bad file, so it gets nowhere else to look.
	cmd.Env = append(cmd.Env, "DYLD_LIBRARY_PATH="+cmd.Dir, "DYLD_FALLBACK_LIBRARY_PATH="+cmd.Dir,
		"LD_LIBRARY_PATH="+cmd.Dir+":"+os.Getenv("LD_LIBRARY_PATH"))
	return err
}
