package cli

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"slices"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

func drawingMethods() (names []string) {
	for _, name := range huedex.MethodNames() {
		m, _ := huedex.Method(name)
		if _, draws := m.Method.(method.Drawer); draws {
			names = append(names, name)
		}
	}
	return names
}

// drawingMark is a PNG text chunk, with its length and checksum, that marks our own drawings.
const drawingMark = "\x00\x00\x00\x0ftEXtSoftware\x00huedex\x01\xfb\xbf\x32"

// writeDrawing replaces an earlier drawing, but never another file, which may be someone's picture.
func writeDrawing(path string, drawer method.Drawer, p *picture.Picture) error {
	const headerBytes = 33 // the signature and IHDR
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if old, err := os.ReadFile(path); err != nil || !bytes.HasPrefix(old[min(headerBytes, len(old)):], []byte(drawingMark)) {
			return fmt.Errorf("%s exists, and is not a drawing by huedex; choose another name", path)
		}
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, drawer.Draw(p)); err != nil {
		return err
	}
	return os.WriteFile(path, slices.Insert(encoded.Bytes(), headerBytes, []byte(drawingMark)...), 0o666)
}
