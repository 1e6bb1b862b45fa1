package picture_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/huedex/huedex/picture"
)

func TestUnsupportedFormatsAreNamed(t *testing.T) {
	preview := func(fields directory) string { return string(tiffWith(flat(1, 2, 3), fields)) }
	for kind, files := range map[string][]string{
		"camera RAW without a readable preview": {
			"II*\x00\x10\x00\x00\x00CR\x02\x00", "\x00\x00\x00\x18ftypcrx \x00\x00\x00\x01crx isom",
			"FUJIFILMCCD-RAW 0201", "IIU\x00\x18\x00\x00\x00",
			preview(directory{50706: "\x01\x04\x00\x00"}),
			preview(directory{330: directory{262: 32803}}),
			preview(directory{254: 1, 271: "NIKON CORPORATION"}),
		},
		"JPEG XL": {"\xff\x0a\xfa\x7f", "\x00\x00\x00\x0cJXL \r\n\x87\n"},
		"PDF":     {"%PDF-1.7"},
		"Netpbm (PPM, PGM or PBM)": {"P6\n# a comment\n2 1\n255\nabcdef", "P1 1 1 0",
			"P7\nWIDTH 1\nHEIGHT 1\nENDHDR\n"},
		"PSD": {"8BPS\x00\x01\x00\x00"},
		"SVG": {
			"<svg/>",
			"\xef\xbb\xbf<?xml version=\"1.0\"?>\r\n<!-- drawn -->\n<!DOCTYPE svg>\n<svg width=\"1\">",
		},
		"TIFF with signed or floating-point samples": {preview(directory{339: 3})},
		"TIFF with Zstandard compression":            {preview(directory{259: 50000})},
	} {
		for _, file := range files {
			_, _, err := decoder.Decode(t.Context(), []byte(file), 0)
			if unsupported, ok := errors.AsType[*picture.UnsupportedError](
				err,
			); !ok || unsupported.Kind != kind ||
				!picture.IsFault(err) {
				t.Errorf("%.24q: %v, want %s", file, err, kind)
			}
		}
	}
}

func TestOtherFilesAreNotPictures(t *testing.T) {
	for _, file := range []string{
		"", "P1 was the plan", "BMW service history, 2019", "<!DOCTYPE html><html><svg>", "RIFF\x00\x00\x00\x00AVI ",
		"\x00\x00\x00\x14ftypqt  \x00\x00\x00\x00qt  heic", "\x00\x00\x00\x18ftypmp42\x00\x00\x00\x00mp42isom",
	} {
		if _, _, err := decoder.Decode(t.Context(), []byte(file), 0); !errors.Is(err, picture.ErrNotPicture) {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestMissingCodecIsNotTheFilesFault(t *testing.T) {
	_, _, err := new(picture.Decoder).Decode(t.Context(), sample(t, "quarters.heic"), 0)
	if unsupported, ok := errors.AsType[*picture.UnsupportedError](
		err,
	); !ok || unsupported.Kind != "HEIC" ||
		picture.IsFault(err) {
		t.Errorf("got %v", err)
	}
}

func write(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestExtensionOnlyTellsRAWFromTIFF(t *testing.T) {
	scan := tiffWith(flat(1, 2, 3), directory{271: "a camera"})
	for name, c := range map[string]struct {
		data   []byte
		format string
	}{"a.jpg": {scan, "tiff"}, "a": {scan, "tiff"}, "a.nef": {sample(t, "lossy.webp"), "webp"}, "a.PEF": {scan, ""}} {
		if _, info, err := decoder.DecodeFile(t.Context(), write(t, name, c.data), 0); info.Format != c.format {
			t.Errorf("%s: format %q and %v, want %q", name, info.Format, err, c.format)
		}
	}
}

func TestClaimsPicture(t *testing.T) {
	for name, want := range map[string]bool{
		"a.JPG": true, "x/a.b.Cr3": true, "a.psd": true, "a.mov": false, "jpg": false, "a.": false, "a.jp": false,
	} {
		if got := picture.ClaimsPicture(name); got != want {
			t.Errorf("%q: %v", name, got)
		}
	}
}

// Indexes store a format's position in the list.
func TestFormatsKeepTheirOrder(t *testing.T) {
	stored := []string{
		"jpeg", "png", "gif", "webp", "tiff", "bmp", "avif", "heic",
		"raw", "jxl", "jp2", "psd", "svg", "pdf", "xcf", "exr", "hdr", "qoi", "dds", "ico", "pnm", "tga",
	}
	if got := picture.Formats(); !slices.Equal(got[:len(stored)], stored) {
		t.Errorf("got %q", got)
	}
}
