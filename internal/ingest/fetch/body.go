package fetch

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// inMemory is the size above which a download waits in a temporary file.
const inMemory = 4 << 20

// Body is a download, in memory or in a temporary file.
type Body struct {
	// Data is the content if Path is empty.
	Data []byte
	Path string
	size int64
}

// spool reads content to its end. The body must be closed even after an error.
func spool(content io.Reader) (*Body, error) {
	start, err := io.ReadAll(io.LimitReader(content, inMemory))
	if err != nil || len(start) < inMemory {
		return &Body{Data: start, size: int64(len(start))}, err
	}
	file, err := os.CreateTemp("", "huedex-download-")
	if err != nil {
		return &Body{}, err
	}
	size, err := io.Copy(file, io.MultiReader(bytes.NewReader(start), content))
	return &Body{Path: file.Name(), size: size}, errors.Join(err, file.Close())
}

// Bytes returns the whole content.
func (b *Body) Bytes() ([]byte, error) {
	if b.Path == "" {
		return b.Data, nil
	}
	return os.ReadFile(b.Path)
}

// Close deletes the temporary file, if there is one. The nil body may be closed too.
func (b *Body) Close() {
	if b != nil && b.Path != "" {
		_ = os.Remove(b.Path)
	}
}

// isCutJPEG reports a JPEG with no end marker after its last scan. Other formats fail to decode
// when they are cut short, but a part of a JPEG would replace the whole picture.
func (b *Body) isCutJPEG() bool {
	data, _ := b.Bytes()
	lastScan := max(0, bytes.LastIndex(data, []byte("\xff\xda")))
	return bytes.HasPrefix(data, []byte("\xff\xd8")) && !bytes.Contains(data[lastScan:], []byte("\xff\xd9"))
}
