package picture_test

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/gif"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/huedex/huedex/picture"
)

func pngOf(width, height int, colorType byte, compressed []byte) []byte {
	return slices.Concat(
		[]byte("\x89PNG\r\n\x1a\n"),
		pngChunk(
			"IHDR",
			bigEndian(width, height),
			[]byte{8, colorType, 0, 0, 0},
		),
		pngChunk("IDAT", compressed),
		pngChunk("IEND"),
	)
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHugeHeadersAreRefused(t *testing.T) {
	const n = 65000
	resize := func(data []byte, marker string, skip int, size []byte) []byte {
		copy(data[bytes.Index(data, []byte(marker))+skip:], size)
		return data
	}
	for name, data := range map[string][]byte{
		"PNG":      pngOf(n, n, 6, nil),
		"wide PNG": pngOf(400_000_000, 1, 6, nil),
		"JPEG":     resize(jpegWithExif(flat(1, 2, 3), nil), "\xff\xc0", 5, bigEndian(n<<16|n)),
		"GIF":      []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
		"WebP":     webpOf(n, n, sample(t, "lossy.webp")[12:]),
		"TIFF":     tiffWith(flat(1, 2, 3), directory{256: n, 257: n}),
		"BMP":      bmpOf(n, n, 24, 0, nil, ""),
		"AVIF":     resize(sample(t, "quarters.avif"), "ispe", 8, bigEndian(n, n)),
	} {
		var err error
		used := allocated(func() { _, _, err = decoder.Decode(t.Context(), data, picture.WorkingSide) })
		if _, ok := errors.AsType[*picture.LimitError](err); !ok || !picture.IsFault(err) || used > 1<<20 {
			t.Errorf("%s: %v after allocating %d bytes", name, err, used)
		}
	}
}

func TestSmallBudgetRefusesFromTheHeader(t *testing.T) {
	const n = 4000
	small := &picture.Decoder{Codecs: decoder.Codecs, MaxMemory: 32 << 20}
	losslessHeader := binary.LittleEndian.AppendUint32([]byte{0x2f}, (n-1)|(n-1)<<14)
	understated := sample(t, "large.avif")
	copy(understated[bytes.Index(understated, []byte("ispe"))+8:], bigEndian(8, 8))
	for name, c := range map[string]struct {
		decoder *picture.Decoder
		data    []byte
	}{
		"lossless WebP": {small, riffChunk("RIFF", []byte("WEBP"),
			riffChunk("VP8L", losslessHeader, make([]byte, 8)))},
		"a WebP's canvas":  {small, webpOf(n, n, sample(t, "lossy.webp")[12:])},
		"GIF":              {small, []byte("GIF89a\xa0\x0f\xa0\x0f\x00\x00\x00")},
		"BMP":              {small, bmpOf(n, n, 8, 1, redLevels, "\x00\x01")},
		"JPEG in TIFF":     {small, tiffWith(flat(1, 2, 3), directory{256: n, 257: n, 259: 7})},
		"AVIF":             {&picture.Decoder{Codecs: decoder.Codecs, MaxMemory: 200 << 20}, sample(t, "large.avif")},
		"understated AVIF": {&picture.Decoder{Codecs: decoder.Codecs, MaxPixels: 1e6}, understated},
	} {
		var err error
		used := allocated(func() { _, _, err = c.decoder.Decode(t.Context(), c.data, picture.WorkingSide) })
		if _, ok := errors.AsType[*picture.LimitError](err); !ok || used > 1<<20 {
			t.Errorf("%s: %v after allocating %d bytes", name, err, used)
		}
	}
}

func TestBloatedXMPKeepsItsKeywordsInLittleMemory(t *testing.T) {
	history := "<ps:DocumentAncestors><rdf:Bag>" + strings.Repeat("<rdf:li>0123456789ABCDEF</rdf:li>", 30_000) +
		"</rdf:Bag></ps:DocumentAncestors>"
	data := tiffWith(flat(1, 2, 3), directory{700: string(xmpOf("", history+"<dc:subject>kept</dc:subject>"))})
	var info picture.Info
	used := allocated(func() { info = inspect(t, data) })
	if !slices.Equal(info.Keywords, []string{"kept"}) || used > 12*uint64(len(data)) {
		t.Errorf("%q after allocating %d bytes for %d", info.Keywords, used, len(data))
	}
}

func TestTimeLimitStopsEveryFormat(t *testing.T) {
	hasty := &picture.Decoder{TimeLimit: -1}
	var still bytes.Buffer
	_ = gif.Encode(&still, flat(1, 2, 3), nil)
	files := [][]byte{still.Bytes(), bmpOf(1, 1, 24, 0, nil, "abcd"), bmpOf(1, 1, 16, 0, nil, "abcd")}
	for _, name := range []string{"xyb.jpg", "quarters.png", "lossy.webp", "lossless.webp", "tiled.tif", "runs.bmp"} {
		files = append(files, sample(t, name))
	}
	for _, data := range files {
		_, _, err := hasty.Decode(t.Context(), data, 8)
		if limit, ok := errors.AsType[*picture.LimitError](err); !ok || !limit.Timeout() {
			t.Errorf("%.12q: %v", data, err)
		}
	}
}

func TestLargePNGIsNeverHeldWhole(t *testing.T) {
	const side = 3000
	var compressed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&compressed, zlib.BestSpeed)
	row := append([]byte{0}, bytes.Repeat([]byte{10, 20, 30}, side)...)
	for range side {
		_, _ = w.Write(row)
	}
	_ = w.Close()
	data := pngOf(side, side, 2, compressed.Bytes())
	var p *picture.Picture
	if used := allocated(func() { p, _ = decode(t, data, picture.WorkingSide) }); used > 1<<20 {
		t.Errorf("allocated %d bytes", used)
	}
	checkMean(t, p, [3]float64{10, 20, 30}, 0.01)
}

