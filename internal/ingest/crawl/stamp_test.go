package crawl

import (
	"testing"
	"time"
)

func TestStamps(t *testing.T) {
	then := time.Unix(1e9, 5)
	original := newStamp(10, then, then, 1, 7)
	remounted, renamed := newStamp(10, then, then, 2, 9), newStamp(10, then, then.Add(1), 1, 7)
	if !Unchanged(original, remounted) || SameFile(original, remounted) {
		t.Error("a remounted file is unchanged, but not known to be the same")
	}
	if Unchanged(original, renamed) || !SameFile(original, renamed) {
		t.Error("a new change time means the same file, which may have changed")
	}
	// FAT keeps whole seconds, so a write right now could leave this stamp as it is.
	racy := newStamp(10, then, time.Now().Add(time.Second).Truncate(time.Second), 1, 7)
	if Unchanged(racy, racy) {
		t.Error("a stamp from this tick of the clock is trusted")
	}
}
