package picture_test

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture"
)

func jpegOf(img image.Image) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, img, &jpeg.Options{Quality: 95})
	return file.Bytes()
}

func box(kind string, body ...[]byte) []byte {
	joined := slices.Concat(body...)
	return slices.Concat(bigEndian(4+len(kind)+len(joined)), []byte(kind), joined)
}

// rawFiles builds a file of each kind from its published layout. Each was shot on its side, and
// holds a thumbnail, the preview, and sensor data that looks like a much larger lossless JPEG.
func rawFiles(preview []byte, sensorSize int) map[string][]byte {
	thumbnail := jpegOf(flat(9, 9, 9))
	sensor := append([]byte("\xff\xd8\xff\xc3\x00\x0b\x0e\x10\x00\x18\x00"), make([]byte, sensorSize)...)
	date := directory{36867: "2024:05:06 07:08:09\x00"}
	first := func(maker string, fields directory) directory {
		all := directory{271: maker + "\x00", 272: "Z1\x00", 274: 6, 34665: date}
		maps.Copy(all, fields)
		return all
	}
	pointer := func(jpeg []byte) directory { return directory{259: 6, 513: pixels(jpeg), 514: len(jpeg)} }
	strip := func(kind, photometric int, data []byte) directory {
		return directory{254: kind, 256: 96, 257: 64, 259: 7, 262: photometric, 273: pixels(data), 279: len(data)}
	}
	with := func(d directory, tag uint16, value any) directory {
		d[tag] = value
		return d
	}
	mosaic := strip(0, 32803, sensor)

	// An Olympus maker note is like a little TIFF file, whose offsets count from its label.
	note := []byte("OLYMPUS\x00MM\x03\x00" + strings.Repeat("?", 18))
	settings := directory{0x101: pixels(preview), 0x102: len(preview)}.write(&note, "MM")
	copy(note[12:], slices.Concat([]byte{0, 1}, bigEndian(0x2020<<16|13, 1, settings, 0)))

	withExif := slices.Insert(slices.Clone(preview), 2, segment(1, "Exif\x00\x00", first("FUJIFILM", nil).tiff())...)
	raf := slices.Concat([]byte("FUJIFILMCCD-RAW 0201FF383501"), make([]byte, 32), []byte("0100"), make([]byte, 20),
		bigEndian(148, len(withExif)), make([]byte, 56), withExif, sensor)

	cr3Head := func(previewAt int) []byte {
		canon := box("uuid\x85\xc0\xb6\x87\x82\x0f\x11\xe0\x81\x11\xf4\xce\x46\x2b\x6a\x48",
			box("CNCV", []byte("CanonCR3_001/00.09.00/00.00.00")),
			box("CMT1", directory{271: "Canon\x00", 272: "Z1\x00", 274: 6}.tiff()), box("CMT2", date.tiff()))
		entry := box("CRAW", make([]byte, 82), box("JPEG", bigEndian(0)))
		samples := box("stbl", box("stsd", bigEndian(0, 1), entry), box("stts", bigEndian(0, 1, 1, 1)),
			box("stsc", bigEndian(0, 1, 1, 1, 1)), box("stsz", bigEndian(0, len(preview), 1)),
			box("co64", bigEndian(0, 1, 0, previewAt)))
		media := box("mdia", box("hdlr", bigEndian(0, 0), []byte("vide"), make([]byte, 13)), box("minf", samples))
		small := box("uuid\xea\xf4\x2b\x5e\x1c\x98\x4b\x88\xb9\xfb\xb7\xdc\x40\x6e\x4d\x16", bigEndian(0, 1),
			box("PRVW", bigEndian(0, 1<<16|16, 16<<16|1, len(thumbnail)), thumbnail))
		return slices.Concat(
			box("ftyp", []byte("crx \x00\x00\x00\x01crx isom")),
			box("moov", canon, box("trak", media)),
			small,
		)
	}

	return map[string][]byte{
		"a.dng": first("Leica", directory{
			50706: "\x01\x04\x00\x00", 330: []directory{mosaic, strip(1, 6, preview), strip(1, 6, thumbnail)},
		}).tiff(),
		"a.cr2": first("Canon", directory{
			256: 96, 257: 64, 259: 6, 273: pixels(preview), 279: len(preview),
			next: with(pointer(thumbnail), next, directory{259: 6, 273: pixels(sensor), 279: len(sensor)}),
		}).file("II*\x00????CR\x02\x00\x00\x00\x00\x00"),
		"a.cr3": append(cr3Head(len(cr3Head(0))+8), box("mdat", preview, sensor)...),
		"a.nef": first("NIKON", directory{254: 1, 330: []directory{with(pointer(preview), 254, 1), mosaic}}).tiff(),
		"a.arw": first("SONY", with(with(pointer(preview), 330, mosaic), next, pointer(thumbnail))).file("II*\x00????"),
		"a.raf": raf,
		"a.orf": append(first("OLYMPUS", directory{34665: with(maps.Clone(date), 37500, string(note))}).
			file("MMOR????"), sensor...),
		"a.rw2": first("Panasonic", directory{0x2e: string(preview), 0x118: pixels(sensor)}).
			file("IIU\x00????\x88\xe7\x74\xd8\xf8\x25\x1d\x4d\x94\x7a\x6e\x77\x82\x2b\x5d\x6a"),
		"a.pef": first(
			"PENTAX",
			with(maps.Clone(mosaic), next, with(pointer(thumbnail), next, pointer(preview))),
		).tiff(),
	}
}