// noisePNG is too large for the first read of a file.
func noisePNG() []byte {
	img := image.NewGray(image.Rect(0, 0, 400, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	return pngWith(img)
}

func TestReadGivesTheFileWithinTheLimit(t *testing.T) {
	for _, data := range [][]byte{sample(t, "quarters.png"), noisePNG()} {
		path, size := write(t, "picture", data), int64(len(data))
		same := func(got []byte) error {
			if !bytes.Equal(got, data) {
				return errors.New("other bytes")
			}
			return nil
		}
		for _, limit := range []int64{size, size - 1} {
			d := &picture.Decoder{MaxBytes: limit}
			for _, err := range []error{
				d.Read(t.Context(), path, same), d.ReadFrom(t.Context(), bytes.NewReader(data), same),
			} {
				if _, refused := errors.AsType[*picture.LimitError](
					err,
				); refused != (limit < size) ||
					!refused && err != nil {
					t.Errorf("%d bytes with a limit of %d: %v", size, limit, err)
				}
			}
		}
	}
}

func TestOnlyTheStartOfAVideoIsRead(t *testing.T) {
	const video = "\x00\x00\x00\x14ftypqt  "
	d, unused := &picture.Decoder{MaxBytes: 1 << 20}, func([]byte) error { return nil }
	path := write(t, "clip.jpg", []byte(video))
	if err := os.Truncate(path, 1<<26); err != nil {
		t.Fatal(err)
	}
	endless := io.MultiReader(bytes.NewReader([]byte(video)), rand.NewChaCha8([32]byte{}))
	for _, err := range []error{d.Read(t.Context(), path, unused), d.ReadFrom(t.Context(), endless, unused)} {
		if !errors.Is(err, picture.ErrNotPicture) {
			t.Errorf("got %v", err)
		}
	}
}

func TestTroubleAroundAFileIsNotItsFault(t *testing.T) {
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := decoder.Decode(canceled, noisePNG(), 0); !errors.Is(err, context.Canceled) || picture.IsFault(err) {
		t.Errorf("canceled: %v", err)
	}
	if _, _, err := decoder.DecodeFile(
		t.Context(),
		"testdata/absent.png",
		0,
	); !errors.Is(err, os.ErrNotExist) ||
		picture.IsFault(err) {
		t.Errorf("absent: %v", err)
	}
}

func TestFileThatShrinksWhileItWaits(t *testing.T) {
	holder, path := write(t, "a.png", noisePNG()), write(t, "b.png", noisePNG())
	synctest.Test(t, func(t *testing.T) {
		d, result := &picture.Decoder{Memory: 1}, make(chan error)
		err := d.Read(t.Context(), holder, func([]byte) error {
			go func() { result <- d.Read(t.Context(), path, func([]byte) error { return nil }) }()
			synctest.Wait()
			return os.Truncate(path, 100_000)
		})
		if shrank := <-result; err != nil || shrank == nil || picture.IsFault(shrank) {
			t.Errorf("got %v and %v", err, shrank)
		}
	})
}

// fakeCodec takes over PNG.
type fakeCodec struct {
	memory int64
	work   func()
}

func (fakeCodec) Decodes(format string) bool { return format == "png" }

func (c fakeCodec) Open(context.Context, string, []byte, int) (*picture.Source, error) {
	decode := func(context.Context) (*picture.Planes, error) {
		c.work()
		return &picture.Planes{Width: 1, Height: 1, R: []uint8{0}, G: []uint8{0}, B: []uint8{0}}, nil
	}
	return &picture.Source{Width: 1, Height: 1, Memory: c.memory, Decode: decode}, nil
}

func TestWorkersShareOneBudget(t *testing.T) {
	path := write(t, "a.png", noisePNG())
	for memory, want := range map[int64]int32{3 << 20: 3, 1 << 25: 1} {
		synctest.Test(t, func(t *testing.T) {
			var running atomic.Int32
			d := &picture.Decoder{Memory: 12 << 20, Codecs: []picture.Codec{fakeCodec{memory, func() {
				running.Add(1)
				time.Sleep(time.Second)
			}}}}
			var workers sync.WaitGroup
			for range 20 {
				workers.Go(func() {
					if _, _, err := d.DecodeFile(t.Context(), path, 0); err != nil {
						t.Error(err)
					}
				})
			}
			if synctest.Wait(); running.Load() != want {
				t.Errorf("%d jobs of %d bytes at once, want %d", running.Load(), memory, want)
			}
			workers.Wait()
		})
	}
}

func TestPanicCostsOneFile(t *testing.T) {
	d := &picture.Decoder{Memory: 1, Codecs: []picture.Codec{fakeCodec{1 << 20, func() { panic("a bug") }}}}
	if _, _, err := d.Decode(t.Context(), sample(t, "quarters.png"), 0); !picture.IsFault(err) {
		t.Errorf("got %v", err)
	}
	if _, _, err := d.Decode(t.Context(), sample(t, "lossy.webp"), 0); err != nil {
		t.Error(err)
	}
}
