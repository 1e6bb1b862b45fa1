package huedex_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/color"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture/vips"
)

func TestRAWFileNamesTheShotOfItsJPEG(t *testing.T) {
	var preview bytes.Buffer
	must(t, jpeg.Encode(&preview, bands(640, 480, color.White, color.Black), nil))
	// The header of a Fujifilm RAF file points to its preview.
	header := append([]byte("FUJIFILMCCD-RAW "), make([]byte, 132)...)
	binary.BigEndian.PutUint32(header[84:], uint32(len(header)))
	binary.BigEndian.PutUint32(header[88:], uint32(preview.Len()))

	l := newSmallLibrary(t)
	l.write("a.RAF", append(header, preview.Bytes()...))
	l.write("a.jpg", preview.Bytes())
	l.sync(counts{Added: 1})
	shot := l.record("a.RAF")
	same(t, [2]string{l.path("a.jpg"), l.path("a.RAF")}, [2]string{shot.Path, shot.RAWPath})

	found, err := l.Count(t.Context(), huedex.Query{}, huedex.CountOptions{Tags: []string{"file.raw"}})
	must(t, err)
	same(t, "RAF", found.Tags["file.raw"][0].Value.Text)
	_, err = l.Count(t.Context(), huedex.Query{}, huedex.CountOptions{Tags: []string{"file.kewyord"}})
	same(t, true, errors.Is(err, huedex.ErrInvalid))
}

func TestVipsIsRememberedAndReadsOnlyFiles(t *testing.T) {
	if _, err := vips.New(); err != nil {
		testenv.Unavailable(t, err.Error())
	}
	l := newSmallLibrary(t)
	ppm := []byte("P6\n2 2\n255\n" + strings.Repeat("\xc8\x32\x28", 4))
	l.write("a.ppm", ppm)
	settle()
	same(t, true, strings.Contains(l.sync(counts{Skipped: 1}).Skipped[0].Reason, "--with-vips"))
	l.syncWith(counts{Added: 1}, huedex.SyncOptions{Vips: new(true)})

	l.write("b.ppm", append(ppm, '\n'))
	same(t, []string{"a.ppm"}, l.found(huedex.Query{Like: []huedex.Source{huedex.File(l.path("b.ppm"))}}))
	l.sync(counts{Added: 1, Unchanged: 1})
	loaded, err := l.Load(t.Context(), huedex.ID(l.record("a.ppm").ID), 16)
	must(t, err)
	same(t, "#c83228", loaded.Color(0).Hex())

	_, err = l.Load(t.Context(), huedex.Bytes(ppm), 16)
	same(t, true, err != nil)
	added, err := l.Add(t.Context(), huedex.Upload{Key: "a", Picture: huedex.Bytes(ppm)})
	must(t, err)
	same(t, true, added[0].Err != nil)

	settle()
	l.sync(counts{Unchanged: 2})
	l.write("c.ppm", ppm)
	l.syncWith(counts{Unchanged: 2, Skipped: 1}, huedex.SyncOptions{Vips: new(false)})
}
