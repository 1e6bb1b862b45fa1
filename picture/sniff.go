package picture

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
)

const cameraRAW = "camera RAW"

// signatures are matched in order against the start of a file; ? is any byte.
// Each gives a format that we decode, or else the name of one that we do not.
var signatures = [...]struct{ magic, format, unsupported string }{
	{magic: "\xff\xd8\xff", format: "jpeg"},
	{magic: "\x89PNG\r\n\x1a\n", format: "png"},
	{magic: "RIFF????WEBP", format: "webp"},
	{magic: "GIF87a", format: "gif"},
	{magic: "GIF89a", format: "gif"},
	{magic: "BM?????????????\x00\x00\x00", format: "bmp"},
	{magic: "II*\x00????CR\x02", unsupported: cameraRAW}, // Canon CR2
	{magic: "II*\x00????IIII", unsupported: cameraRAW},   // Phase One
	{magic: "II*\x00", format: "tiff"},
	{magic: "MM\x00*", format: "tiff"},
	{magic: "II+\x00\x08\x00", unsupported: "BigTIFF"},
	{magic: "MM\x00+\x00\x08", unsupported: "BigTIFF"},
	{magic: "IIRO\x08\x00", unsupported: cameraRAW}, // Olympus
	{magic: "IIRS\x08\x00", unsupported: cameraRAW},
	{magic: "MMOR\x00\x00", unsupported: cameraRAW},
	{magic: "IIU\x00", unsupported: cameraRAW}, // Panasonic
	{magic: "II????HEAPCCDR", unsupported: cameraRAW},
	{magic: "FUJIFILMCCD-RAW", unsupported: cameraRAW},
	{magic: "FOVb", unsupported: cameraRAW},    // Sigma
	{magic: "\x00MRM", unsupported: cameraRAW}, // Minolta
	{magic: "????ftypcrx ", unsupported: cameraRAW},
	{magic: "\xff\x0a", unsupported: "JPEG XL"},
	{magic: "\x00\x00\x00\x0cJXL ", unsupported: "JPEG XL"},
	{magic: "\x00\x00\x00\x0cjP  ", unsupported: "JPEG 2000"},
	{magic: "\xff\x4f\xff\x51", unsupported: "JPEG 2000"},
	{magic: "II\xbc\x01", unsupported: "JPEG XR"},
	{magic: "8BPS\x00", unsupported: "PSD"},
	{magic: "gimp xcf ", unsupported: "XCF"},
	{magic: "v/1\x01", unsupported: "OpenEXR"},
	{magic: "#?RADIANCE", unsupported: "Radiance HDR"},
	{magic: "qoif\x00", unsupported: "QOI"},
	{magic: "DDS |\x00", unsupported: "DDS"},
	{magic: "\x00\x00\x01\x00?\x00???\x00?\x00", unsupported: "ICO"},
	{magic: "icns\x00", unsupported: "ICNS"},
}

// sniff names the format of the file that starts with head.
func sniff(head []byte) (format string, err error) {
	for i := range signatures {
		s := &signatures[i]
		switch {
		case !matches(head, s.magic):
		case s.unsupported != "":
			return "", &UnsupportedError{Kind: s.unsupported}
		case s.format == "tiff" && holdsRAW(head):
			return "", &UnsupportedError{Kind: cameraRAW}
		default:
			return s.format, nil
		}
	}
	if matches(head, "????ftyp") {
		return sniffBrands(head)
	}
	if isSVG(head) {
		return "", &UnsupportedError{Kind: "SVG"}
	}
	return "", ErrNotPicture
}

func matches(head []byte, magic string) bool {
	if len(head) < len(magic) {
		return false
	}
	for i := range len(magic) {
		if magic[i] != '?' && magic[i] != head[i] {
			return false
		}
	}
	return true
}

// sniffBrands tells pictures from videos, which share their container.
func sniffBrands(head []byte) (string, error) {
	box := head[:min(uint64(binary.BigEndian.Uint32(head)), uint64(len(head)))]
	err := ErrNotPicture
	for brand := range slices.Chunk(box, 4) {
		switch string(brand) {
		case "avif", "avis":
			return "avif", nil
		case "heic", "heix", "heim", "heis", "hevc", "hevx":
			return "heic", nil
		case "mif1", "msf1":
			err = &UnsupportedError{Kind: "HEIF without HEVC or AV1"}
		}
	}
	return "", err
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

const (
	pictureExtensions = " .jpg .jpeg .jpe .jfif .png .apng .gif .webp .tif .tiff .bmp .dib .avif .avifs .heic .heics .heif .hif" +
		" .jxl .jp2 .j2k .jxr .psd .psb .xcf .svg .svgz .exr .qoi .dds .ico .icns .tga .pbm .pgm .ppm .pnm "
	rawExtensions = " .3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .k25 .kdc .mef .mos .mrw .nef .nrw .orf .pef" +
		" .raf .rw2 .rwl .sr2 .srf .srw .x3f "
)

// ClaimsPicture reports whether a file's extension is that of a picture format,
// supported or not. Such a file is worth a report when it turns out to be none.
func ClaimsPicture(name string) bool {
	return hasExtension(name, pictureExtensions) || hasExtension(name, rawExtensions)
}

func hasExtension(name, list string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return strings.Contains(list, " "+extension+" ")
}
