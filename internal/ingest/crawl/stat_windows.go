package crawl

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// fileBasicInfo is FILE_BASIC_INFO, the only place that has the change time.
type fileBasicInfo struct {
	created, accessed, written, changed windows.Filetime
	_                                   uint64
}

// remote are the attributes of a file whose data is not all here. A directory
// may have them while some of its files are, and listing it fetches only names.
const remote = windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS | windows.FILE_ATTRIBUTE_OFFLINE

// listedAsPlaceholder goes by the directory's listing, the only place that has RECALL_ON_OPEN.
func listedAsPlaceholder(entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&(remote|windows.FILE_ATTRIBUTE_RECALL_ON_OPEN) != 0
}

func statInode(dir *os.File, path string) (inode, error) {
	if dir != nil {
		path = filepath.Join(dir.Name(), path)
	}
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return inode{}, err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const flags = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OPEN_NO_RECALL
	const access = windows.FILE_READ_ATTRIBUTES
	handle, err := windows.CreateFile(name, access, shareAll, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return inode{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return inode{}, err
	}
	var times fileBasicInfo
	buffer := (*byte)(unsafe.Pointer(&times))
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, buffer, uint32(unsafe.Sizeof(times)))
	directory := info.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0
	return inode{
		regular:     !directory,
		directory:   directory,
		placeholder: !directory && info.FileAttributes&remote != 0,
		size:        int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		modified:    time.Unix(0, times.written.Nanoseconds()),
		changed:     time.Unix(0, times.changed.Nanoseconds()),
		born:        times.created.Nanoseconds(),
		device:      uint64(info.VolumeSerialNumber),
		number:      uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}, err
}

// Volume returns a number that changes when another drive or directory takes a directory's path.
func Volume(path string) (uint64, error) {
	n, err := statInode(nil, path)
	return digest(n.device, n.number, 0), err
}
