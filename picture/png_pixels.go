package picture

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/huedex/huedex/picture/internal/inflate"
	"github.com/huedex/huedex/picture/internal/unfilter"
)

var errCutShort = errors.New("the file is cut short")

// pngStream joins the bodies of a run of data chunks.
type pngStream struct {
	kind       string
	body, rest []byte
}

func (s *pngStream) Read(to []byte) (int, error) {
	for len(s.body) == 0 {
		var chunk pngChunk
		if chunk, s.rest = cutChunk(s.rest); chunk == nil || s.kind != "" && chunk.kind() != s.kind {
			return 0, io.EOF
		}
		if !chunk.intact() {
			return 0, errors.New("wrong checksum")
		}
		if s.kind, s.body = chunk.kind(), chunk.body(); s.kind == "fdAT" {
			s.body = s.body[min(4, len(s.body)):] // the sequence number
		}
	}
	n := copy(to, s.body)
	s.body = s.body[n:]
	return n, nil
}

// pngRows inflates and unfilters rows.
type pngRows struct {
	inflated             inflate.Reader
	filtered, row, above []byte
}

var pngRowReaders = sync.Pool{New: func() any { return new(pngRows) }}

func (r *pngRows) open(chunks []byte) error {
	stream := &pngStream{rest: chunks}
	r.inflated.Reset(stream)
	// The chunks' checksums make that of zlib, and so its header, redundant.
	return readRow(stream, make([]byte, 2))
}

// startPass prepares for rows of a size, the first of which has zeros above it.
func (r *pngRows) startPass(size int) {
	r.filtered = slices.Grow(r.filtered[:0], 1+size)[:1+size]
	r.row, r.above = slices.Grow(r.row[:0], size)[:size], slices.Grow(r.above[:0], size)[:size]
	clear(r.row)
}

func (r *pngRows) next(layout *rowLayout, pixels int) ([]uint8, error) {
	if err := readRow(&r.inflated, r.filtered); err != nil {
		return nil, err
	}
	filter := unfilter.Filter(r.filtered[0])
	if filter > unfilter.Paeth {
		return nil, errors.New("bad filter")
	}
	r.row, r.above = r.above, r.row
	unfilter.Row(filter, r.row, r.filtered[1:], r.above, layout.size(1))
	return layout.convert(r.row, pixels), nil
}

func readRow(r io.Reader, row []byte) error {
	_, err := io.ReadFull(r, row)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

func decodePNG(ctx context.Context, chunks []byte, layout *rowLayout, height int, interlaced bool, side int) (*Picture, error) {
	rows := pngRowReaders.Get().(*pngRows)
	defer pngRowReaders.Put(rows)
	defer rows.inflated.Reset(nil) // The pool must not keep the file alive.
	if err := rows.open(chunks); err != nil {
		return nil, err
	}
	rows.startPass(layout.size(layout.width))
	next := func() ([]uint8, error) { return rows.next(layout, layout.width) }
	if interlaced {
		whole, err := rows.deinterlace(ctx, layout, height)
		if err != nil {
			return nil, err
		}
		next = func() (row []uint8, _ error) {
			row, whole = whole, whole[layout.width*layout.stride():]
			return row, nil
		}
	}
	p, _, err := layout.reduce(ctx, height, side, next)
	return p, err
}

// deinterlace gathers the seven passes of Adam7 into converted rows.
func (r *pngRows) deinterlace(ctx context.Context, layout *rowLayout, height int) ([]uint8, error) {
	stride := layout.stride()
	whole := make([]uint8, layout.width*height*stride)
	for _, pass := range [...]struct{ left, top, across, down int }{
		{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2},
	} {
		pixels := (layout.width - pass.left + pass.across - 1) / pass.across
		r.startPass(layout.size(pixels))
		for y := pass.top; y < height && pixels > 0; y += pass.down {
			row, err := r.next(layout, pixels)
			if err := errors.Join(err, ctx.Err()); err != nil {
				return nil, err
			}
			to := whole[(y*layout.width+pass.left)*stride:]
			for x := range pixels {
				copy(to[x*pass.across*stride:], row[x*stride:][:stride])
			}
		}
	}
	return whole, nil
}
