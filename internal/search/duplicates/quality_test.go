package duplicates_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/testing/family"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture"
)

// In these tests each folder holds the files of one picture, and "original" is its source.

var full = flag.Bool("full", false, "measure at the sizes that docs/quality.md reports")

func size(small, large int) int {
	if *full {
		return large
	}
	return small
}

// tally checks that no group mixes two folders. It counts the pictures that are in a
// group with their original, and the groups that start with it.
func (c *collection) tally(groups []huedex.Copies) (found, originalsFirst int) {
	c.t.Helper()
	isOriginal := func(record huedex.Record) bool { return path.Base(c.name(record)) == "original" }
	for _, group := range groups {
		folder := path.Dir(c.name(group.Pictures[0]))
		if slices.ContainsFunc(group.Pictures, func(r huedex.Record) bool { return path.Dir(c.name(r)) != folder }) {
			c.t.Errorf("a group mixes pictures: %s", c.lines([]huedex.Copies{group}))
		} else if slices.ContainsFunc(group.Pictures, isOriginal) {
			found += len(group.Pictures) - 1
		}
		if isOriginal(group.Pictures[0]) {
			originalsFirst++
		}
	}
	return found, originalsFirst
}

func atLeast(t *testing.T, what string, count, of int, share float64) {
	t.Helper()
	t.Logf("%s: %d of %d", what, count, of)
	if float64(count) < share*float64(of) {
		t.Errorf("%s: under %v%%", what, 100*share)
	}
}

func (c *collection) writeCopies(folder string, original []byte, random *rand.Rand) (count int) {
	// The copies come first, so that neither age nor order favors the original.
	for i, file := range family.Copies(decode(c.t, original), random) {
		c.write(fmt.Sprint(folder, "/", i), file)
		count++
	}
	c.write(folder+"/original", original)
	return count
}

func TestLookAlikesAreNotCopies(t *testing.T) {
	for _, kind := range family.Kinds {
		t.Run(kind, func(t *testing.T) {
			c, random := newCollection(t), rand.New(rand.NewPCG(1, 1))
			var planted, originals int
			for seed := range size(1, 12) {
				quality := []int{0, 92, 85, 75}[(seed+len(kind))%4]
				for member := range size(3, 24) {
					folder := fmt.Sprint(seed, "-", member)
					file := family.Encode(family.Draw(kind, seed, member, size(200, 480), size(150, 360)), quality)
					if member%12 == 1 && (*full || kind == "form") {
						planted += c.writeCopies(folder, file, random)
						originals++
					} else {
						c.write(folder+"/original", file)
					}
				}
			}
			c.sync()
			all := c.find()
			found, originalsFirst := c.tally(all.Groups)
			t.Log("unconfirmed:", c.lines(all.Unconfirmed))
			atLeast(t, "copies found", found, planted, 0.9)
			atLeast(t, "the original is the best", originalsFirst, originals, 0.9)
			same(t, c.lines(all.Groups), c.lines(c.withoutDecoding().find().Groups))
		})
	}
}

// photos returns some files from all over the real ones.
func photos(t *testing.T, count int, folders ...string) (files [][]byte) {
	t.Helper()
	for _, folder := range folders {
		paths, err := filepath.Glob(filepath.Join(testenv.Data(t, folder), "*.jpg"))
		must(t, err)
		for i := range count / len(folders) {
			file, err := os.ReadFile(paths[i*len(paths)*len(folders)/count])
			must(t, err)
			files = append(files, file)
		}
	}
	return files
}

func TestCopiesOfPhotos(t *testing.T) {
	c, random := newCollection(t), rand.New(rand.NewPCG(2, 1))
	originals, planted := photos(t, size(3, 900), "wang", "ukbench", "products"), 0
	for i, original := range originals {
		planted += c.writeCopies(fmt.Sprint(i), original, random)
	}
	c.sync()
	found, originalsFirst := c.tally(c.find().Groups)
	atLeast(t, "copies found", found, planted, 0.995)
	atLeast(t, "the original is the best", originalsFirst, len(originals), 0.97)
}

func TestEdits(t *testing.T) {
	c, random := newCollection(t, "look"), rand.New(rand.NewPCG(3, 1))
	originals := [][]byte{family.Encode(family.Scene(1, 160, 120), 90)}
	if *full {
		originals = photos(t, 200, "wang", "ukbench")
	}
	for i, original := range originals {
		for _, change := range family.Edits {
			c.write(fmt.Sprint(i, "/", change), family.Encode(family.Edit(decode(t, original), change, random), 75))
		}
		c.write(fmt.Sprint(i, "/original"), original)
	}
	// Neither two filled forms nor two shots of a burst are versions of each other.
	for member := range 2 {
		for _, kind := range []string{"form", "burst"} {
			c.write(fmt.Sprint(kind, member, "/original"), family.Encode(family.Draw(kind, 9, 37*member, 160, 120), 90))
		}
	}
	c.sync()
	all := c.find(huedex.FindEdits())
	c.tally(all.Groups)
	found, originalsFirst := c.tally(all.Versions)
	named := 0
	for _, group := range all.Versions {
		for i, member := range group.Members {
			if strings.Join(member.Changes, ", ") == filepath.Base(group.Pictures[i].Path) {
				named++
			}
		}
	}
	atLeast(t, "edits found", found, len(originals)*len(family.Edits), 0.95)
	atLeast(t, "edits named rightly", named, found, 0.9)
	atLeast(t, "the original is first", originalsFirst, len(originals), 0.9)
}

// BenchmarkOneForm reports the time of a first run over pages that differ only in
// their numbers, as a multiple of the time that decoding each once takes.
func BenchmarkOneForm(b *testing.B) {
	for _, quality := range []int{0, 85} {
		b.Run(fmt.Sprint("quality=", quality), func(b *testing.B) {
			for b.Loop() {
				c := newCollection(b)
				var decoding time.Duration
				for member := range size(500, 5000) {
					file := family.Encode(family.Draw("form", 1, member, 850, 1100), quality)
					c.write(fmt.Sprint(member), file)
					start := time.Now()
					_, _, err := new(picture.Decoder).Decode(b.Context(), file, 0)
					must(b, err)
					decoding += time.Since(start)
				}
				c.sync()
				c.Index = c.Using(huedex.WithThreads(1))
				runtime.GC()
				start := time.Now()
				c.expect(c.find(), nil)
				b.ReportMetric(float64(time.Since(start))/float64(decoding), "decodings")
			}
		})
	}
}
