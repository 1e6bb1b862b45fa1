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
	checksum := crc32.ChecksumIEEE(fmt.Append(nil, envelopes()))
	got := fmt.Sprintf("version %d has %d envelopes, %08x", version, len(envelopes()), checksum)
	if want := "version 1 has 580 envelopes, 331cf108"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoColorMatchesATermBetterThanItsEnvelope(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	color := func() colorspace.RGB {
		// Grays and the gamut's corners are as likely as the colors between.
		gray, spread := random.IntN(256), 1<<random.IntN(10)
		channel := func() uint8 { return uint8(min(max(gray+random.IntN(2*spread)-spread, 0), 255)) }
		return colorspace.RGB{R: channel(), G: channel(), B: channel()}
	}
	swatches := make([]descriptor, 1500)
	for i := range swatches {
		swatches[i].paint(0, color())
	}
	var matchers []matcher
	for range 300 {
		c := color()
		matchers = append(matchers, matcherOf(query.Exact(c), true), around(c, 1), painted(c))
	}
	for name := range colorspace.Name(colorspace.NameCount) {
		for _, tone := range []query.Tone{query.Plain, query.Light, query.Dark, query.Pale, query.Vivid, query.Muted} {
			matchers = append(matchers, basicMatcher(query.Basic{Name: name, Tone: tone}, true))
		}
	}
	for _, m := range matchers {
		envelope := envelopes()[envelopeOf(&m)]
		if envelope == (matcher{box: everyColor}) {
			t.Errorf("no envelope bounds %+v", m)
		}
		for i := range swatches {
			own, most := m.match(&swatches[i], 0), envelope.match(&swatches[i], 0)
			if fraction(own-most) > rounding/2 {
				t.Fatalf("%v matches %+v by %d, and its envelope by %d", swatches[i].color(0), m, own, most)
			}
		}
	}
}
