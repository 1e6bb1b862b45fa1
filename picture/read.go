package picture

import (
	"bytes"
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
// the call. It reads no more than the start of a file that is not a picture, or
// is one in an unsupported format. Use may decode, but must not call Read again.
func (d *Decoder) Read(ctx context.Context, path string, use func(data []byte) error) error {
	// Opening a named pipe would otherwise wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return err
	}
	// Windows reports a cloud file as irregular, even when it is present.
	if stat.Mode().Type()&^fs.ModeIrregular != 0 {
		return fmt.Errorf("%w: not a regular file", ErrNotPicture)
	}
	return d.readSized(ctx, file, path, stat.Size(), use)
}

func (d *Decoder) readSized(ctx context.Context, file io.Reader, path string, size int64, use func(data []byte) error) error {
	fill := func(buffer []byte) error {
		_, err := io.ReadFull(file, buffer)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return &fs.PathError{Op: "read", Path: path, Err: errShrank}
		}
		return err
	}
	first := getBuffer(headSize)
	defer putBuffer(first)
	head := (*first)[:min(size, headSize)]
	if err := errors.Join(ctx.Err(), fill(head)); err != nil {
		return err
	}
	f := sniff(head)
	if f != nil && f.Name == "tiff" && hasExtension(path, raw.Format) {
		f = &raw.Format
	}
	if _, err := d.readerFor(f); err != nil {
		return err
	}
	if err := d.checkBytes(size); err != nil {
		return err
	}
	if size <= headSize {
		return use(head)
	}
	d.prepare()
	if err := d.files.take(ctx, bufferSize(size)); err != nil {
		return err
	}
	defer d.files.give(bufferSize(size))
	whole := getBuffer(size)
	defer putBuffer(whole)
	data := (*whole)[:size]
	if err := fill(data[copy(data, head):]); err != nil {
		return err
	}
	return use(data)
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
