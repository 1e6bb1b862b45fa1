// Package icc converts pictures to sRGB, from an ICC profile or a color
// space that is given by its numbers. Colors outside sRGB are clipped.
package icc

import (
	"hash/maphash"
	"sync"

	"github.com/huedex/huedex/picture/internal/shrink"
)

// Planes are the channels of a picture, which a conversion changes in place.
type Planes = shrink.Planes

// conversion is nil for a profile that cannot be used.
type conversion func(Planes)

func keep(Planes) {}

// A library has a few profiles, so a cache that overflows simply starts again.
const (
	maxCachedBytes = 8 << 20
	// minCost is the size of a conversion's own tables.
	minCost = 32 << 10
)

// Cache keeps conversions for the next picture. The zero value is ready, and
// safe for concurrent use.
type Cache struct {
	mutex       sync.Mutex
	conversions map[key]func() conversion
	bytes       int
}

type key struct {
	profile uint64
	inks    bool
	space   Space
}

var profileSeed = sync.OnceValue(maphash.MakeSeed)

func (c *Cache) get(k key, cost int, build func() conversion) conversion {
	c.mutex.Lock()
	cached := c.conversions[k]
	if cached == nil {
		c.bytes += minCost + cost
		if c.conversions == nil || c.bytes > maxCachedBytes {
			c.conversions = map[key]func() conversion{}
			c.bytes = minCost + cost
		}
		cached = sync.OnceValue(build)
		c.conversions[k] = cached
	}
	c.mutex.Unlock()
	return cached()
}

// ConvertICC converts from an ICC profile. It reports false, and changes nothing,
// when the profile is absent, damaged, or for other channels than p has.
func (c *Cache) ConvertICC(p Planes, profile []byte) bool {
	if len(profile) == 0 || len(profile) > MaxProfileSize {
		return false
	}
	defer func() { _ = recover() }()
	inks := p.Black != nil
	convert := c.get(key{profile: maphash.Bytes(profileSeed(), profile), inks: inks}, len(profile),
		func() conversion { return fromICC(profile, inks) })
	if convert != nil {
		convert(p)
	}
	return convert != nil
}

// Convert converts from a color space.
func (c *Cache) Convert(p Planes, space Space) {
	if space != (Space{}) {
		c.get(key{space: space}, 0, space.conversion)(p)
	}
}

// ConvertInks converts from inks without a profile, as ideal filters on white paper.
func ConvertInks(p Planes) {
	for _, plane := range [...][]uint8{p.R, p.G, p.B} {
		for i, ink := range plane {
			plane[i] = uint8((uint(255-ink)*uint(255-p.Black[i]) + 127) / 255)
		}
	}
}
