package duplicates_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/testing/family"
)

func scene(seed int) *image.RGBA { return family.Scene(seed, 128, 96) }

func TestEachPictureSaysWhatItIs(t *testing.T) {
	c := newCollection(t)
	original := family.Encode(scene(1), 0)
	small := family.Encode(family.Resize(scene(1), 0.5), 80)
	c.write("a.png", original)
	c.write("again.png", original)
	c.write("padded.png", append(bytes.Clone(original), 0))
	c.write("lossy.jpg", family.Encode(scene(1), 70))
	c.write("large.jpg", family.Encode(family.Resize(scene(1), 2), 90))
	c.write("small.jpg", small)
	c.write("small2.jpg", small)
	c.write("other.png", family.Encode(scene(2), 0))
	must(t, os.Chtimes(c.path("a.png"), time.Time{}, time.Unix(1e9, 0)))
	c.sync()
	want := []string{"a.png best, again.png same_bytes, large.jpg resized, lossy.jpg recompressed, " +
		"padded.png same_pixels, small.jpg resized, small2.jpg same_bytes"}
	found := c.find()
	c.expect(found, want)
	group := found.Groups[0]
	at := func(name string) int {
		return slices.IndexFunc(group.Pictures, func(r huedex.Record) bool { return c.name(r) == name })
	}
	same(t, group.Pictures[at("small.jpg")].ID, group.Members[at("small2.jpg")].Of)
	same(t, "the most real detail", group.Members[0].Reason)
	same(t, "is an enlargement", group.Members[at("large.jpg")].Reason)
	same(t, false, group.Exact)
	c.expect(c.withoutDecoding().find(), want)
}

func TestLinksAreNamesOfOnePicture(t *testing.T) {
	c := newCollection(t)
	c.write("photos/original.png", family.Encode(scene(1), 0))
	must(t, os.Link(c.path("photos/original.png"), c.path("photos/original-hard.png")))
	if err := os.Symlink(c.path("photos/original.png"), c.path("a.png")); err != nil {
		t.Skip("this system makes no symbolic links:", err)
	}
	c.sync()
	c.expect(c.find(), nil)
	c.write("z.jpg", family.Encode(scene(1), 70))
	c.sync()
	c.expect(c.find(), []string{"photos/original.png=photos/original-hard.png=a.png best, z.jpg recompressed"})
}

func TestWhatCannotBeCheckedIsUnconfirmed(t *testing.T) {
	c := newCollection(t)
	file := family.Encode(scene(1), 90)
	for _, name := range []string{"a.jpg", "edited.jpg", "gone.jpg"} {
		c.write(name, file)
	}
	large := family.Encode(family.Resize(scene(2), 6), 0)
	c.write("large.png", large)
	c.sync()
	_, err := c.Add(t.Context(), huedex.Upload{Key: "upload", Picture: huedex.Bytes(large)})
	must(t, err)
	same(t, 3, len(c.find().Groups[0].Pictures))

	// The edit keeps the size and the time, and the index has not heard of it.
	before, err := os.Stat(c.path("edited.jpg"))
	must(t, err)
	file[len(file)/2]++
	c.write("edited.jpg", file)
	must(t, os.Chtimes(c.path("edited.jpg"), time.Time{}, before.ModTime()))
	must(t, os.Remove(c.path("gone.jpg")))
	c.expect(c.find(), nil,
		"a.jpg best, edited.jpg (changed since it was indexed), gone.jpg (offline or gone)",
		"large.png best, upload (only a reduced copy is kept)")
}

