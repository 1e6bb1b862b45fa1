package picture_test

import (
	"bytes"
	"errors"
	"image/gif"
	"image/jpeg"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/huedex/huedex/picture"
)

// xmpOf wraps the attributes and the elements of a description.
func xmpOf(attributes, elements string) []byte {
	return []byte(`<?xpacket begin="` + "\ufeff" + `" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xap="http://ns.adobe.com/xap/1.0/"
	xmlns:mm="http://ns.adobe.com/xap/1.0/mm/" xmlns:ps="http://ns.adobe.com/photoshop/1.0/" ` + attributes + `>
` + elements + `
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>`)
}

// The nested description is that of a file placed in the picture, and must not count.
var tagged = xmpOf(`xap:Rating="4" ps:DateCreated="2021-06-07T08:09+02:00"`, `
<dc:subject><rdf:Bag><rdf:li>café</rdf:li><rdf:li> salt &amp; pepper </rdf:li><rdf:li/></rdf:Bag></dc:subject>
<dc:title><rdf:Alt>
	<rdf:li xml:lang="de">Hafen</rdf:li><rdf:li xml:lang="x-default">Harbor</rdf:li>
</rdf:Alt></dc:title>
<mm:Pantry><rdf:Bag><rdf:li><rdf:Description xap:Rating="1">
	<dc:title><rdf:Alt><rdf:li>A logo</rdf:li></rdf:Alt></dc:title>
</rdf:Description></rdf:li></rdf:Bag></mm:Pantry>`)

// notes returns the part of an info that people write.
func notes(i picture.Info) picture.Info {
	return picture.Info{Taken: i.Taken, Camera: i.Camera, Title: i.Title, Keywords: i.Keywords, Rating: i.Rating}
}

var taggedNotes = picture.Info{
	Taken: time.Date(2021, 6, 7, 8, 9, 0, 0, time.UTC), Title: "Harbor", Rating: 4,
	Keywords: []string{"café", "salt & pepper"},
}

func checkNotes(t *testing.T, name string, got, want picture.Info) {
	t.Helper()
	if diff := cmp.Diff(want, notes(got)); diff != "" {
		t.Errorf("%s:\n%s", name, diff)
	}
}

