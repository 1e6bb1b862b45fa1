package picture_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif"
)

// decoder reads every format.
var decoder picture.Decoder

func TestMain(m *testing.M) {
	codec := heif.New()
	decoder.TimeLimit = time.Hour // Compiling is slow under the race detector.
	decoder.Codecs = []picture.Codec{codec}
	defer codec.Close()
	m.Run()
}

func load(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// needsCodec reports whether a file failed because the build has no HEIC.
func needsCodec(err error) bool {
	unsupported, ok := errors.AsType[*picture.UnsupportedError](err)
	return ok && unsupported.NeedsCodec
}

// tool returns the path of a program that checks our results from outside.
func tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		testenv.Unavailable(tb, name+" is not installed")
	}
	return path
}

func decode(tb testing.TB, data []byte, side int) (*picture.Picture, picture.Info) {
	tb.Helper()
	p, info, err := decoder.Decode(tb.Context(), data, side)
	if needsCodec(err) {
		tb.Skip(err)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return p, info
}

// difference is the mean distance in levels between two pictures' samples, weighted by alpha.
func difference(a, b *picture.Picture) float64 {
	if a.Width != b.Width || a.Height != b.Height {
		return math.Inf(1)
	}
	sum := 0.0
	for i := range a.R {
		alphaA, alphaB := float64(a.Alpha(i))/255, float64(b.Alpha(i))/255
		for _, pair := range [...][2]uint8{{a.R[i], b.R[i]}, {a.G[i], b.G[i]}, {a.B[i], b.B[i]}} {
			sum += math.Abs(alphaA*float64(pair[0])-alphaB*float64(pair[1])) + 255*math.Abs(alphaA-alphaB)
		}
	}
	return sum / float64(3*a.Pixels())
}

func meanColor(p *picture.Picture) (mean [3]float64) {
	for c, plane := range [...][]uint8{p.R, p.G, p.B} {
		for _, level := range plane {
			mean[c] += float64(level) / float64(len(plane))
		}
	}
	return mean
}

func checkMean(t *testing.T, p *picture.Picture, want [3]float64, tolerance float64) {
	t.Helper()
	got := meanColor(p)
	for c := range got {
		if math.Abs(got[c]-want[c]) > tolerance {
			t.Fatalf("mean color %.1f, want %.1f within %v", got, want, tolerance)
		}
	}
}

func flat(r, g, b uint8) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 16, 16))
	copy(img.Pix, bytes.Repeat([]byte{r, g, b, 255}, 16*16))
	return img
}

func quarters(tb testing.TB) image.Image {
	p, _ := decode(tb, load(tb, "testdata/quarters.png"), 0)
	return p.Image()
}

func bigEndian(numbers ...int) (data []byte) {
	for _, n := range numbers {
		data = binary.BigEndian.AppendUint32(data, uint32(n))
	}
	return data
}

func pngChunk(kind string, body ...[]byte) []byte {
	checked := append([]byte(kind), slices.Concat(body...)...)
	return slices.Concat(bigEndian(len(checked)-4), checked, bigEndian(int(crc32.ChecksumIEEE(checked))))
}

// pngHeaderEnd is where the chunk after IHDR starts.
const pngHeaderEnd = 33

// pngWith encodes an image, with more chunks after the header.
func pngWith(img image.Image, chunks ...[]byte) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return slices.Insert(file.Bytes(), pngHeaderEnd, slices.Concat(chunks...)...)
}

// jpegWith encodes an image, with an application segment.
func jpegWith(img image.Image, app byte, prefix string, body []byte) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, img, &jpeg.Options{Quality: 100})
	return slices.Insert(file.Bytes(), 2, segment(app, prefix, body)...)
}

func segment(app byte, prefix string, body []byte) []byte {
	header := binary.BigEndian.AppendUint16([]byte{0xff, 0xe0 + app}, uint16(2+len(prefix)+len(body)))
	return slices.Concat(header, []byte(prefix), body)
}

func jpegWithExif(img image.Image, block []byte) []byte {
	return jpegWith(img, 1, "Exif\x00\x00", block)
}

func jpegWithProfile(img image.Image, profile []byte) []byte {
	return jpegWith(img, 2, "ICC_PROFILE\x00\x01\x01", profile)
}

func riffChunk(kind string, body ...[]byte) []byte {
	joined := slices.Concat(body...)
	header := binary.LittleEndian.AppendUint32([]byte(kind), uint32(len(joined)))
	return slices.Concat(header, joined, make([]byte, len(joined)%2))
}

func webpOf(width, height int, chunks ...[]byte) []byte {
	header := riffChunk("VP8X", make([]byte, 4), threeBytes(width-1, height-1))
	return riffChunk("RIFF", []byte("WEBP"), header, slices.Concat(chunks...))
}

