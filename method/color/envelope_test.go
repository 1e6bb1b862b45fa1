package color

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// An accelerator may be built on one machine and read on another.
func TestEnvelopesChangeOnlyWithTheAcceleratorVersion(t *testing.T) {
	version := colorMethod{}.Column().AcceleratorVersion
	checksum := crc32.ChecksumIEEE(fmt.Append(nil, envelopes(), sums, storedNames()[0].tally))
	got := fmt.Sprintf("version %d has %d envelopes, %08x", version, len(envelopes()), checksum)
	if want := "version 4 has 1653 envelopes, c179c2f4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// randomColor is as likely to be a gray or a corner of the gamut as a color between.
func randomColor(random *rand.Rand) colorspace.RGB {
	gray := random.IntN(256)
	spread := 1 << random.IntN(10)
	channel := func() uint8 { return uint8(min(max(gray+random.IntN(2*spread)-spread, 0), 255)) }
	return colorspace.RGB{R: channel(), G: channel(), B: channel()}
}

func TestNoColorMatchesATermBetterThanItsEnvelope(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	swatches := make([]descriptor, 1500)
	for i := range swatches {
		swatches[i].paint(0, randomColor(random))
	}
	check := func(m matcher, kinds ...int) {
		for _, kind := range kinds {
			envelope := envelopeOf(&m, kind).matcher
			if envelope == (matcher{box: everyColor}) {
				t.Errorf("no envelope of kind %d bounds %+v", kind, m)
			}
			for i := range swatches {
				own, most := m.match(&swatches[i], 0), envelope.match(&swatches[i], 0)
				if fraction(own-most) > rounding/2 {
					t.Fatalf("%v matches %+v by %d, and its envelope by %d", swatches[i].color(0), m, own, most)
				}
			}
		}
	}
	for range 300 {
		c := randomColor(random)
		check(matcherOf(query.Exact(c), true), peakMaximum, shareMaximum, bandMaxima)
		check(around(c, exampleLooseness), shareMaximum)
		check(painted(c), bandMaxima)
	}
	for name := range colorspace.Name(colorspace.NameCount) {
		for _, tone := range []query.Tone{query.Plain, query.Light, query.Dark, query.Pale, query.Vivid, query.Muted} {
			check(basicMatcher(query.Basic{Name: name, Tone: tone}, true), peakMaximum, shareMaximum, bandMaxima)
		}
	}
}
