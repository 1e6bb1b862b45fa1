package embedded

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

const locklessVFS = "win32-none"

// SyncDir has nothing to do: NTFS logs changes to folders, and syncing a file flushes that log.
func (osDisk) SyncDir(string) error { return nil }

func (osDisk) Writable(path string) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		// Only trying tells, and the lock file is there to be opened.
		path = filepath.Join(path, writeLockFile)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	return err == nil && f.Close() == nil
}

func (osDisk) NetworkKind(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(path) + `\`)
	if err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE {
		return "a network drive"
	}
	return ""
}

// evict leaves it to Windows to trim the working set.
func evict([]byte) {}

func preferHugePages([]byte) {}