func threeBytes(numbers ...int) (data []byte) {
	for _, n := range numbers {
		data = append(data, byte(n), byte(n>>8), byte(n>>16))
	}
	return data
}

// directory maps TIFF tags to an int, a string of bytes, one or more directories, or pixels.
type directory map[uint16]any

// next is no real tag. It gives the directory that follows in the chain.
const next = 0

// pixels are stored apart, and their tag holds the offset.
type pixels []byte

func (d directory) tiff() []byte { return d.file("MM\x00*????") }

// file writes the directory after a header, which gives the byte order and has room for an offset.
func (d directory) file(header string) []byte {
	file := []byte(header)
	first := d.write(&file, header)
	copy(file[4:], longs(header, first))
	return file
}

func orderOf(header string) binary.AppendByteOrder {
	if header[0] == 'I' {
		return binary.LittleEndian
	}
	return binary.BigEndian
}

func longs(header string, numbers ...int) (data []byte) {
	for _, n := range numbers {
		data = orderOf(header).AppendUint32(data, uint32(n))
	}
	return data
}

func (d directory) write(file *[]byte, header string) (offset int) {
	const text, long, undefined = 2, 4, 7
	order := orderOf(header)
	var entries []byte
	following := 0
	for _, tag := range slices.Sorted(maps.Keys(d)) {
		kind, size := uint16(long), 4
		var values []byte
		switch field := d[tag].(type) {
		case int:
			values = longs(header, field)
		case directory:
			if tag == next {
				following = field.write(file, header)
				continue
			}
			values = longs(header, field.write(file, header))
		case []directory:
			for _, child := range field {
				values = append(values, longs(header, child.write(file, header))...)
			}
		case pixels:
			values = longs(header, len(*file))
			*file = append(*file, field...)
		case string:
			kind, size, values = undefined, 1, []byte(field)
			if tag == 271 || tag == 272 {
				kind = text
			}
		}
		entries = order.AppendUint16(order.AppendUint16(entries, tag), kind)
		entries = append(entries, longs(header, len(values)/size)...)
		if len(values) <= 4 {
			entries = append(entries, append(values, 0, 0, 0, 0)[:4]...)
		} else {
			entries = append(entries, longs(header, len(*file))...)
			*file = append(*file, values...)
		}
	}
	offset = len(*file)
	*file = slices.Concat(order.AppendUint16(*file, uint16(len(entries)/12)), entries, longs(header, following))
	return offset
}

// tiffWith encodes an image as plain RGBA, with more or other fields.
func tiffWith(img image.Image, more directory) []byte {
	rgba := picture.FromImage(img, 0).Image()
	d := directory{
		256: rgba.Rect.Dx(),
		257: rgba.Rect.Dy(),
		258: 8,
		262: 2,
		273: pixels(rgba.Pix),
		277: 4,
		279: len(rgba.Pix),
		338: 2,
	}
	maps.Copy(d, more)
	return d.tiff()
}

// iccProfile makes a profile of one gamma and, unless it is for gray, of the XYZ of three primaries.
func iccProfile(gamma float64, primaries ...[3]float64) []byte {
	fixed := func(xyz [3]float64) []byte {
		return bigEndian(int(xyz[0]*65536), int(xyz[1]*65536), int(xyz[2]*65536))
	}
	curve := slices.Concat([]byte("curv"), bigEndian(0, 1, int(math.Round(gamma*256))<<16))
	tags, space := map[string][]byte{}, ""
	for i, xyz := range primaries {
		tags["rgb"[i:i+1]+"XYZ"] = slices.Concat([]byte("XYZ "), bigEndian(0), fixed(xyz))
		tags["rgb"[i:i+1]+"TRC"], space = curve, "RGB "
	}
	if space == "" {
		tags["kTRC"] = curve
	}
	header := make([]byte, 128)
	copy(header[8:], "\x02\x10\x00\x00mntr"+cmp.Or(space, "GRAY")+"XYZ ")
	copy(header[36:], "acsp")
	copy(header[68:], fixed([3]float64{0.9642, 1, 0.8249}))
	table, bodies := bigEndian(len(tags)), []byte(nil)
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		table = slices.Concat(table, []byte(name), bigEndian(132+12*len(tags)+len(bodies), len(tags[name])))
		bodies = append(bodies, tags[name]...)
	}
	return slices.Concat(bigEndian(128+len(table)+len(bodies)), header[4:], table, bodies)
}

func adobeRGBProfile() []byte {
	return iccProfile(
		2.2,
		[3]float64{0.60974, 0.31111, 0.01947},
		[3]float64{0.20528, 0.62567, 0.06087},
		[3]float64{0.14919, 0.06322, 0.74457},
	)
}