func TestRAWShowsItsLargestPreviewUpright(t *testing.T) {
	preview := jpegOf(quarters(t))
	want, _ := decode(t, jpegWithExif(quarters(t), directory{274: 6}.tiff()), 12)
	for name, whole := range rawFiles(preview, 1<<20) {
		var excerpt []byte
		err := decoder.Read(t.Context(), write(t, name, whole), func(data []byte) error {
			excerpt = slices.Clone(data)
			return nil
		})
		if err != nil || len(excerpt) > len(preview)+1000 {
			t.Fatalf("%s: %d bytes, %v", name, len(excerpt), err)
		}
		p, info := decode(t, excerpt, 12)
		basics := picture.Info{Format: "raw", Width: 64, Height: 96, Taken: time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC)}
		if difference(p, want) > 1 || !sameBasics(info, basics) || !strings.HasSuffix(info.Camera, " Z1") {
			t.Errorf("%s: %.1f levels off, %+v", name, difference(p, want), info)
		}
		if fromWhole, wholeInfo := decode(t, whole, 12); difference(p, fromWhole) > 0 || !cmp.Equal(info, wholeInfo) {
			t.Errorf("%s: the whole file gives %+v", name, wholeInfo)
		}
	}
}

func TestExiftoolFindsTheSamePreviews(t *testing.T) {
	exiftool := tool(t, "exiftool")
	preview := jpegOf(quarters(t))
	// The scan is what the RAF's preview, which has EXIF added, shares with the others.
	scan := preview[bytes.Index(preview, []byte("\xff\xda")):]
	for name, data := range rawFiles(preview, 100) {
		output, err := exec.Command(exiftool, "-a", "-b", "-FileType", "-preview:all", write(t, name, data)).Output()
		kind := strings.ToUpper(filepath.Ext(name)[1:])
		if err != nil || !bytes.HasPrefix(output, []byte(kind)) || !bytes.Contains(output, scan) {
			t.Errorf("%s: %.8q in %d bytes, %v", name, output, len(output), err)
		}
	}
}

func TestRAWWithoutAJPEG(t *testing.T) {
	rgb := bytes.Repeat([]byte{200, 100, 50}, 4*2)
	dng := directory{50706: "\x01\x04\x00\x00", 254: 1, 256: 4, 257: 2, 262: 2, 273: pixels(rgb), 279: len(rgb)}
	p, _ := decode(t, dng.tiff(), 0)
	checkMean(t, p, [3]float64{200, 100, 50}, 0)

	dng[262] = 34892 // The same pixels are now sensor data.
	_, _, err := decoder.DecodeFile(t.Context(), write(t, "a.dng", dng.tiff()), 0)
	if err == nil || err.Error() != "camera RAW without a readable preview is not supported" {
		t.Errorf("got %v", err)
	}
}

func TestRAWThatIsCutInItsPreview(t *testing.T) {
	files := rawFiles(jpegOf(quarters(t)), 0)
	cut := func(name string) string { return write(t, name, files[name][:len(files[name])-100]) }
	if _, info, err := decoder.DecodeFile(t.Context(), cut("a.cr3"), 0); err != nil || info.Width != 16 {
		t.Errorf("with a smaller preview left: %+v, %v", info, err)
	}
	_, _, err := decoder.DecodeFile(t.Context(), cut("a.raf"), 0)
	if _, ok := errors.AsType[*picture.DamagedError](err); !ok {
		t.Errorf("with none left: %v", err)
	}
}

// BenchmarkRAW compares files of 25 MB with their preview, a camera's JPEG, as a file of its own.
func BenchmarkRAW(b *testing.B) {
	preview := load(b, testenv.Data(b, "camera", "Canon_Rebel_XT_350D__MG_9376.JPG"))
	files := rawFiles(preview, 25e6-len(preview))
	files["preview.jpg"] = preview
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := write(b, name, files[name])
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := decoder.DecodeFile(b.Context(), path, picture.WorkingSide); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzRAW(f *testing.F) {
	for _, data := range rawFiles(jpegOf(flat(1, 2, 3)), 0) {
		f.Add(data)
	}
	f.Add([]byte("huedex RAW excerpt\x00" + `{"Uncompressed":true,"Width":1,"Height":1}` + "\nrgb"))
	f.Fuzz(decodeWithoutPanic)
}
