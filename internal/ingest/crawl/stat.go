package crawl

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// StatFile examines the file at path, or the target of a link there. It never downloads a placeholder.
func StatFile(path string) (Stat, error) {
	n, err := statInode(nil, path)
	for errors.Is(err, syscall.EINTR) {
		n, err = statInode(nil, path)
	}
	if errors.Is(err, syscall.ENOTDIR) {
		err = syscall.ENOENT // A file has replaced one of its directories.
	}
	if errors.Is(err, fs.ErrNotExist) {
		stub, stubErr := statInode(nil, filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+stubSuffix))
		if stubErr == nil && stub.regular {
			return Stat{Placeholder: true}, nil
		}
	}
	if err != nil {
		return Stat{}, explain(&fs.PathError{Op: "stat", Path: path, Err: err}, runtime.GOOS)
	}
	return n.stat(), nil
}

// statIn is [StatFile] for a name in an open directory, which spares the system a look at each part of its path.
func statIn(dir *os.File, name string) (Stat, error) {
	if n, err := statInode(dir, name); err == nil {
		return n.stat(), nil
	}
	return StatFile(filepath.Join(dir.Name(), name))
}

// Before macOS 14, iCloud replaces a file that it evicts, such as a.jpg, with a stub named .a.jpg.icloud.
const stubSuffix = ".icloud"

// unstubbed returns the name of the file that a stub stands for, and any other name as it is.
func unstubbed(name string) string {
	if len(name) > len(stubSuffix)+1 && name[0] == '.' && strings.HasSuffix(name, stubSuffix) {
		return name[1 : len(name)-len(stubSuffix)]
	}
	return name
}

// ErrPrivacy is wrapped by the error for a folder that macOS protects, such as a Photos library.
var ErrPrivacy = errors.New("macOS protects this folder; add your terminal to " +
	"System Settings > Privacy & Security > Full Disk Access, and open it again")

// explain names the remedy for a refusal by macOS's privacy controls.
// They give EPERM, where a file's mode gives EACCES.
func explain(err error, system string) error {
	failure, ok := errors.AsType[*fs.PathError](err)
	if ok && system == "darwin" && errors.Is(err, syscall.EPERM) {
		return &fs.PathError{Op: failure.Op, Path: failure.Path, Err: fmt.Errorf("%w: %w", failure.Err, ErrPrivacy)}
	}
	return err
}
