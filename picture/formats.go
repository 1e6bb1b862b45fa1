package picture

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/huedex/huedex/picture/internal/bmp"
	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/gif"
	"github.com/huedex/huedex/picture/internal/jpeg"
	"github.com/huedex/huedex/picture/internal/png"
	"github.com/huedex/huedex/picture/internal/raw"
	"github.com/huedex/huedex/picture/internal/tiff"
	"github.com/huedex/huedex/picture/internal/webp"
)

// formats is the one list of file formats. To add a format, write a package like
// internal/gif, and append its Format here. Of two that match a file, the later wins.
// Indexes store a name's position in [Formats], so the names must keep their order.
var formats = []format.Format{
	jpeg.Format,
	png.Format,
	gif.Format,
	webp.Format,
	tiff.Format,
	bmp.Format,
	other("", "HEIF without HEVC or AV1", "", hasBrand("mif1", "msf1")),
	other("avif", "AVIF", ".avif .avifs", hasBrand("avif", "avis")),
	other("heic", "HEIC", ".heic .heics .heif .hif", hasBrand("heic", "heix", "heim", "heis", "hevc", "hevx")),
	raw.Format,
	// The rest are only named, unless a codec such as that of package vips reads them.
	other("tiff", "BigTIFF", ".btf .tf8", format.Magic("II+\x00\x08\x00", "MM\x00+\x00\x08")),
	other("jxl", "JPEG XL", ".jxl", format.Magic("\xff\x0a", "\x00\x00\x00\x0cJXL ")),
	other("jp2", "JPEG 2000", ".jp2 .j2k", format.Magic("\x00\x00\x00\x0cjP  ", "\xff\x4f\xff\x51")),
	other("psd", "PSD", ".psd .psb", format.Magic("8BPS\x00")),
	other("svg", "SVG", ".svg", isSVG),
	other("pdf", "PDF", "", format.Magic("%PDF-")),
	other("xcf", "XCF", ".xcf", format.Magic("gimp xcf ")),
	other("exr", "OpenEXR", ".exr", format.Magic("v/1\x01")),
	other("hdr", "Radiance HDR", "", format.Magic("#?RADIANCE", "#?RGBE")),
	other("qoi", "QOI", ".qoi", format.Magic("qoif\x00")),
	other("dds", "DDS", ".dds", format.Magic("DDS |\x00")),
	other("ico", "ICO", ".ico", format.Magic("\x00\x00\x01\x00?\x00???\x00?\x00")),
	other("pnm", "Netpbm (PPM, PGM or PBM)", ".pbm .pgm .ppm .pnm .pam", isNetpbm),
	other("tga", "TGA", ".tga", isTGA),
	other("", "JPEG XR", ".jxr", format.Magic("II\xbc\x01")),
	other("", "ICNS", ".icns", format.Magic("icns\x00")),
}

func other(name, title, extensions string, matches func(head []byte) bool) format.Format {
	return format.Format{Name: name, Title: title, Extensions: extensions, Matches: matches}
}

// Formats returns the values that [Info.Format] can have. New ones are only ever appended.
func Formats() (names []string) {
	for _, f := range formats {
		if f.Name != "" && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func isHEIF(f *format.Format) bool { return f.Name == "avif" || f.Name == "heic" }

// vipsMayRead reports whether libvips is worth a try for a file of a format that we could not read.
func vipsMayRead(f *format.Format) bool {
	return f.Name != "" && !isHEIF(f) && f.Open == nil || f.Name == "jpeg" || f.Name == "tiff"
}

// sniff returns the format of the file that starts with head, or nil.
func sniff(head []byte) *format.Format {
	for i := range slices.Backward(formats) {
		if formats[i].Matches(head) {
			return &formats[i]
		}
	}
	return nil
}

// ClaimsPicture reports whether a file's extension is that of a picture format,
// supported or not. Such a file is worth a report when it turns out to be none.
func ClaimsPicture(name string) bool {
	return slices.ContainsFunc(formats, func(f format.Format) bool { return hasExtension(name, f) })
}

// IsRAWName reports whether a file's extension is that of a camera's RAW format.
func IsRAWName(name string) bool { return hasExtension(name, raw.Format) }

func hasExtension(name string, f format.Format) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension != "" && strings.Contains(f.Extensions+" ", extension+" ")
}

// hasBrand tells kinds of HEIF from each other, and from the videos that share their container.
func hasBrand(brands ...string) func(head []byte) bool {
	return func(head []byte) bool {
		if !format.StartsWith(head, "????ftyp") {
			return false
		}
		size := min(int(binary.BigEndian.Uint32(head)&0xffff), len(head))
		for brand := range slices.Chunk(head[:size], 4) {
			if slices.Contains(brands, string(brand)) {
				return true
			}
		}
		return false
	}
}

// isSVG reports whether the first element is svg, which in a web page it is not.
func isSVG(head []byte) bool {
	text := bytes.TrimLeft(head[:min(len(head), 2048)], "\xef\xbb\xbf \t\r\n")
	if !bytes.HasPrefix(text, []byte("<")) {
		return false
	}
	for tag := range bytes.SplitSeq(text[1:], []byte("<")) {
		if len(tag) > 0 && tag[0] != '?' && tag[0] != '!' {
			return bytes.HasPrefix(tag, []byte("svg"))
		}
	}
	return false
}

var netpbmHeader = regexp.MustCompile(`^(P[1-6](\s|#.*)+\d+(\s|#.*)+\d+\s|P7\s+[#A-Z](?s:.*)ENDHDR)`)

func isNetpbm(head []byte) bool {
	return format.StartsWith(head, "P") && netpbmHeader.Match(head[:min(len(head), 2048)])
}

// isTGA recognizes the usual kinds, since the format has no signature: true color or gray, plain or in runs.
func isTGA(head []byte) bool {
	return format.StartsWith(head, "?\x00?\x00\x00\x00\x00?????????") && len(head) > 18 &&
		slices.Contains([]byte{2, 3, 10, 11}, head[2]) && slices.Contains([]byte{8, 16, 24, 32}, head[16])
}
