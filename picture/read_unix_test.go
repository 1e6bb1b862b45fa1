//go:build unix

package picture_test

import (
	"errors"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/huedex/huedex/picture"
)

func TestPipesAndDevicesDoNotHang(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe.jpg")
	if err := unix.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{pipe, "/dev/zero", t.TempDir()} {
		if _, _, err := decoder.DecodeFile(t.Context(), path, 0); !errors.Is(err, picture.ErrNotPicture) {
			t.Errorf("%s: %v", path, err)
		}
	}
}