func animation(seeds ...int) []byte {
	var all gif.GIF
	for _, seed := range seeds {
		frame := image.NewPaletted(image.Rect(0, 0, 32, 24), palette.WebSafe)
		draw.Draw(frame, frame.Rect, family.Scene(seed, 32, 24), image.Point{}, draw.Src)
		all.Image, all.Delay = append(all.Image, frame), append(all.Delay, 10)
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &all); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func TestAllFramesCount(t *testing.T) {
	c := newCollection(t)
	c.write("a.gif", append(animation(1, 2, 3), 0))
	c.write("again.gif", animation(1, 2, 3))
	c.write("longer.gif", animation(1, 2, 3, 3))
	c.write("other.gif", animation(1, 2, 4))
	c.write("reordered.gif", animation(1, 3, 2))
	c.write("shorter.gif", animation(1, 2))
	c.write("still.gif", animation(1))
	c.sync()
	c.expect(c.find(), []string{"a.gif best, again.gif same_pixels"})
}

func TestFaintDifferencesOfLosslessFilesCount(t *testing.T) {
	c := newCollection(t)
	for i := range 2 {
		mask, depths := image.NewGray(image.Rect(0, 0, 64, 64)), image.NewGray16(image.Rect(0, 0, 48, 64))
		draw.Draw(mask, image.Rect(8, 8, 40, 40), image.NewUniform(color.Gray{Y: 2}), image.Point{}, draw.Src)
		mask.Pix[i] = 1
		depths.SetGray16(5, 5, color.Gray16{Y: uint16(1 + i)})
		c.write(fmt.Sprint("mask", i, ".png"), family.Encode(mask, 0))
		c.write(fmt.Sprint("depths", strings.Repeat("1", i), ".png"), family.Encode(depths, 0))
	}
	c.sync()
	found := c.find()
	same(t, nil, c.lines(found.Groups))
	same(t, 1, len(found.Unconfirmed))
}

// withExif gives a JPEG file the make of a camera and the time of the shot.
func withExif(file []byte, taken string) []byte {
	const ascii, long = 2, 4
	tiff := []byte("II*\x00\x08\x00\x00\x00")
	words := func(values ...uint32) {
		for _, value := range values {
			tiff = binary.LittleEndian.AppendUint32(tiff, value)
		}
	}
	tiff = append(tiff, 2, 0)
	words(0x010f|ascii<<16, 4, 'C'|'a'<<8|'m'<<16, 0x8769|long<<16, 1, 38, 0)
	tiff = append(tiff, 1, 0)
	words(0x9003|ascii<<16, 20, 56, 0)
	tiff = append(tiff, taken+"\x00"...)
	header := binary.BigEndian.AppendUint16([]byte{0xff, 0xe1}, uint16(8+len(tiff)))
	return slices.Concat(file[:2], header, []byte("Exif\x00\x00"), tiff, file[2:])
}

func TestTheOriginalIsTheBest(t *testing.T) {
	shot := family.Encode(family.Scene(1, 192, 144), 80)
	pixels := decode(t, shot)
	const noon = "2024:06:30 12:00:00"
	for name, files := range map[string]struct {
		original, other []byte
		reason          string
	}{
		"saved at a higher quality": {shot, family.Encode(pixels, 96), "the source of the others"},
		"saved without loss":        {shot, family.Encode(pixels, 0), "the source of the others"},
		"saved at a lower quality":  {shot, family.Encode(pixels, 60), "the least compressed"},
		"stripped":                  {withExif(shot, noon), shot, "the camera's original"},
		"enlarged with its metadata": {
			withExif(shot, noon), withExif(family.Encode(family.Resize(pixels, 1.5), 95), noon), "the most real detail",
		},
		"reduced and enlarged again": {
			shot, family.Encode(family.Resize(family.Resize(pixels, 0.5), 2), 95), "the most detail",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCollection(t)
			c.write("a", files.other)
			c.write("original", files.original)
			c.sync()
			groups := c.find().Groups
			if len(groups) != 1 {
				t.Fatalf("got %d groups", len(groups))
			}
			same(t, "original: "+files.reason, c.name(groups[0].Pictures[0])+": "+groups[0].Members[0].Reason)
		})
	}
}

