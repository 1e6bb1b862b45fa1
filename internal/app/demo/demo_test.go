package demo

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/huedex/huedex/picture"
)

func TestEverySceneIsRepeatableAndVaried(t *testing.T) {
	total := 0
	for _, s := range scenes {
		total += s.count
		first, last := s.paint(0), s.paint(s.count-1)
		if !bytes.Equal(first.Pix, s.paint(0).Pix) || bytes.Equal(first.Pix, last.Pix) {
			t.Errorf("%s/%s: a variant must equal itself and no other", s.folder, s.name)
		}
		if first.Opaque() == (s.folder == "icons") {
			t.Errorf("%s/%s: only icons are transparent", s.folder, s.name)
		}
	}
	if total != 300 {
		t.Errorf("%d pictures, want 300", total)
	}
}

func TestSaveWritesAPictureOnce(t *testing.T) {
	dir := t.TempDir()
	s := scenes[0]
	if err := s.save(dir, 0); err != nil {
		t.Fatal(err)
	}
	saved := filepath.Join(dir, "assorted", "1-mountains-landscapes.jpg")
	if _, _, err := new(picture.Decoder).DecodeFile(t.Context(), saved, 16); err != nil {
		t.Error(err)
	}
	if err := s.save(dir, 0); !errors.Is(err, fs.ErrExist) {
		t.Errorf("saving again: %v", err)
	}
}

func TestDrawStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Draw(ctx, t.TempDir()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkDraw(b *testing.B) {
	for b.Loop() {
		if err := Draw(b.Context(), b.TempDir()); err != nil {
			b.Fatal(err)
		}
	}
}
