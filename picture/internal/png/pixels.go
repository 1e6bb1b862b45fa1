package png

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/shrink"
	"github.com/huedex/huedex/picture/internal/unfilter"
)

// stream joins the bodies of a run of data chunks.
type stream struct {
	kind       string
	body, rest []byte
}

func (s *stream) Read(to []byte) (int, error) {
	for len(s.body) == 0 {
		c, rest := cutChunk(s.rest)
		if c == nil || s.kind != "" && c.kind() != s.kind {
			return 0, io.EOF
		}
		if !c.intact() {
			return 0, errors.New("wrong checksum")
		}
		*s = stream{kind: c.kind(), body: c.body(), rest: rest}
		if s.kind == "fdAT" {
			s.body = s.body[min(4, len(s.body)):] // the sequence number
		}
	}
	n := copy(to, s.body)
	s.body = s.body[n:]
	return n, nil
}

// rowReader inflates and unfilters rows.
type rowReader struct {
	compressed           *bufio.Reader
	inflated             io.Reader
	filtered, row, above []byte
}

var rowReaders = sync.Pool{New: func() any {
	compressed := bufio.NewReaderSize(nil, 32<<10)
	return &rowReader{compressed: compressed, inflated: flate.NewReader(compressed)}
}}

// decode reduces the pixels of the run of data chunks at the start of data.
func decode(
	ctx context.Context, data []byte, layout *shrink.RowLayout, height int, interlaced bool, side int,
) (*shrink.Planes, error) {
	r := rowReaders.Get().(*rowReader)
	defer rowReaders.Put(r)
	defer r.compressed.Reset(nil) // The pool must not keep the file alive.
	r.compressed.Reset(format.Interruptible(ctx, &stream{rest: data}))
	// The chunks' checksums make that of zlib, and so its header, redundant.
	if err := format.ReadFull(r.compressed, make([]byte, 2)); err != nil {
		return nil, err
	}
	if err := r.inflated.(flate.Resetter).Reset(r.compressed, nil); err != nil {
		return nil, err
	}
	if !interlaced {
		r.startPass(layout.Size(layout.Width))
		return layout.Reduce(ctx, height, side, func() ([]uint8, error) { return r.next(layout, layout.Width) })
	}
	rows, err := r.deinterlace(ctx, layout, height)
	if err != nil {
		return nil, err
	}
	return layout.Reduce(ctx, height, side, func() ([]uint8, error) {
		row := rows
		rows = rows[layout.Width*layout.Stride():]
		return row, nil
	})
}

// startPass prepares for rows of a size, the first of which has zeros above it.
func (r *rowReader) startPass(size int) {
	r.filtered = lists.Resized(r.filtered, 1+size)
	r.above = lists.Resized(r.above, size)
	r.row = lists.Resized(r.row, size)
	clear(r.row)
}

func (r *rowReader) next(layout *shrink.RowLayout, pixels int) ([]uint8, error) {
	if err := format.ReadFull(r.inflated, r.filtered); err != nil {
		return nil, err
	}
	filter := unfilter.Filter(r.filtered[0])
	if filter > unfilter.Paeth {
		return nil, errors.New("bad filter")
	}
	r.row, r.above = r.above, r.row
	unfilter.Row(filter, r.row, r.filtered[1:], r.above, layout.Size(1))
	return layout.Convert(r.row, pixels), nil
}

// deinterlace gathers the seven passes of Adam7 into converted rows.
func (r *rowReader) deinterlace(ctx context.Context, layout *shrink.RowLayout, height int) ([]uint8, error) {
	stride := layout.Stride()
	whole := make([]uint8, layout.Width*height*stride)
	for _, pass := range [...]struct{ left, top, across, down int }{
		{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2},
	} {
		pixels := (layout.Width - pass.left + pass.across - 1) / pass.across
		r.startPass(layout.Size(pixels))
		for y := pass.top; y < height && pixels > 0; y += pass.down {
			row, err := r.next(layout, pixels)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			to := whole[(y*layout.Width+pass.left)*stride:]
			for x := range pixels {
				copy(to[x*pass.across*stride:], row[x*stride:][:stride])
			}
		}
	}
	return whole, nil
}