func TestShotsOfDifferentMomentsAreNotCopies(t *testing.T) {
	c := newCollection(t)
	c.write("first.jpg", withExif(family.Encode(scene(1), 90), "2024:06:30 12:00:00"))
	c.write("next.jpg", withExif(family.Encode(scene(1), 80), "2024:06:30 12:00:01"))
	c.write("zone.jpg", withExif(family.Encode(scene(1), 70), "2024:06:30 14:00:00"))
	c.sync()
	c.expect(c.find(), []string{"first.jpg best, zone.jpg recompressed"})
}

func TestRAWFilesAreCopiesOnlyByAllTheirBytes(t *testing.T) {
	preview := family.Encode(family.Resize(scene(1), 5), 90)
	// The header of a Fujifilm RAF file points to its preview. The sensor's data follows that.
	header := append([]byte("FUJIFILMCCD-RAW "), make([]byte, 132)...)
	binary.BigEndian.PutUint32(header[84:], uint32(len(header)))
	binary.BigEndian.PutUint32(header[88:], uint32(len(preview)))
	raw := func(last byte) []byte { return slices.Concat(header, preview, make([]byte, 1<<18), []byte{last}) }
	c := newCollection(t)
	c.write("a.RAF", raw(1))
	c.write("again.RAF", raw(1))
	c.write("other.RAF", raw(2))
	c.write("preview.jpg", preview)
	c.sync()
	c.expect(c.find(), []string{"a.RAF best, again.RAF same_bytes"})
}

func TestAThumbnailThatFitsTwoPagesIsUnconfirmed(t *testing.T) {
	c := newCollection(t)
	for i := range 2 {
		page := scene(1)
		page.Pix[page.PixOffset(60+i, 40)] ^= 8
		c.write(fmt.Sprint(i, ".png"), family.Encode(page, 0))
	}
	c.write("thumbnail.jpg", family.Encode(family.Resize(scene(1), 0.4), 80))
	c.sync()
	found := c.find()
	same(t, nil, c.lines(found.Groups))
	same(t, "fits several different pictures", found.Unconfirmed[0].Members[1].Reason)
}

func TestAgainstAnArchive(t *testing.T) {
	c := newCollection(t)
	for _, name := range []string{"card/1.png", "archive/one.png", "archive/one again.png"} {
		c.write(name, family.Encode(scene(1), 0))
	}
	// The archive has a better copy of 2, a worse one of 3, and only a link to 4.
	c.write("archive/two.png", family.Encode(scene(2), 0))
	c.write("card/2.jpg", family.Encode(scene(2), 70))
	c.write("archive/three.jpg", family.Encode(scene(3), 70))
	c.write("card/3.png", family.Encode(scene(3), 0))
	c.write("card/4.png", family.Encode(scene(4), 0))
	c.write("card/4 again.png", family.Encode(scene(4), 0))
	_ = os.Symlink(c.path("card/4.png"), c.path("archive/four.png")) // the answer is the same without it
	must(t, os.Chtimes(c.path("archive/one.png"), time.Time{}, time.Unix(1e9, 0)))
	c.sync()
	card := huedex.Filter{Folders: []string{c.path("card")}}
	for _, sides := range []struct {
		filter  huedex.Filter
		archive string
	}{{card, c.path("archive")}, {card, c.root}, {huedex.Filter{}, c.path("archive")}} {
		found, err := c.Duplicates(t.Context(), sides.filter, huedex.Against(sides.archive))
		must(t, err)
		c.expect(found, []string{
			"archive/one.png best, card/1.png same_bytes", "archive/two.png best, card/2.jpg recompressed",
		})
		same(t, 1, found.BetterThanArchive)
	}
	if _, err := c.Duplicates(t.Context(), card, huedex.Against(c.path("card"))); !errors.Is(err, huedex.ErrInvalid) {
		t.Errorf("a folder against itself: %v", err)
	}
}

