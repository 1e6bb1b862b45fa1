package export

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"reflect"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/npy"
	"github.com/huedex/huedex/internal/store"
)

// array writes descriptors as the rows of a NumPy array.
type array struct {
	out           io.Writer
	rows, written int
	values        []float32
}

func newArray(ctx context.Context, out io.Writer, ix *huedex.Index, options *huedex.ExportOptions) (writer, error) {
	if options.Method == "" || options.Neighbors > 0 {
		return nil, store.Invalidf("npy holds a method's descriptors, so it needs a method and no neighbors")
	}
	options.Palette = 0
	rows, err := ix.ExportCount(ctx, *options)
	return &array{out: out, rows: rows}, err
}

func (a *array) write(picture huedex.Exported) error {
	var fixed bool
	a.values, fixed = flatten(a.values[:0], reflect.ValueOf(picture.Descriptor))
	if !fixed {
		return store.Invalidf("this method's descriptors are lists of colors, which fit no array; export them as jsonl")
	}
	a.written++
	if a.written == 1 {
		if err := npy.WriteHeader(a.out, a.rows, len(a.values)); err != nil {
			return err
		}
	}
	return binary.Write(a.out, binary.LittleEndian, a.values)
}

func (a *array) close() error {
	if a.written != a.rows {
		return errors.New("pictures were added or removed during the export; run it again")
	}
	if a.rows == 0 {
		return npy.WriteHeader(a.out, 0, 0)
	}
	return nil
}
