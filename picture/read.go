package picture

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/bits"
	"os"
	"sync"
	"syscall"

	"github.com/huedex/huedex/picture/internal/raw"
)

const (
	// headSize is how much is read before the format is known: all of a small picture.
	headSize = 64 << 10
	// maxPooled is the largest buffer that is kept for another file.
	maxPooled = 32 << 20
	// maxPartBytes bounds what is read of a RAW file to find its preview.
	maxPartBytes = 16 << 20
)

var errShrank = errors.New("the file shrank while it was read")

// buffers[n] holds buffers of 1<<n bytes.
var buffers [26]sync.Pool

func bufferClass(size int64) int { return bits.Len64(uint64(max(size, headSize) - 1)) }

func bufferSize(size int64) int64 {
	if size > maxPooled {
		return size
	}
	return 1 << bufferClass(size)
}

func getBuffer(size int64) *[]byte {
	if size <= maxPooled {
		if buffer, ok := buffers[bufferClass(size)].Get().(*[]byte); ok {
			return buffer
		}
	}
	return new(make([]byte, bufferSize(size)))
}

func putBuffer(buffer *[]byte) {
	if size := int64(len(*buffer)); size <= maxPooled {
		buffers[bufferClass(size)].Put(buffer)
	} else {
		*buffer = nil
	}
}

// Read calls use with the bytes of the file at path, which are valid only during
// the call. Use may decode them, but must not call Read again.
//
// Read takes no more than the start of a file that is not a picture, or is one in
// an unsupported format. Of a camera's RAW file it gives only an excerpt, with the
// preview and the metadata, which decodes just as the whole file does.
func (d *Decoder) Read(ctx context.Context, path string, use func(data []byte) error) error {
	file, err := openFile(path)
	if err != nil {
		return err
	}
	defer file.Close()
	first := getBuffer(headSize)
	defer putBuffer(first)
	file.head = (*first)[:min(file.size, headSize)]
	if err := cmp.Or(ctx.Err(), file.fill(file.head, 0)); err != nil {
		return err
	}
	f := sniff(file.head)
	if f != nil && f.Name == "tiff" && IsRAWName(path) {
		f = &raw.Format
	}
	r, err := d.readerFor(f)
	if err := cmp.Or(err, d.checkBytes(file.size)); err != nil {
		return err
	}
	if f.Name == raw.Format.Name && !raw.IsExcerpt(file.head) {
		preview, err := guarded(ctx, r, func() (raw.Preview, error) { return raw.Find(file.part, file.size) })
		if err := cmp.Or(file.err, err); err != nil {
			return err
		}
		return d.readRest(ctx, file, preview.Header(), preview.Offset, preview.Length, use)
	}
	if file.size <= headSize {
		return use(file.head)
	}
	return d.readRest(ctx, file, file.head, headSize, file.size-headSize, use)
}

// readRest calls use with start, followed by a stretch of the file.
func (d *Decoder) readRest(
	ctx context.Context, file *diskFile, start []byte, offset, length int64, use func(data []byte) error,
) error {
	size := int64(len(start)) + length
	d.prepare()
	if err := d.files.take(ctx, bufferSize(size)); err != nil {
		return err
	}
	defer d.files.give(bufferSize(size))
	whole := getBuffer(size)
	defer putBuffer(whole)
	data := (*whole)[:size]
	copy(data, start)
	if err := file.fill(data[len(start):], offset); err != nil {
		return err
	}
	return use(data)
}

// diskFile is an open file.
type diskFile struct {
	*os.File
	size int64
	head []byte
	// partBytes adds up what [diskFile.part] has read, and err is its first failure.
	partBytes int64
	err       error
}

func openFile(path string) (*diskFile, error) {
	// Opening a named pipe would otherwise wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	stat, err := file.Stat()
	// Windows reports a cloud file as irregular, even when it is present.
	if err == nil && stat.Mode().Type()&^fs.ModeIrregular != 0 {
		err = fmt.Errorf("%w: not a regular file", ErrNotPicture)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &diskFile{File: file, size: stat.Size()}, nil
}

func (f *diskFile) fill(buffer []byte, offset int64) error {
	_, err := f.ReadAt(buffer, offset)
	if errors.Is(err, io.EOF) {
		return &fs.PathError{Op: "read", Path: f.Name(), Err: errShrank}
	}
	return err
}

// part reads the scattered fields of a header. Past maxPartBytes in all, they read as absent.
func (f *diskFile) part(offset, length int64) []byte {
	length = min(length, f.size-offset)
	if length <= 0 || f.err != nil || f.partBytes+length > maxPartBytes {
		return nil
	}
	if offset+length <= int64(len(f.head)) {
		return f.head[offset:][:length]
	}
	f.partBytes += length
	data := make([]byte, length)
	f.err = f.fill(data, offset)
	return data
}

// ReadFrom is [Decoder.Read] for a stream, such as standard input. Its bytes do
// not count against the memory budget, which a slow sender could hold for ever.
func (d *Decoder) ReadFrom(ctx context.Context, r io.Reader, use func(data []byte) error) error {
	var data bytes.Buffer
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		n, err := data.ReadFrom(io.LimitReader(r, headSize))
		if err != nil {
			return err
		}
		if data.Len() <= headSize {
			if _, err := d.readerFor(sniff(data.Bytes())); err != nil {
				return err
			}
		}
		if err := d.checkBytes(int64(data.Len())); err != nil {
			return err
		}
		if n < headSize {
			return use(data.Bytes())
		}
	}
}
