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
	Modified           time.Time
	Stamp              store.Stamp
}

// A stamp's low bits digest size, modification time and change time; editors can
// restore the first two, but not the last. The high bits digest device and inode.
// Those change at each mount on some file systems, so they only help to find moves.
const contentBits = 1<<40 - 1

// unsettled is the content part of a stamp that equals no other.
const unsettled = 0

// Unchanged reports whether the file that had one stamp still has its content.
func Unchanged(before, now store.Stamp) bool {
	return before&contentBits == now&contentBits && before&contentBits != unsettled
}

// SameFile reports whether two stamps seem to be of one file on one drive.
func SameFile(before, now store.Stamp) bool { return before&^contentBits == now&^contentBits }

func newStamp(size int64, modified, changed time.Time, device, inode uint64) store.Stamp {
	identity := digest(device, inode, 0) &^ contentBits
	if withinClockTick(changed) {
		return store.Stamp(identity | unsettled)
	}
	content := digest(uint64(size), uint64(modified.UnixNano()), uint64(changed.UnixNano())) & contentBits
	return store.Stamp(identity | max(content, unsettled+1))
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
