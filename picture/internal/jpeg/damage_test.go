package jpeg

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/huedex/huedex/picture/internal/format"
)

// find returns where the first segment with a marker starts and ends.
func find(tb testing.TB, data []byte, marker byte) (start, end int) {
	tb.Helper()
	for rest := segments(data[2:]); ; {
		switch found, body := rest.next(); found {
		case marker:
			return len(data) - len(rest) - len(body) - 4, len(data) - len(rest)
		case markerEOI:
			tb.Fatalf("no marker %x", marker)
		}
	}
}

func segment(marker byte, body string) []byte {
	return append([]byte{0xff, marker, byte((len(body) + 2) >> 8), byte(len(body) + 2)}, body...)
}

func TestHarmlessFlawsChangeNothing(t *testing.T) {
	clean := read(t, "testdata/420.jpg")
	tables, _ := find(t, clean, markerDHT)
	frame, _ := find(t, clean, markerSOF0)
	scan, pixels := find(t, clean, markerSOS)
	end := len(clean) - 2
	sameIDs := slices.Clone(clean)
	for i := range 3 {
		sameIDs[frame+10+3*i], sameIDs[scan+5+2*i] = 7, 7
	}
	for name, data := range map[string][]byte{
		"no end marker":  clean[:end],
		"video appended": slices.Concat(clean, []byte("\x00\x00\x00\x18ftypmp42\xff\xda\xff\xc4\x00\x03")),
		"second picture": slices.Concat(clean, read(t, "testdata/gray.jpg")),
		"stray bytes": slices.Concat(clean[:tables], []byte("stray\xff\x00\xff\xd3"),
			clean[tables:end], []byte("stray"), clean[end:]),
		"fill bytes": slices.Concat(clean[:scan], []byte("\xff\xff"), clean[scan:end],
			[]byte("\xff\xff"), clean[end:]),
		"fill before stuffing": slices.Concat(clean[:pixels],
			bytes.ReplaceAll(clean[pixels:], []byte("\xff\x00"), []byte("\xff\xff\x00"))),
		"no Huffman tables": slices.Concat(clean[:tables], clean[scan:]),
		"unused bad table": slices.Concat(clean[:tables],
			segment(markerDHT, "\x13\x03"+string(make([]byte, 18))), clean[tables:]),
		"the same component ids":  sameIDs,
		"band of a baseline scan": slices.Concat(clean[:pixels-3], []byte{0, 0, 0}, clean[pixels:]),
	} {
		for _, side := range sides {
			if got, err := decode(data, side); err != nil || !got.equal(mustDecode(t, clean, side)) {
				t.Errorf("%s changes the picture at side %d (error: %v)", name, side, err)
			}
		}
	}
}

// checkPartial checks that what is there has its true color, and returns the share that is there.
func checkPartial(t *testing.T, got, whole result) (share float64) {
	t.Helper()
	if got.alpha == nil {
		t.Fatal("nothing is transparent")
	}
	var edge, edgeError int
	for i, alpha := range got.alpha {
		share += float64(alpha) / 255 / float64(len(got.alpha))
		for n := range got.planes {
			off := int(got.planes[n][i]) - int(whole.planes[n][i])
			if off = max(off, -off); alpha == 255 && off > 1 {
				t.Fatalf("at %d×%d, pixel %d of plane %d is off by %d", got.width, got.height, i, n, off)
			}
			if alpha != 0 && alpha != 255 {
				edge, edgeError = edge+1, edgeError+off
			}
		}
	}
	// What is left of a pixel looks like the whole, with no gray or black mixed in.
	if edgeError > 16*edge {
		t.Errorf(
			"at %d×%d, the edge of the missing part is off by %d on average",
			got.width,
			got.height,
			edgeError/edge,
		)
	}
	return share
}

func TestWhatIsCutOffIsTransparent(t *testing.T) {
	for _, name := range []string{"420", "420-restarts", "422", "rgb", "ycck"} {
		data := read(t, "testdata/"+name+".jpg")
		_, pixels := find(t, data, markerSOS)
		for _, side := range sides[:5] {
			got := mustDecode(t, data[:(pixels+len(data))/2], side)
			if share := checkPartial(
				t,
				got,
				mustDecode(t, data, side),
			); share < 0.3 || share > 0.6 ||
				got.alpha[0] != 255 {
				t.Errorf("half of %s shows %.2f of the picture at side %d", name, share, side)
			}
		}
	}
}

func TestCutProgressiveFileOnlyLosesDetail(t *testing.T) {
	data := read(t, "testdata/420-progressive.jpg")
	for cut := len(data) / 4; cut < len(data); cut += 97 {
		checkError(t, "a cut file", mustDecode(t, data[:cut], 30), mustDecode(t, data, 30), 8, 1.5)
	}
}

