package crawl

import (
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/store"
)

// Stat is what the file system says of a file, with links followed.
type Stat struct {
	Regular, Directory bool
	// Placeholder is set, instead of Regular, when the content is only in the cloud, so that reading would download it.
	Placeholder bool
	// InodeID is the [FileID] that the stamp would have without a time of birth, as in stamps of index format 1.
	InodeID  uint32
	Stamp    store.Stamp
	Modified time.Time
	device   uint64
}

// A stamp's low bits digest size, modification time and change time; editors can restore
// the first two, but not the last. The high bits are the [FileID].
const (
	contentBits = 40
	contentMask = 1<<contentBits - 1
	// unsettled is the content part of a stamp that equals no other.
	unsettled = 0
)

// Unchanged reports whether the file that had one stamp still has its content.
func Unchanged(before, now store.Stamp) bool {
	return before&contentMask == now&contentMask && before&contentMask != unsettled
}

// FileID returns the part of a stamp that a rename keeps. It digests device, inode and, since
// inodes are reused, the time of birth. Some file systems change it at each mount.
func FileID(stamp store.Stamp) uint32 { return uint32(stamp >> contentBits) }

// Salted returns a stamp that also changes with a number.
func Salted(stamp store.Stamp, salt uint64) store.Stamp {
	if stamp&contentMask == unsettled {
		return stamp
	}
	return withContent(stamp, digest(uint64(stamp&contentMask), salt, 0))
}

// Joined returns a stamp that also changes with another file.
func Joined(stamp, other store.Stamp) store.Stamp {
	if other&contentMask == unsettled {
		return Unsettled(stamp)
	}
	return Salted(stamp, uint64(other&contentMask))
}

// Unsettled returns a stamp of the same file that is never unchanged.
func Unsettled(stamp store.Stamp) store.Stamp { return stamp &^ contentMask }

func withContent(stamp store.Stamp, content uint64) store.Stamp {
	return stamp&^contentMask | store.Stamp(max(content&contentMask, unsettled+1))
}

// inode is what each system tells of a file.
type inode struct {
	regular, directory, placeholder bool
	size                            int64
	modified, changed               time.Time
	// born is in nanoseconds, or 0 where it is unknown.
	born           int64
	device, number uint64
}

func (n inode) stat() Stat {
	stamp := store.Stamp(digest(n.device, n.number, uint64(n.born))) &^ contentMask
	if !withinClockTick(n.changed) {
		content := digest(uint64(n.size), uint64(n.modified.UnixNano()), uint64(n.changed.UnixNano()))
		stamp = withContent(stamp, content)
	}
	return Stat{
		Regular: n.regular && !n.placeholder, Directory: n.directory, Placeholder: n.placeholder,
		InodeID: FileID(store.Stamp(digest(n.device, n.number, 0))),
		Stamp:   stamp, Modified: n.modified, device: n.device,
	}
}

// withinClockTick reports whether another write could still get the same change time.
func withinClockTick(changed time.Time) bool {
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second // FAT's resolution
	}
	return time.Since(changed).Abs() < tick
}

func digest(a, b, c uint64) uint64 {
	var words [24]byte
	binary.LittleEndian.PutUint64(words[0:], a)
	binary.LittleEndian.PutUint64(words[8:], b)
	binary.LittleEndian.PutUint64(words[16:], c)
	return xxh3.Hash(words[:])
}
