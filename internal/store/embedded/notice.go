package embedded

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"unicode"
)

// notice is a small file in which each writer puts its name, and the version that it
// is about to commit. While that is a snapshot's version, the snapshot is the latest,
// which one read of 8 bytes tells at a fraction of the cost of asking SQLite. The file
// is never synced: a process always starts from the catalog.
type notice struct {
	path string
	file atomic.Pointer[os.File]
}

const (
	holderOffset = 8
	holderSize   = 120
)

// open does nothing if there is no such file yet; then no snapshot counts as the latest.
func (n *notice) open() {
	if n.file.Load() == nil {
		if file, err := os.Open(n.path); err == nil {
			n.file.Store(file)
		}
	}
}

func (n *notice) close() {
	if file := n.file.Swap(nil); file != nil {
		_ = file.Close()
	}
}

func (n *notice) shows(version int) bool {
	var word [holderOffset]byte
	_, err := n.file.Load().ReadAt(word[:], 0)
	return err == nil && binary.LittleEndian.Uint64(word[:]) == uint64(version)
}

func (n *notice) holder() string {
	data, _ := os.ReadFile(n.path)
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, string(data[min(len(data), holderOffset):]))
	return cmp.Or(name, "another process")
}

// signNotice leaves out the arguments, which may hold a password.
func (s *diskStore) signNotice() error {
	name := make([]byte, holderSize)
	copy(name, fmt.Sprintf("process %d (%s)", os.Getpid(), filepath.Base(os.Args[0])))
	return s.disk.Patch(s.notice.path, holderOffset, name)
}

func (s *diskStore) announce(version int) error {
	return s.disk.Patch(s.notice.path, 0, binary.LittleEndian.AppendUint64(nil, uint64(version)))
}