func TestAConfinedHandleSeesOnlyItsOwn(t *testing.T) {
	c := newCollection(t)
	for _, name := range []string{"shown/a.png", "hidden/b.png"} {
		c.write(name, family.Encode(scene(1), 0))
	}
	c.sync()
	confined, err := c.Confine(huedex.Scope{Folders: []string{c.path("shown")}})
	must(t, err)
	found, err := confined.Duplicates(t.Context(), huedex.Filter{}, huedex.Against(c.path("hidden")))
	must(t, err)
	c.expect(found, nil)
}

func TestMergeTags(t *testing.T) {
	c := newCollection(t)
	c.write("best.png", family.Encode(scene(1), 0))
	c.write("spare.jpg", family.Encode(scene(1), 70))
	c.sync()
	best, spare := huedex.File(c.path("best.png")), huedex.File(c.path("spare.jpg"))
	ann, bob, five := huedex.Text("Ann"), huedex.Text("Bob"), huedex.Number(5)
	must(t, c.Tag(t.Context(),
		huedex.TagChange{Picture: best, Set: huedex.Tags{"who": {ann}}},
		huedex.TagChange{Picture: spare, Set: huedex.Tags{"Who": {ann, bob}, "stars": {five}}}))
	groups := c.find().Groups
	same(t, huedex.Tags{"who": {bob}, "stars": {five}}, groups[0].Members[1].ExtraTags)
	for _, want := range []int{1, 0} {
		merged, err := c.MergeTags(t.Context(), groups)
		must(t, err)
		same(t, want, merged)
	}
	group := c.find().Groups[0]
	same(t, huedex.Tags{"who": {ann, bob}, "stars": {five}}, group.Pictures[0].Tags)
	same(t, nil, group.Members[1].ExtraTags)
}

func TestACanceledRunLeavesNoWrongVerdict(t *testing.T) {
	c := newCollection(t)
	var want []string
	for i := range 4 {
		c.write(fmt.Sprint(i, ".png"), family.Encode(scene(i), 0))
		c.write(fmt.Sprint(i, ".jpg"), family.Encode(scene(i), 70))
		want = append(want, fmt.Sprintf("%d.png best, %d.jpg recompressed", i, i))
	}
	c.sync()
	for _, steps := range []int{3, 9} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := c.Duplicates(ctx, huedex.Filter{}, huedex.ReportProgress(func(progress huedex.Progress) {
			if progress.Done >= steps {
				cancel()
			}
		}))
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after %d steps: %v", steps, err)
		}
	}
	c.expect(c.find(), want)
}

func TestVerdictsGoWithTheirFiles(t *testing.T) {
	c := newCollection(t)
	for i := range 2 {
		c.write(fmt.Sprint(i, ".png"), family.Encode(scene(i), 0))
		c.write(fmt.Sprint(i, ".jpg"), family.Encode(scene(i), 70))
	}
	c.sync()
	c.find()
	same(t, 6, c.notes()) // four files and two pairs

	c.write("1.jpg", family.Encode(scene(2), 70))
	must(t, os.Remove(c.path("1.png")))
	c.sync()
	c.find()
	_, err := c.Prune(t.Context())
	must(t, err)
	same(t, 3, c.notes())
	c.expect(c.withoutDecoding().find(), []string{"0.png best, 0.jpg recompressed"})
}

func TestTransparencyFlattenedIsAVersion(t *testing.T) {
	c := newCollection(t, "look")
	cutout := image.NewRGBA(scene(1).Rect)
	draw.Draw(cutout, image.Rect(12, 10, 116, 70), scene(1), image.Point{}, draw.Src)
	draw.Draw(cutout, image.Rect(40, 70, 80, 90), scene(2), image.Point{}, draw.Src)
	c.write("cutout.png", family.Encode(cutout, 0))
	c.write("black.jpg", family.Encode(cutout, 85))
	c.sync()
	want := []string{"cutout.png best, black.jpg flattened"}
	found := c.find(huedex.FindEdits())
	c.expect(found, nil)
	same(t, want, c.lines(found.Versions))
	same(t, want, c.lines(c.withoutDecoding().find(huedex.FindEdits()).Versions))
}
