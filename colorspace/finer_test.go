package colorspace_test

import (
	"math"
	"testing"

	"github.com/huedex/huedex/colorspace"
)

func TestEachFinerNameHoldsItsTypicalColor(t *testing.T) {
	for name := range colorspace.FinerName(colorspace.FinerCount) {
		region := name.Region()
		if match := region.Match(name.RGB().OKLab().Polar()); match < 0.5 {
			t.Errorf("%s matches its own %s by %.2f", name, name.RGB().Hex(), match)
		}
		if found, ok := colorspace.FinerNamed(name.String()); !ok || found != name {
			t.Errorf("looking up %s gives %s, %v", name, found, ok)
		}
	}
}

func TestFinerNamesMeanWhatPeopleMean(t *testing.T) {
	for _, c := range []struct {
		name       string
		is, isNone colorspace.RGB
	}{
		{"navy", colorspace.RGB{R: 0x1b, G: 0x24, B: 0x4a}, colorspace.RGB{R: 0x20, G: 0x40, B: 0xe0}},
		{"khaki", colorspace.RGB{R: 0xaa, G: 0xa0, B: 0x66}, colorspace.RGB{R: 0xf0, G: 0xe6, B: 0x20}},
		{"olive", colorspace.RGB{R: 0x6b, G: 0x70, B: 0x30}, colorspace.RGB{R: 0x10, G: 0x90, B: 0x50}},
		{"skyblue", colorspace.RGB{R: 0x75, G: 0xbb, B: 0xf0}, colorspace.RGB{R: 0x1b, G: 0x24, B: 0x4a}},
	} {
		name, _ := colorspace.FinerNamed(c.name)
		region := name.Region()
		is := region.Match(c.is.OKLab().Polar())
		isNone := region.Match(c.isNone.OKLab().Polar())
		if is < 0.6 || isNone > 0.15 {
			t.Errorf("%s matches %s by %.2f and %s by %.2f", c.name, c.is.Hex(), is, c.isNone.Hex(), isNone)
		}
	}
}

func TestBlackAndWhiteAreAHundredApart(t *testing.T) {
	white := colorspace.RGB{R: 255, G: 255, B: 255}
	if difference := white.CIEDE2000(colorspace.RGB{}); math.Abs(difference-100) > 0.01 {
		t.Errorf("the difference is %v", difference)
	}
}
