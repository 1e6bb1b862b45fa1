package crawl

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestStamps(t *testing.T) {
	then := time.Unix(1e9, 5)
	base := inode{size: 10, modified: then, changed: then, born: 3, device: 1, number: 7}
	for name, c := range map[string]struct {
		change              func(*inode)
		unchanged, sameFile bool
	}{
		"remounted":    {func(n *inode) { n.device = 2 }, true, false},
		"renamed":      {func(n *inode) { n.changed = then.Add(1) }, false, true},
		"inode reused": {func(n *inode) { n.born, n.size = 4, 11 }, false, false},
	} {
		changed := base
		c.change(&changed)
		before, after := base.stat().Stamp, changed.stat().Stamp
		if Unchanged(before, after) != c.unchanged || (FileID(before) == FileID(after)) != c.sameFile {
			t.Errorf("%s: %x became %x", name, before, after)
		}
	}

	// FAT keeps whole seconds, so a write right now could leave this stamp as it is.
	settled := base.stat().Stamp
	base.changed = time.Now().Add(time.Second).Truncate(time.Second)
	racy := base.stat().Stamp
	if Unchanged(racy, racy) || Unchanged(Salted(racy, 1), Salted(racy, 1)) ||
		Unchanged(Joined(settled, racy), Joined(settled, racy)) {
		t.Error("a stamp from this tick of the clock is trusted")
	}
}

func TestPrivacySettingIsNamedOnlyOnMacOS(t *testing.T) {
	refusal := func(cause error) error { return &fs.PathError{Op: "open", Path: "Photos", Err: cause} }
	if err := explain(refusal(syscall.EPERM), "darwin"); !strings.Contains(err.Error(), "Full Disk Access") {
		t.Errorf("got %v", err)
	}
	for _, err := range []error{explain(refusal(syscall.EACCES), "darwin"), explain(refusal(syscall.EPERM), "linux")} {
		if errors.Is(err, ErrPrivacy) {
			t.Errorf("got %v", err)
		}
	}
}
