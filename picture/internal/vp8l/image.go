package vp8l

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"
)

// tiles has a pixel for each square of 1<<bits pixels in a larger image.
type tiles struct {
	bits, columns int
	pixels        []uint32
}

func (t *tiles) row(y int) []uint32 { return t.pixels[y>>t.bits*t.columns:][:t.columns] }

func divideUp(n, bits int) int { return (n + 1<<bits - 1) >> bits }

func (r *reader) readTiles(width, height int) (t tiles, err error) {
	t.bits = 2 + r.bits(3)
	t.columns = divideUp(width, t.bits)
	t.pixels, err = r.readImage(t.columns, divideUp(height, t.bits), false)
	return t, err
}

// group is the codes of a tile. Green also gives the lengths of copies, and places in the color cache.
type group [5]code

const green, red, blue, alpha, distance = 0, 1, 2, 3, 4

const (
	firstLength, firstCached = 256, 256 + 24
	mostCacheBits            = 11
	// mostGroups is above the 2,600 that libwebp writes at most.
	mostGroups = 4096
)

// readImage reads entropy-coded pixels as ARGB (3.7). Only the main image may have several groups.
func (r *reader) readImage(width, height int, main bool) (_ []uint32, err error) {
	var cacheBits, cacheSize int
	if r.flag() {
		if cacheBits = r.bits(4); cacheBits < 1 || cacheBits > mostCacheBits {
			return nil, errors.New("bad color cache")
		}
		cacheSize = 1 << cacheBits
	}
	choices := tiles{bits: 14, columns: 1, pixels: []uint32{0}}
	if main && r.flag() {
		if choices, err = r.readTiles(width, height); err != nil {
			return nil, err
		}
	}
	groups, err := r.readGroups(choices.pixels, cacheSize)
	if err != nil {
		return nil, err
	}
	c := canvas{pixels: make([]uint32, width*height), width: width, cacheBits: cacheBits}
	for at := 0; at < len(c.pixels); {
		y := at / width
		for row, start := choices.row(y), y*width; at < start+width; {
			column := (at - start) >> choices.bits
			at = r.readRun(&c, groups[uint16(row[column]>>8)], at, start+min(width, (column+1)<<choices.bits))
			if at < 0 {
				return nil, errors.New("a copy reaches outside the picture")
			}
		}
		if r.overrun() {
			return nil, io.ErrUnexpectedEOF
		}
	}
	return c.pixels, nil
}

// readGroups builds only the groups that are chosen.
func (r *reader) readGroups(choices []uint32, cacheSize int) ([]*group, error) {
	var groups []*group
	chosen := 0
	for _, choice := range choices {
		i := int(uint16(choice >> 8))
		if groups = append(groups, make([]*group, max(0, i+1-len(groups)))...); groups[i] == nil {
			if chosen++; chosen > mostGroups {
				return nil, errors.New("too many prefix codes")
			}
			groups[i] = new(group)
		}
	}
	var lengths [firstCached + 1<<mostCacheBits]uint8
	for _, g := range groups {
		for i, size := range [...]int{firstCached + cacheSize, 256, 256, 256, 40} {
			err := r.readLengths(lengths[:size])
			if err == nil && g != nil {
				err = g[i].build(lengths[:size])
			}
			if r.overrun() {
				return nil, io.ErrUnexpectedEOF
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return groups, nil
}

// canvas is an image that is being read.
type canvas struct {
	pixels           []uint32
	width, cacheBits int
	// The cache is brought up to date only when it is read. It has seen the pixels before cached.
	cache  [1 << mostCacheBits]uint32
	cached int
}

func (c *canvas) fromCache(at int, place uint32) uint32 {
	shift := uint(32-c.cacheBits) % 32
	for _, pixel := range c.pixels[c.cached:at] {
		c.cache[pixel*0x1e35a7bd>>shift%(1<<mostCacheBits)] = pixel
	}
	c.cached = at
	return c.cache[place%(1<<mostCacheBits)]
}

// readRun reads pixels up to end, or past it in a copy. It returns where it stopped, or -1.
func (r *reader) readRun(c *canvas, g *group, at, end int) int {
	// The window holds the bits before the byte next. Its refills do not wait for the pixel before.
	window, next, held := r.peek(), r.at/8+7, 56-r.at%8
	for pixels := c.pixels[:end]; uint(at) < uint(len(pixels)); at++ {
		window |= r.word(next) << (held % 64)
		next, held = next+7-held/8, held|56
		symbol, length := g[green].lookUp(window)
		window, held = window>>(length%64), held-length
		if symbol >= firstCached {
			pixels[at] = c.fromCache(at, symbol-firstCached)
			continue
		}
		if symbol >= firstLength {
			r.at = 8*next - held
			return r.readCopy(c, at, int(symbol-firstLength), &g[distance])
		}
		pixel := symbol << 8
		symbol, length = g[red].lookUp(window)
		window, held, pixel = window>>(length%64), held-length, pixel|symbol<<16
		symbol, length = g[blue].lookUp(window)
		window, held, pixel = window>>(length%64), held-length, pixel|symbol
		// An opaque picture has a lone symbol here.
		if symbol = uint32(g[alpha].root[0]); symbol&15 == 0 {
			symbol >>= 4
		} else {
			window |= r.word(next) << (held % 64)
			symbol, length = g[alpha].lookUp(window)
			window, next, held = window>>(length%64), next+7-held/8, held|56-length
		}
		pixels[at] = pixel | symbol<<24
	}
	r.at = 8*next - held
	return at
}

// readCopy repeats earlier pixels (3.6.2.2).
func (r *reader) readCopy(c *canvas, at, lengthSymbol int, distances *code) int {
	end := at + r.prefixed(lengthSymbol)
	back := r.prefixed(r.symbol(distances))
	if near := neighbors(); back > len(near) {
		back -= len(near)
	} else {
		back = max(1, near[back-1][0]+near[back-1][1]*c.width)
	}
	if back > at || end > len(c.pixels) {
		return -1
	}
	for from := at - back; at < end; {
		at += copy(c.pixels[at:end], c.pixels[from:at])
	}
	return end
}

func (r *reader) prefixed(symbol int) int {
	if symbol < 4 {
		return symbol + 1
	}
	extra := symbol/2 - 1
	return (2+symbol&1)<<extra + r.bits(extra) + 1
}

// neighbors are the steps left and up that the first 120 distances stand for, nearest first.
var neighbors = sync.OnceValue(func() (near [][2]int) {
	for y := range 8 {
		for x := 8; x > 0 || y > 0 && x >= -7; x-- {
			near = append(near, [2]int{x, y})
		}
	}
	slices.SortStableFunc(near, func(a, b [2]int) int {
		return cmp.Or(a[0]*a[0]+a[1]*a[1]-b[0]*b[0]-b[1]*b[1], b[1]-a[1])
	})
	return near
})