func TestRestartsConfineDamage(t *testing.T) {
	data := read(t, "testdata/420-restarts.jpg")
	from, to := bytes.Index(data, []byte{0xff, markerRST0 + 1}), bytes.Index(data, []byte{0xff, markerRST0 + 2})
	got := mustDecode(t, slices.Concat(data[:from], data[to:]), 0)
	checkPartial(t, got, mustDecode(t, data, 0))
	if first, count := bytes.IndexByte(
		got.alpha,
		0,
	), bytes.Count(
		got.alpha,
		[]byte{0},
	); first != 32*got.width ||
		count != 16*got.width {
		t.Errorf("%d pixels from %d on are missing, want the third row of MCUs", count, first)
	}
}

func TestRefusals(t *testing.T) {
	clean, separate, progressive := read(
		t,
		"testdata/420.jpg",
	), read(
		t,
		"testdata/420-separate.jpg",
	), read(
		t,
		"testdata/420-progressive.jpg",
	)
	frame, _ := find(t, clean, markerSOF0)
	scan, pixels := find(t, clean, markerSOS)
	quantizer, afterQuantizer := find(t, clean, markerDQT)
	with := func(at int, values ...byte) []byte { return slices.Concat(clean[:at], values, clean[at+len(values):]) }
	scans := bytes.Repeat(segment(markerSOS, "\x01\x01\x00\x01\x3f\x00"), maxScans)
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"empty":       {nil, FormatError("no start marker")},
		"header only": {clean[:pixels], errNoPixels},
		"cut header":  {clean[:frame+5], errNoPixels},
		"luma only":   {separate[:len(separate)/2], errNoPixels},
		"zero width":  {with(frame+7, 0, 0), FormatError("the size is zero")},
		"no quantizer": {slices.Concat(clean[:quantizer], clean[afterQuantizer:]),
			FormatError("missing quantization table")},
		"no such code": {with(scan+6, 0x33), errHuffman},
		"18 blocks":    {with(frame+11, 0x44), errScanHeader},
		"arithmetic":   {with(frame+1, 0xc9), format.Unsupported("arithmetic JPEG")},
		"lossless":     {with(frame+1, 0xc3), format.Unsupported("lossless JPEG")},
		"hierarchical": {with(frame+1, 0xc5), format.Unsupported("hierarchical JPEG")},
		"12 bits":      {with(frame+4, 12), format.Unsupported("12-bit JPEG")},
		"many scans": {slices.Concat(progressive[:len(progressive)-2], scans),
			format.Unsupported("JPEG with more than 256 scans")},
	} {
		if _, err := decode(c.data, 0); !errors.Is(err, c.want) {
			t.Errorf("%s: the error is %v, want %v", name, err, c.want)
		}
	}
}

func TestMetadata(t *testing.T) {
	clean := read(t, "testdata/420.jpg")
	first, second := segment(
		markerAPP2,
		"ICC_PROFILE\x00\x01\x02pro",
	), segment(
		markerAPP2,
		"ICC_PROFILE\x00\x02\x02file",
	)
	xmp, exif := segment(markerAPP1, "http://ns.adobe.com/xap/1.0/\x00"), segment(markerAPP1, "Exif\x00\x00II*")
	for want, extra := range map[string][]byte{"II* profile": slices.Concat(xmp, second, exif, first), " ": second} {
		f, err := Open(slices.Concat(clean[:2], extra, clean[2:]))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(f.Metadata.Exif) + " " + string(f.Profile()); got != want {
			t.Errorf("EXIF and profile are %q, want %q", got, want)
		}
	}
}

func TestMemoryFollowsTheResult(t *testing.T) {
	data := read(t, "testdata/420-progressive.jpg")
	frame, _ := find(t, data, markerSOF2)
	copy(data[frame+5:], []byte{12288 >> 8, 0, 16384 >> 8, 0})
	f, err := Open(data)
	if err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustDecode(t, data, 128)
	runtime.ReadMemStats(&after)
	if used, estimate := int64(
		after.TotalAlloc-before.TotalAlloc,
	), f.Memory(
		128,
		96,
	); used > estimate ||
		estimate > 25<<20 {
		t.Errorf("200 megapixels take %d bytes, and the estimate is %d", used, estimate)
	}
}

// checkAnyBytes passes if decoding does not panic, and gives the same whichever way it goes.
func checkAnyBytes(t *testing.T, data []byte, side int) {
	if f, err := Open(data); err == nil && f.Width*f.Height < 1<<18 {
		f.Profile()
		checkWalking(t, "the input", data, side)
	}
}

func TestRandomDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range glob(t, "testdata/*.jpg") {
		for range 100 {
			data := read(t, path)
			for range 1 + random.IntN(4) {
				// Half of the damage falls on the headers.
				data[random.IntN(min(len(data), 200<<(8*random.IntN(2))))] = []byte{0, 0xff,
					byte(random.Uint32())}[random.IntN(3)]
			}
			checkAnyBytes(t, data, sides[random.IntN(len(sides))])
		}
	}
}

func FuzzDecode(f *testing.F) {
	for i, path := range glob(f, "testdata/*.jpg") {
		f.Add(read(f, path), uint8(sides[i%len(sides)]))
	}
	f.Fuzz(func(t *testing.T, data []byte, side uint8) { checkAnyBytes(t, data, int(side)) })
}
