package hevc

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var (
	randomCount = flag.Uint64("random", 16, "the number of random streams")
	writeTo     = flag.String("write", "", "a `folder` to write the random streams to")
)

// No encoder at hand writes tiles, dependent slices, PCM or most of the range extension. But any bytes are
// an arithmetic code for something, so random ones behind random headers make streams that use them all.
func TestRandomStreamsEqualOtherDecoders(t *testing.T) {
	for seed := range *randomCount {
		name, stream := fmt.Sprintf("random-%d.hevc", seed), randomStream(seed)
		if *writeTo == "" {
			checkSum(t, name, stream)
		} else if err := os.WriteFile(filepath.Join(*writeTo, name), stream, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// On these streams FFmpeg and libde265 both depart from the standard, so the sums are our own.
// With FFmpeg's fault copied into this decoder, the first four gave FFmpeg's samples exactly.
func TestRandomStreamsThatOtherDecodersGetWrong(t *testing.T) {
	for seed, want := range map[uint64]string{
		// FFmpeg's scale is wrong from a QP of 50 at 12 bits, and libde265 lets chroma's QP pass 51 (8.6.1).
		30: "abd35b47ffa36802b916b3f6f10a3ec5",
		// For SAO between slices, FFmpeg asks the current slice and not the later one (8.7.3).
		37: "133159c138ce688ca904e04b1804f31e",
		98: "fd394c7a68226317df08419e9f5dd7e6",
		// FFmpeg does not rotate the residual of transquant bypass (8.6.2).
		71: "53e283e51dcbba66ce00d0550638665a",
		// These equal FFmpeg's before deblocking. After it, chroma differs around slices with other settings.
		82: "c272aa94a35c04b1dc0dc02eed9b2f99",
		83: "9720cb6231346fd620e799efff80fc6e",
	} {
		if got, err := sumOf(t.Context(), randomStream(seed)); err != nil || got != want {
			t.Errorf("seed %d: got %s and %v, want %s", seed, got, err, want)
		}
	}
}

// writer writes the headers of a NAL unit. Its methods that choose a value also return it.
type writer struct {
	random *rand.Rand
	data   []byte
	at     int
}

func (w *writer) bits(count, n int) {
	for i := range count {
		if w.at%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.at/8] |= byte(n>>(count-1-i)&1) << (7 - w.at%8)
		w.at++
	}
}

func (w *writer) golombs(numbers ...int) {
	for _, n := range numbers {
		w.bits(2*bits.Len(uint(n+1))-1, n+1)
	}
}

func (w *writer) flag(value bool) bool {
	w.bits(1, count(value))
	return value
}

func (w *writer) anyFlag() bool { return w.flag(w.random.IntN(2) == 1) }

// anyGolomb writes a number below a limit. As a signed code, that lies within half the limit of 0.
func (w *writer) anyGolomb(limit int) int {
	n := w.random.IntN(limit)
	w.golombs(n)
	return n
}

// header ends what was written, and starts anew.
func (w *writer) header() []byte {
	w.flag(true)
	data := w.data
	w.data, w.at = nil, 0
	return data
}

func nalOf(unitType int, body []byte) []byte {
	nal := []byte{byte(unitType << 1), 1}
	for _, b := range body {
		if n := len(nal); b <= 3 && nal[n-1]|nal[n-2] == 0 {
			nal = append(nal, 3)
		}
		nal = append(nal, b)
	}
	return nal
}

func (w *writer) profile() {
	const rangeExtensions, level = 4, 120
	w.bits(8, rangeExtensions)
	w.bits(32, 1<<(31-rangeExtensions))
	w.bits(48, 0)
	w.bits(8, level)
}

func (w *writer) vps() []byte {
	w.bits(32, 0x0c01ffff)
	w.profile()
	w.golombs(0, 0, 0, 0)
	w.bits(6, 0)
	w.golombs(0)
	w.bits(2, 0)
	return nalOf(nalSPS-1, w.header())
}

func (w *writer) sps() []byte {
	w.bits(8, 1)
	w.profile()
	w.golombs(0)
	if chroma := w.anyGolomb(4); chroma == 3 {
		w.flag(false)
	}
	w.golombs(72+8*w.random.IntN(4), 72)
	w.flag(false)
	extraDepth := 2 * w.random.IntN(3)
	w.golombs(extraDepth, extraDepth, 0)
	w.golombs(0, 4, 0, 0) // buffering
	ctuLog := 4 + w.random.IntN(2)
	w.golombs(0, ctuLog-3, 0, ctuLog-2, 0)
	w.anyGolomb(3)
	if scaled := w.anyFlag(); scaled {
		w.scalingLists()
	}
	w.flag(false)
	w.anyFlag() // SAO
	if pcm := w.anyFlag(); pcm {
		w.bits(8, 0x64)
		w.golombs(0, 1)
		w.anyFlag()
	}
	w.rps()
	w.anyFlag() // strong smoothing
	w.bits(10, 0b0_1_1000_0000)
	w.bits(9, w.random.IntN(512)&0b111001010) // the range extension
	return nalOf(nalSPS, w.header())
}

// rps lists pictures that a video would keep, and that a still picture has no use for.
func (w *writer) rps() {
	w.golombs(2, 1, 0, 0) // two sets, of which the first has the picture before
	w.bits(3, 0b0_11)     // and the second follows from it
	w.golombs(0)
	w.bits(4, 0b01_01)
	if hasLongTerm := w.anyFlag(); hasLongTerm {
		w.bits(5*w.anyGolomb(3), 0)
	}
	w.anyFlag()
}

// sliceRPS chooses none of them.
func (w *writer) sliceRPS(f *referencePictureSets) {
	w.bits(f.pocBits+2, 0)
	w.golombs(0, 0)
	if f.hasLongTerm {
		w.golombs(make([]int, 1+min(f.longTerm, 1))...)
	}
	w.bits(count(f.hasTemporalMVP), 0)
}

func (w *writer) scalingLists() {
	if present := w.anyFlag(); !present {
		return
	}
	for size, lists := range [4]int{6, 6, 6, 2} {
		for i := range lists {
			if explicit := w.anyFlag(); !explicit {
				w.anyGolomb(i + 1)
				continue
			}
			for range [4]int{16, 64, 65, 65}[size] {
				w.golombs(w.random.IntN(2))
			}
		}
	}
}

func (w *writer) pps(s *SPS) []byte {
	w.golombs(0, 0)
	w.bits(2, w.random.IntN(4)) // dependent slices, output
	w.bits(3, w.random.IntN(3))
	w.anyFlag() // sign hiding
	w.flag(false)
	w.golombs(0, 0)
	w.anyGolomb(20)
	w.flag(false)
	transformSkip := w.anyFlag()
	if hasQPDelta := w.anyFlag(); hasQPDelta {
		w.anyGolomb(2)
	}
	w.anyGolomb(9)
	w.anyGolomb(9)
	w.anyFlag() // the slices' chroma QP
	w.bits(2, 0)
	transquantBypass := w.flag(w.random.IntN(4) == 0)
	// FFmpeg does not rotate lossless blocks, and differs from libde265 in SAO at the edges of slices.
	suitsFFmpeg := !transquantBypass && !s.hasSAO
	w.tiles()
	w.anyFlag() // filters across slices
	if present := w.anyFlag(); present {
		w.anyFlag()
		w.deblocking()
	}
	if s.scaling != nil {
		w.scalingLists()
	} else {
		w.flag(false)
	}
	w.flag(false)
	w.golombs(0)
	w.anyFlag() // the slices' extension
	w.bits(9, 0b1_1000_0000)
	if transformSkip {
		// libde265 applies scaling lists to larger blocks too, so those come only where FFmpeg can judge.
		w.anyGolomb(1 + 2*count(s.scaling == nil || suitsFFmpeg))
	}
	w.flag(s.is444())
	// libde265 misreads these choices of QP, so they come only where FFmpeg can judge.
	if w.flag(s.Components > 1 && suitsFFmpeg && w.random.IntN(2) == 0) {
		w.anyGolomb(2)
		w.golombs(5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	}
	w.anyGolomb(max(s.Depth-9, 1))
	w.anyGolomb(max(s.Depth-9, 1))
	return nalOf(nalPPS, w.header())
}

func (w *writer) tiles() {
	hasTiles := w.anyFlag()
	w.flag(!hasTiles && w.random.IntN(2) == 0) // WPP
	if !hasTiles {
		return
	}
	w.golombs(1, 1)
	if uniform := w.anyFlag(); !uniform {
		w.anyGolomb(2)
		w.anyGolomb(2)
	}
	w.anyFlag()
}

func (w *writer) deblocking() (off bool) {
	off = w.anyFlag()
	if !off {
		w.anyGolomb(12)
		w.anyGolomb(12)
	}
	return off
}

// segmentHeader is for the segment that follows what a decoder has read.
func (w *writer) segmentHeader(d *decoder, p *pps, dependent bool) []byte {
	first := w.flag(d.next == 0)
	w.flag(false)
	w.golombs(0)
	if !first {
		w.bits(count(p.hasDependentSlices), count(dependent))
		w.bits(indexBits(len(d.tileScan)), d.tileScan[d.next])
	}
	if !dependent {
		w.bits(p.extraSliceBits, 0)
		w.golombs(2)
		w.bits(p.outputBits, 1)
		w.sliceRPS(&d.rps)
		sao := w.random.IntN(2*min(d.Components, 2)) * count(d.hasSAO)
		w.bits(min(d.Components, 2)*count(d.hasSAO), sao)
		w.anyGolomb(12)
		for range 2 * count(p.hasSliceChromaQP) {
			w.anyGolomb(9)
		}
		w.bits(min(len(p.chromaQPOffsetList), 1), 1)
		off := p.deblocking.disabled
		if p.hasSliceDeblocking && w.anyFlag() {
			off = w.deblocking()
		}
		if p.filterAcrossSlices && (sao != 0 || !off) {
			w.anyFlag()
		}
	}
	if p.hasTiles || p.wpp {
		w.golombs(0)
	}
	if p.hasSliceExtension {
		w.bits(8*w.anyGolomb(3), 0x5555)
	}
	return w.header()
}

// stopAt is a context that ends once a decoder has read so many CTUs.
type stopAt struct {
	context.Context
	d    *decoder
	ctus int
}

func (s stopAt) Err() error {
	if s.d.next >= s.ctus {
		return errors.New("the segment should have ended")
	}
	return nil
}

func randomStream(seed uint64) (stream []byte) {
	w := &writer{random: rand.New(rand.NewPCG(seed, 0))}
	nals := [][]byte{w.vps(), w.sps()}
	s, _ := readSPS(rbspOf(nals[1]))
	nals = append(nals, w.pps(s))
	d := &decoder{SPS: s}
	_ = d.read(context.Background(), slices.Values(nals), s.Layout)
	p := d.ppsByID[0]
	_ = d.start(p)
	for !d.isWhole() {
		// A segment that starts inside a tile, or a row of a wavefront, must end in it.
		end := min(d.next+1+w.random.IntN(6), len(d.tileScan))
		for i := d.next + 1; i < end; i++ {
			if t := d.ctus[d.tileScan[i]]; t.startsTile || p.wpp && t.column == 0 {
				end = i
			}
		}
		if seed%4 == 0 {
			end = len(d.tileScan)
		}
		dependent := p.hasDependentSlices && d.next > 0 && !d.ctus[d.tileScan[d.next]].startsTile
		nals = append(nals, w.segment(d, w.segmentHeader(d, p, dependent), end))
	}
	for _, nal := range nals {
		stream = append(append(stream, startCode...), nal...)
	}
	return stream
}

// segment draws the last bytes that the decoder has read again and again, until they end the segment after some CTU.
func (w *writer) segment(d *decoder, header []byte, end int) []byte {
	body := header
	before, cells, ctus := *d, slices.Clone(d.cells), slices.Clone(d.ctus)
	for redraw := len(header); ; {
		body = body[:redraw]
		for range 2000 {
			body = append(body, byte(1+w.random.IntN(254)))
		}
		*d = before
		copy(d.cells, cells)
		copy(d.ctus, ctus)
		err := d.readNAL(stopAt{context.Background(), d, end}, nalOf(nalCRA, body))
		if err == nil && d.next == end {
			return nalOf(nalCRA, body[:d.cabac.position()])
		}
		back := 2
		if d.damaged || w.random.IntN(50) == 0 {
			back += w.random.IntN(2 << w.random.IntN(12))
		}
		redraw = min(max(d.cabac.position()-back, len(header)), len(body))
	}
}
