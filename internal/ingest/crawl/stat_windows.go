package crawl

import (
	"io/fs"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// fileBasicInfo is FILE_BASIC_INFO, the only place that has the change time.
type fileBasicInfo struct {
	created, accessed, written, changed windows.Filetime
	_                                   uint64
}

// StatFile examines the file at path, or the target of a link there.
func StatFile(path string) (Stat, error) {
	stat, err := statByHandle(path)
	if err != nil {
		return Stat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return stat, nil
}

func statByHandle(path string) (Stat, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return Stat{}, err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return Stat{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return Stat{}, err
	}
	var times fileBasicInfo
	if err := windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&times)), uint32(unsafe.Sizeof(times))); err != nil {
		return Stat{}, err
	}
	directory := info.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0
	modified, changed := time.Unix(0, times.written.Nanoseconds()), time.Unix(0, times.changed.Nanoseconds())
	size := int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow)
	inode := uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
	return Stat{
		Regular: !directory, Directory: directory, Modified: modified,
		Stamp: newStamp(size, modified, changed, uint64(info.VolumeSerialNumber), inode),
	}, nil
}
