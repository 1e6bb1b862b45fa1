package methodtest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/testing/synth"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

const (
	exampleCount = 200
	// One photo in this many is kept out of the corpus, for the examples.
	heldOut = 10
)

// Corpus is one method's descriptors of many pictures made from real photos.
// HUEDEX_BENCH_ROWS says how many; the default is two segments. Descriptors and
// accelerators are kept in the folder HUEDEX_BENCH_CACHE, or a temporary one.
type Corpus struct {
	Method   method.Method
	Segments []method.Segment
	// Examples are descriptors of photos that the rows were not made from.
	Examples [][]byte
}

// Corpora returns each method's corpus. Methods that are asked for together
// share the work of making and converting the pictures.
func Corpora(tb testing.TB, methods ...method.Method) []Corpus {
	tb.Helper()
	total, err := strconv.Atoi(cmp.Or(os.Getenv("HUEDEX_BENCH_ROWS"), strconv.Itoa(2*method.MaxSegmentRows)))
	if err != nil || total <= 0 {
		tb.Fatal("HUEDEX_BENCH_ROWS is not a number of rows")
	}
	c := cache{tb: tb, dir: cmp.Or(os.Getenv("HUEDEX_BENCH_CACHE"), filepath.Join(os.TempDir(), "huedex-bench"))}
	c.must(os.MkdirAll(c.dir, 0o700))
	corpora := make([]Corpus, len(methods))
	for i, examples := range c.descriptors(methods, true, 0, exampleCount) {
		corpora[i].Method = methods[i]
		corpora[i].Examples = slices.Collect(slices.Chunk(examples, methods[i].Column().Width))
	}
	for first := 0; first < total; first += method.MaxSegmentRows {
		count := min(total-first, method.MaxSegmentRows)
		for i, rows := range c.descriptors(methods, false, first, count) {
			segment := segmentOf(methods[i], rows, c.accelerator(methods[i], rows))
			corpora[i].Segments = append(corpora[i].Segments, segment)
		}
	}
	return corpora
}

// cache names each file after a sample of the code's output, so that a change to
// a method cannot meet stale descriptors.
type cache struct {
	tb  testing.TB
	dir string
	// photos and examples are loaded when first needed, for each data set.
	photos, examples []*synth.Sources
}

func (c *cache) must(err error) {
	if err != nil {
		c.tb.Fatal(err)
	}
}

// picture returns the n-th picture of the corpus or of the examples.
func (c *cache) picture(example bool, n int) *picture.Picture {
	if c.photos == nil {
		for _, set := range []string{"wang", "fit"} {
			sources, err := synth.Load(c.tb.Context(), testenv.Data(c.tb, set))
			c.must(err)
			photos, examples := sources.Split(heldOut)
			c.photos = append(c.photos, photos)
			c.examples = append(c.examples, examples)
		}
	}
	sets := c.photos
	if example {
		sets = c.examples
	}
	return sets[n%len(sets)].Picture(n / len(sets))
}

func (c *cache) descriptors(methods []method.Method, example bool, first, count int) [][]byte {
	paths := make([]string, len(methods))
	missing := map[string]method.Method{}
	for i, m := range methods {
		sample := append(method.Descriptor(m, Scene(1, 128, 85)), method.Descriptor(m, Scene(2, 90, 128))...)
		paths[i] = filepath.Join(c.dir, fmt.Sprintf("rows-%016x-%t-%d-%d", xxh3.Hash(sample), example, first, count))
		if _, err := os.Stat(paths[i]); err != nil {
			missing[paths[i]] = m
		}
	}
	extracted := map[string][]byte{}
	for n := 0; n < count && len(missing) > 0; n++ {
		p := c.picture(example, first+n)
		for path, m := range missing {
			extracted[path] = append(extracted[path], method.Descriptor(m, p)...)
		}
		p.Release()
	}
	columns := make([][]byte, len(methods))
	for i, path := range paths {
		columns[i] = c.mapped(path, func() []byte { return extracted[path] })
	}
	return columns
}

func (c *cache) accelerator(m method.Method, rows []byte) []byte {
	sample := rows[:min(len(rows), 3000*m.Column().Width)]
	name := fmt.Sprintf("accelerator-%016x-%016x-%d", xxh3.Hash(sample), xxh3.Hash(m.Accelerate(sample)), len(rows))
	return c.mapped(filepath.Join(c.dir, name), func() []byte { return m.Accelerate(rows) })
}

// mapped maps a file as a store would, after writing it if it is not there.
func (c *cache) mapped(path string, content func() []byte) []byte {
	if _, err := os.Stat(path); err != nil {
		data := content()
		unfinished := fmt.Sprint(path, ".", os.Getpid())
		if len(data) == 0 {
			return nil
		}
		c.must(os.WriteFile(unfinished, data, 0o600))
		c.must(os.Rename(unfinished, path))
	}
	file, err := os.Open(path)
	c.must(err)
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	c.must(err)
	c.must(file.Close())
	c.tb.Cleanup(func() { c.must(data.Unmap()) })
	return data
}