func inspect(t *testing.T, data []byte) picture.Info {
	t.Helper()
	info, err := decoder.Inspect(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return info
}

const xmpSegment = "http://ns.adobe.com/xap/1.0/\x00"

func TestEmbeddedXMP(t *testing.T) {
	img := flat(1, 2, 3)
	for name, data := range map[string][]byte{
		"JPEG": jpegWith(img, 1, xmpSegment, tagged),
		"PNG":  pngWith(img, pngChunk("iTXt", []byte("XML:com.adobe.xmp\x00\x00\x00\x00\x00"), tagged)),
		"compressed PNG": pngWith(img, pngChunk("iTXt", []byte("XML:com.adobe.xmp\x00\x01\x00en\x00\x00"),
			deflated(tagged))),
		"WebP": webpOf(96, 64, sample(t, "lossless.webp")[12:], riffChunk("XMP ", tagged)),
		"TIFF": tiffWith(img, directory{700: string(tagged)}),
	} {
		_, info := decode(t, data, 8)
		checkNotes(t, name, info, taggedNotes)
		if diff := cmp.Diff(info, inspect(t, data)); diff != "" {
			t.Errorf("%s: Inspect differs from Decode:\n%s", name, diff)
		}
	}
}

func TestIPTCAndEXIFJoinXMP(t *testing.T) {
	record := func(number byte, text string) string {
		return string([]byte{0x1c, 2, number, 0, byte(len(text))}) + text
	}
	records := record(5, "Old title") + record(25, "Caf\xe9") + record(25, "Zu\u0308rich")
	resources := slices.Concat([]byte("8BIM\x03\xed\x01a\x00\x00\x00\x01.\x00"),
		[]byte("8BIM\x04\x04\x00\x00"), bigEndian(len(records)), []byte(records))
	checkNotes(t, "JPEG", inspect(t, jpegWith(flat(1, 2, 3), 13, "Photoshop 3.0\x00", resources)),
		picture.Info{Title: "Old title", Keywords: []string{"Café", "Zürich"}})

	all := tiffWith(flat(1, 2, 3), directory{
		271: "NIKON CORPORATION\x00", 272: "NIKON D90\x00", 700: string(tagged), 33723: records,
		34665: directory{36867: "2019:02:03 04:05:06\x00"},
	})
	checkNotes(t, "TIFF", inspect(t, all), picture.Info{
		Taken: time.Date(2019, 2, 3, 4, 5, 6, 0, time.UTC), Camera: "NIKON D90", Title: "Harbor", Rating: 4,
		Keywords: []string{"café", "salt & pepper", "Zürich"},
	})
}

func TestSidecarReplacesWhatItHas(t *testing.T) {
	edited := taggedNotes
	edited.Rating, edited.Keywords = 0, []string{"boat"}
	got, err := taggedNotes.WithSidecar(xmpOf(`xap:CreateDate="2025-01-01"`,
		`<xap:Rating>0</xap:Rating><dc:subject><rdf:Seq><rdf:li>boat</rdf:li></rdf:Seq></dc:subject>`))
	if err != nil {
		t.Fatal(err)
	}
	checkNotes(t, "edited", got, edited)

	for _, damaged := range [][]byte{nil, []byte("<html/>"), tagged[:len(tagged)/2]} {
		got, err := edited.WithSidecar(damaged)
		if _, ok := errors.AsType[*picture.DamagedError](err); !ok {
			t.Errorf("%.20q: %v", damaged, err)
		}
		checkNotes(t, "damaged", got, edited)
	}
}

func TestSidecarEncodings(t *testing.T) {
	declared := func(name string) []byte {
		return append(
			[]byte(`<?xml version="1.0" encoding="`+name+`"?>`),
			bytes.ReplaceAll(tagged, []byte("\ufeff"), nil)...)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(declared("UTF-16"))
	latin1, _ := charmap.ISO8859_1.NewEncoder().Bytes(declared("ISO-8859-1"))
	for name, xmp := range map[string][]byte{
		"UTF-16": utf16, "Latin-1": latin1, "a mark": append([]byte("\ufeff"), tagged...),
	} {
		got, err := picture.Info{}.WithSidecar(xmp)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		checkNotes(t, name, got, taggedNotes)
	}
}

func TestWhatExiftoolWritesIsRead(t *testing.T) {
	exiftool := tool(t, "exiftool")
	var still bytes.Buffer
	_ = gif.Encode(&still, flat(1, 2, 3), nil)
	paths := []string{
		write(t, "a.jpg", jpegWithExif(flat(1, 2, 3), directory{274: 1}.tiff())),
		write(t, "a.gif", still.Bytes()),
	}
	for _, name := range []string{"quarters.png", "lossy.webp", "tiled.tif", "quarters.avif", "quarters.heic"} {
		paths = append(paths, write(t, name, sample(t, name)))
	}
	arguments := strings.Split("-q|-XMP:Subject=café|-XMP:Subject=salt & pepper|-XMP:Title=Harbor|-XMP:Rating=4|"+
		"-XMP:DateTimeOriginal=2021:06:07 08:09:00", "|")
	if output, err := exec.Command(exiftool, append(arguments, paths...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, path := range paths {
		if info, err := decoder.Inspect(t.Context(), load(t, path)); !needsCodec(err) {
			checkNotes(t, path, info, taggedNotes)
		}
	}
}

func TestEncoding(t *testing.T) {
	for name, want := range map[string]picture.Encoding{
		"quarters.png": {Lossless: true}, "lossless.webp": {Lossless: true}, "runs.bmp": {Lossless: true},
		"lzw16.tif": {Lossless: true, Deep: true}, "lossy.webp": {}, "jpeg.tif": {}, "large.avif": {Deep: true},
	} {
		if got := inspect(t, sample(t, name)).Encoding; !cmp.Equal(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	// At quality 50, the steps are those of table K.1 in ITU-T T.81.
	var file bytes.Buffer
	_ = jpeg.Encode(&file, flat(1, 2, 3), &jpeg.Options{Quality: 50})
	steps := inspect(t, file.Bytes()).Encoding.Quantization
	if got := slices.Concat(
		steps[:10],
		steps[62:],
	); !slices.Equal(
		got,
		[]uint16{16, 11, 10, 16, 24, 40, 51, 61, 12, 12, 103, 99},
	) {
		t.Errorf("the steps are %d", steps)
	}
}

func FuzzSidecar(f *testing.F) {
	f.Add(tagged)
	f.Fuzz(func(t *testing.T, xmp []byte) {
		info, _ := picture.Info{}.WithSidecar(xmp)
		if info.Rating < -1 || info.Rating > 5 || slices.Contains(info.Keywords, "") {
			t.Fatalf("%+v", info)
		}
	})
}
