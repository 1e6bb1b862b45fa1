package ingest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/moments"
)

func cameraJPEG(level byte, taken string) []byte {
	img := image.NewGray(image.Rect(0, 0, 640, 480))
	copy(img.Pix, bytes.Repeat([]byte{level}, len(img.Pix)))
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, img, nil); err != nil {
		panic(err)
	}
	exif := "Exif\x00\x00" + exifOf(taken)
	segment := append(binary.BigEndian.AppendUint16([]byte("\xff\xe1"), uint16(len(exif)+2)), exif...)
	return slices.Insert(encoded.Bytes(), 2, segment...)
}

// cameraRAW returns a Fujifilm RAF file, whose header points to its preview.
func cameraRAW(level byte, taken string) []byte {
	const headerSize, sensorSize = 148, 100_000
	preview := cameraJPEG(level, taken)
	header := make([]byte, headerSize)
	copy(header, "FUJIFILMCCD-RAW 0201")
	binary.BigEndian.PutUint32(header[84:], headerSize)
	binary.BigEndian.PutUint32(header[88:], uint32(len(preview)))
	return slices.Concat(header, preview, make([]byte, sensorSize))
}

func xmp(keyword string, rating int) []byte {
	return fmt.Appendf(nil, `<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmp:Rating="%d" xmp:CreateDate="2020-02-03T04:05:06">
<dc:subject><rdf:Bag><rdf:li>%s</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>`, rating, keyword)
}

func withXMP(file, packet []byte) []byte {
	return withChunk(file, "iTXt", "XML:com.adobe.xmp\x00\x00\x00\x00\x00"+string(packet))
}

// hasFacts checks the first keyword, the rating and the RAW extension of a picture.
func (l *library) hasFacts(name string, want ...string) {
	l.t.Helper()
	properties := l.pictures()[name].Properties
	same(l.t, want, []string{properties.First(Keyword), properties.First(Rating), properties.First(RAW)})
}

func TestSidecarIsFollowed(t *testing.T) {
	l := newLibrary(t)
	l.save("a.png", withXMP(gray(1, ""), xmp("embedded", 1)))
	l.sync()
	l.tag("a.png")
	l.hasFacts("a.png", "embedded", "1", "")
	same(t, time.Date(2020, 2, 3, 4, 5, 6, 0, time.UTC), l.pictures()["a.png"].Taken)

	for i, name := range []string{"a.XMP", "a.XMP", "a.png.xmp"} {
		l.save(name, xmp(name, 2+i))
		l.settle(name)
		same(t, Report{Updated: 1}, l.sync())
		l.hasFacts("a.png", name, fmt.Sprint(2+i), "")
	}
	l.save("a.png.xmp", xmp("cut", 5)[:200])
	same(t, []string{"damaged"}, kinds(l.sync()))
	l.hasFacts("a.png", "embedded", "1", "")

	l.move("a.png", "new/b.png")
	l.save("new/b.xmp", xmp("moved", 5))
	same(t, Report{Moved: 1}, l.sync())
	l.hasFacts("new/b.png", "moved", "5", "")
	l.remove("new/b.xmp")
	same(t, Report{Updated: 1}, l.sync())
	l.hasFacts("new/b.png", "embedded", "1", "")
	l.has(notes{"new/b.png": "a.png"})
}

func TestRAWAndItsJPEGAreOneShot(t *testing.T) {
	l := newLibrary(t)
	raw := cameraRAW(100, monday)
	l.save("a.RAF", raw)
	l.save("a.RAF.xmp", xmp("heron", 4))
	same(t, Report{Added: 1}, l.sync())
	same(t, int64(len(raw)), l.pictures()["a.RAF"].Bytes)
	l.tag("a.RAF")

	l.save("a.JPG", cameraJPEG(110, monday))
	l.settle("a.JPG")
	same(t, Report{Updated: 1}, l.sync())
	l.has(notes{"a.JPG": "a.RAF"})
	l.hasFacts("a.JPG", "heron", "4", "RAF")
	read := 0
	same(t, Report{Unchanged: 1}, l.syncWith(Request{Progress: func(p Progress) { read = p.Total }}))
	same(t, 0, read)

	l.remove("a.JPG")
	same(t, Report{Updated: 1}, l.sync())
	l.has(notes{"a.RAF": "a.RAF"})
	l.hasFacts("a.RAF", "heron", "4", "")

	// The RAW file joins a JPEG that is already indexed, and then both move.
	l.save("exports/a.jpg", cameraJPEG(110, monday))
	l.sync()
	l.move("a.RAF", "exports/a.RAF")
	same(t, Report{Updated: 1}, l.sync())
	l.move("exports", "kept")
	same(t, Report{Moved: 1}, l.sync())
	l.has(notes{"kept/a.jpg": "a.RAF"})

	l.remove("kept/a.RAF")
	same(t, Report{Updated: 1}, l.sync())
	l.hasFacts("kept/a.jpg", "", "", "")
}

func TestRAWStandsAloneBesideAnotherShotOrADamagedJPEG(t *testing.T) {
	l := newLibrary(t)
	l.save("a.RAF", cameraRAW(100, monday))
	l.save("a.JPG", cameraJPEG(200, friday))
	l.save("b.RAF", cameraRAW(50, monday))
	l.save("b.JPG", nil)
	l.sync()
	l.has(notes{"a.RAF": "", "a.JPG": "", "b.RAF": ""})
	l.hasFacts("a.JPG", "", "", "")
}

func TestPicturesOfAnEarlierRevisionAreDescribedOnceMore(t *testing.T) {
	l := newLibrary(t)
	l.describeWith(moments.Definition)
	for i, name := range []string{"here/a.png", "here/b.png", "drive/c.png"} {
		l.save(name, withXMP(gray(50*(i+1), ""), xmp("heron", 3)))
	}
	l.sync("here", "drive")
	l.tag("here/a.png", "here/b.png", "drive/c.png")
	descriptors := func(name string) []store.Descriptor {
		stored, err := store.Read(t.Context(), l.Store, func(view store.View) ([]store.Descriptor, error) {
			return l.storedDescriptors(view, l.pictures()[name].ID)
		})
		must(t, err)
		return stored
	}
	want := [][]store.Descriptor{descriptors("here/a.png"), descriptors("here/b.png"), descriptors("drive/c.png")}

	earlier := store.Batch{Notes: []store.Note{{Kind: settings, Key: "revision"}}}
	blank := []store.Descriptor{{Column: l.Columns[0].Column, Bytes: make([]byte, l.Columns[0].Width)}}
	for _, record := range l.pictures() {
		record.Stamp++
		record.Properties = store.Tags{}
		earlier.Puts = append(earlier.Puts, store.Put{Record: record, Descriptors: blank})
	}
	_, err := l.Store.Apply(t.Context(), &earlier)
	must(t, err)

	l.move("here/b.png", "here/moved.png")
	l.move("drive", "unplugged")
	same(t, Report{Updated: 1, Moved: 1, Offline: []string{l.path("drive")}}, l.syncWith(Request{}))
	same(t, blank, descriptors("drive/c.png"))
	l.move("unplugged", "drive")
	same(t, Report{Updated: 1, Unchanged: 2}, l.syncWith(Request{}))
	for i, name := range []string{"here/a.png", "here/moved.png", "drive/c.png"} {
		same(t, want[i], descriptors(name))
		l.hasFacts(name, "heron", "3", "")
	}
	same(t, Report{Unchanged: 3}, l.syncWith(Request{}))
	l.has(notes{"here/a.png": "here/a.png", "here/moved.png": "here/b.png", "drive/c.png": "drive/c.png"})
}
