package huedex_test

import (
	"testing"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex"
)

func TestDuplicatesPutTheBestFirst(t *testing.T) {
	l := newLibrary(t, huedex.WithMethods("fingerprint"))
	for name, width := range map[string]int{"a small.png": 240, "b large.png": 480} {
		l.write(name, encode(bands(width, width*3/4, colornames.Navy, colornames.Gold, colornames.Seagreen)))
	}
	l.write("x.png", numbered(1))
	l.write("y.png", numbered(1))
	l.write("z.png", numbered(2))
	l.sync(counts{Added: 5})
	found, err := l.Duplicates(t.Context(), huedex.Filter{})
	must(t, err)
	same(t, 2, len(found.Groups))
	near, exact := found.Groups[0], found.Groups[1]
	same(t, [2]string{"b large.png", "a small.png"}, [2]string{l.name(near.Pictures[0]), l.name(near.Pictures[1])})
	same(t, [2]bool{false, true}, [2]bool{near.Exact, exact.Exact})
	same(t, 2, len(exact.Pictures))
}
