package metadata

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/testing/testenv"
)

func TestParseTime(t *testing.T) {
	want := time.Date(2008, 5, 30, 15, 56, 1, 0, time.UTC)
	for text, want := range map[string]time.Time{
		"2008:05:30 15:56:01\x00": want, "2008-05-30T15:56:01+02:00": want, "2008/05/30 15.56.01": want,
		"2008-05-30": want.Truncate(24 * time.Hour), "2008-05-30T15:56Z": want.Truncate(time.Minute), "2008-05": {},
		"0000:00:00 00:00:00": {}, "    :  :     :  :  ": {}, "2008:02:30 15:56:01": {}, "2008": {},
	} {
		if got := parseTime([]byte(text)); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func cameraBlocks(tb testing.TB) map[string][]byte {
	paths, _ := filepath.Glob(testenv.Data(tb, "camera", "*.[jJ][pP]*"))
	blocks := map[string][]byte{}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		_, blocks[filepath.Base(path)], _ = bytes.Cut(data, []byte("Exif\x00\x00"))
	}
	if len(blocks) == 0 {
		tb.Fatal("no photos")
	}
	return blocks
}

func TestCamerasGiveADate(t *testing.T) {
	for name, block := range cameraBlocks(t) {
		if taken := (Blocks{Exif: block}).Facts().Taken; taken.Year() < 1995 {
			t.Errorf("%s was taken %v", name, taken)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	blocks := cameraBlocks(b)
	for b.Loop() {
		for _, block := range blocks {
			(Blocks{Exif: block}).Facts()
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(blocks)), "ns/photo")
}

func FuzzRead(f *testing.F) {
	f.Add(
		[]byte(
			"MM\x00*\x00\x00\x00\x08\x00\x02\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00" +
				"\x87\x69\x00\x04\x00\x00\x00\x01\x00\x00\x00\x08",
		),
	)
	f.Fuzz(func(t *testing.T, block []byte) {
		if o := (Blocks{Exif: block}).Facts().Orientation; o < 0 || o > 8 {
			t.Fatalf("orientation %d", o)
		}
	})
}

func TestCameraName(t *testing.T) {
	for _, c := range []struct{ maker, model, want string }{
		{"Canon", "Canon EOS RP", "Canon EOS RP"},
		{"Apple", "iPhone 13 Pro", "Apple iPhone 13 Pro"},
		{"EASTMAN KODAK COMPANY", "KODAK EASYSHARE Z981", "KODAK EASYSHARE Z981"},
		{"OLYMPUS OPTICAL CO.,LTD", "C5050Z", "OLYMPUS C5050Z"},
		{"Phase One", "IQ180", "Phase One IQ180"},
		{"", "X100", "X100"},
		{"", "", ""},
	} {
		if got := cameraName(c.maker, c.model); got != c.want {
			t.Errorf("%q and %q give %q", c.maker, c.model, got)
		}
	}
}
