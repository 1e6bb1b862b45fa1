package icc

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/kovidgoyal/imaging/prism/meta/icc"

	"github.com/huedex/huedex/internal/testing/testenv"
)

func noise() Planes {
	samples := make([]uint8, 3<<12)
	_, _ = rand.NewChaCha8([32]byte{}).Read(samples)
	return Planes{R: samples[:1<<12], G: samples[1<<12 : 2<<12], B: samples[2<<12:]}
}

func worstDifference(a, b Planes) (worst int) {
	others := slices.Concat(b.R, b.G, b.B)
	for i, level := range slices.Concat(a.R, a.G, a.B) {
		worst = max(worst, int(level)-int(others[i]), int(others[i])-int(level))
	}
	return worst
}

func profileOf(tb testing.TB, space string) []byte {
	data, err := os.ReadFile(testenv.Data(tb, "formats", "prism-icc", "pizza-rgb8-"+space+".jpg"))
	if err != nil {
		tb.Fatal(err)
	}
	// These profiles fit in one segment, and start with their size.
	_, profile, _ := bytes.Cut(data, []byte("ICC_PROFILE\x00\x01\x01"))
	return profile[:binary.BigEndian.Uint32(profile)]
}

func TestTablesEqualThePipeline(t *testing.T) {
	for _, space := range []string{"adobergb", "displayp3", "prophotorgb"} {
		got, want, data := noise(), noise(), profileOf(t, space)
		profile, _ := icc.DecodeProfile(bytes.NewReader(data))
		pipeline, _ := profile.CreateTransformerToSRGB(intent, true, 3, true, false, true)
		evaluate(pipeline)(want)
		if !new(Cache).ConvertICC(got, data) || worstDifference(got, want) > 1 {
			t.Errorf("%s is up to %d levels off", space, worstDifference(got, want))
		}
	}
}

func TestSpacesEqualTheirProfiles(t *testing.T) {
	var cache Cache
	for name, space := range map[string]Space{"adobergb": AdobeRGB(), "displayp3": CICP(12, 13), "srgb": CICP(1, 13)} {
		got, want := noise(), noise()
		cache.Convert(got, space)
		cache.ConvertICC(want, profileOf(t, name))
		if worst := worstDifference(got, want); worst > 2 || name == "srgb" && worst > 0 {
			t.Errorf("%s is up to %d levels off", name, worst)
		}
	}
}

func TestLevelsSurviveLinearLight(t *testing.T) {
	for level := range 256 {
		if got := srgbLevels()[int(fullLight*decodeSRGB(float64(level)/255)+0.5)]; int(got) != level {
			t.Errorf("level %d comes back as %d", level, got)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	var cache Cache
	for i := range 1000 {
		cache.ConvertICC(Planes{}, []byte{byte(i), byte(i >> 8)})
	}
	if n := len(cache.conversions); n == 0 || n > maxCachedBytes/minCost {
		t.Errorf("%d conversions are kept", n)
	}
}

func BenchmarkConvertICC(b *testing.B) {
	for _, space := range []string{"srgb", "displayp3"} {
		profile, p, cache := profileOf(b, space), noise(), new(Cache)
		b.Run(space+"/first", func(b *testing.B) {
			for b.Loop() {
				new(Cache).ConvertICC(p, profile)
			}
		})
		b.Run(space+"/cached", func(b *testing.B) {
			for b.Loop() {
				cache.ConvertICC(p, profile)
			}
		})
	}
}
