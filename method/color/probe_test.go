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
func TestProbesChangeOnlyWithTheAcceleratorVersion(t *testing.T) {
	got := fmt.Sprintf("version %d has %d probes, %08x", colorMethod{}.Column().AcceleratorVersion, len(probes()), crc32.ChecksumIEEE(fmt.Append(nil, probes())))
	if want := "version 3 has 437 probes, 01380440"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoColorMatchesATermBetterThanItsProbe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	color := func() colorspace.RGB {
		// Grays and the gamut's corners are as likely as the colors between.
		gray, spread := random.IntN(256), 1<<random.IntN(10)
		channel := func() uint8 { return uint8(min(max(gray+random.IntN(2*spread)-spread, 0), 255)) }
		return colorspace.RGB{R: channel(), G: channel(), B: channel()}
	}
	swatches := make([]descriptor, 1500)
	for i := range swatches {
		var p patch
		p.setColor(color(), false)
		swatches[i].setColor(0, &p)
	}
	var matchers []matcher
	for range 300 {
		c := color()
		matchers = append(matchers, matcherOf(query.Exact(c), true), around(c, 1), painted(c))
	}
	for name := range colorspace.Name(colorspace.NameCount) {
		for _, tone := range []query.Tone{query.Plain, query.Light, query.Dark, query.Pale, query.Vivid} {
			matchers = append(matchers, within(query.Basic{Name: name, Tone: tone}, true))
		}
	}
	for _, m := range matchers {
		probe := probes()[probeOf(&m)]
		if probe == (matcher{box: everyColor}) {
			t.Errorf("no probe bounds %+v", m)
		}
		for i := range swatches {
			if own, most := m.match(&swatches[i], 0), probe.match(&swatches[i], 0); fraction(own-most) > rounding/2 {
				t.Fatalf("%v matches %+v by %d, and its probe by %d", swatches[i].color(0), m, own, most)
			}
		}
	}
}
