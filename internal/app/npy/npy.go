// Package npy streams vectors from and to NumPy's files.
package npy

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npy/float16"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest/catalog"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/vector"
)

// Reader reads an array of floats row by row.
type Reader struct {
	Rows, Dimensions int

	name   string
	data   *bufio.Reader
	order  binary.ByteOrder
	row    []byte
	values []float32
	read   int
}

// NewReader reads an array's header. The name stands for the file in errors.
func NewReader(file io.Reader, name string) (*Reader, error) {
	r := &Reader{name: name, data: bufio.NewReaderSize(file, 1<<16), order: binary.LittleEndian}
	header, ok := readHeader(r.data)
	if !ok {
		return nil, fmt.Errorf("%s is no .npy file; write it with numpy.save", name)
	}
	kind := strings.Trim(header.Descr.Type, "'")
	shape := header.Descr.Shape
	if len(shape) == 1 {
		shape = []int{1, shape[0]}
	}
	size := map[string]int{"f2": 2, "f4": 4, "f8": 8}[strings.TrimLeft(kind, "<>")]
	switch {
	case size == 0:
		return nil, fmt.Errorf("%s holds %.40q; it must hold float16, float32 or float64", name, kind)
	case len(shape) != 2 || shape[0] < 0 || shape[1] < 1 || shape[1] > vector.MaxDimensions:
		return nil, fmt.Errorf("%s has the shape %v; it must have a row of 1 to %d values for each picture",
			name, header.Descr.Shape, vector.MaxDimensions)
	case header.Descr.Fortran && min(shape[0], shape[1]) > 1:
		return nil, fmt.Errorf("%s is stored column by column; save numpy.ascontiguousarray(vectors)", name)
	}
	if strings.HasPrefix(kind, ">") {
		r.order = binary.BigEndian
	}
	r.Rows, r.Dimensions = shape[0], shape[1]
	r.row = make([]byte, size*r.Dimensions)
	r.values = make([]float32, r.Dimensions)
	return r, nil
}

// readHeader guards the library, which allocates any length that a header claims, and panics
// on one that is malformed.
func readHeader(data *bufio.Reader) (header npy.Header, ok bool) {
	defer func() { _ = recover() }()
	start, err := data.Peek(12)
	if err != nil || start[6] > 1 && start[10]|start[11] != 0 {
		return header, false
	}
	reader, err := npy.NewReader(data)
	if err != nil {
		return header, false
	}
	return reader.Header, true
}

// Next returns the next row, which is valid until the next call.
func (r *Reader) Next() ([]float32, error) {
	r.read++
	if _, err := io.ReadFull(r.data, r.row); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%s is cut short, in row %d of %d", r.name, r.read, r.Rows)
	} else if err != nil {
		return nil, err
	}
	size := len(r.row) / r.Dimensions
	for i := range r.values {
		switch cell := r.row[i*size:]; size {
		case 2:
			r.values[i] = float16.Float16Frombits(r.order.Uint16(cell)).Float32()
		case 4:
			r.values[i] = math.Float32frombits(r.order.Uint32(cell))
		default:
			r.values[i] = float32(math.Float64frombits(r.order.Uint64(cell)))
		}
	}
	return r.values, nil
}

// ReadOne reads a single vector, from a .npy file or a JSON list.
func ReadOne(file io.Reader, name string) ([]float32, error) {
	buffered := bufio.NewReader(file)
	if start, _ := buffered.Peek(1); string(start) == "[" {
		var values []float32
		if err := json.NewDecoder(io.LimitReader(buffered, 1<<20)).Decode(&values); err != nil {
			return nil, fmt.Errorf("%s is no JSON list of numbers", name)
		}
		return values, nil
	}
	r, err := NewReader(buffered, name)
	if err != nil {
		return nil, err
	}
	if r.Rows != 1 {
		return nil, fmt.Errorf("%s has %d vectors; a query takes one", name, r.Rows)
	}
	return r.Next()
}

// Each visits the rows of an array together with those of the table that names their pictures,
// until visit returns false.
func (r *Reader) Each(table *catalog.Table, visit func(catalog.Entry, []float32) bool) error {
	if table.Rows != r.Rows {
		return fmt.Errorf("%s has %d rows, but the table names %d pictures", r.name, r.Rows, table.Rows)
	}
	for entry := range table.Entries() {
		values, err := r.Next()
		if err != nil || !visit(entry, values) {
			return err
		}
	}
	return nil
}

// Store calls set with the array's vectors, and gives its error the row that is at fault.
func (r *Reader) Store(
	table *catalog.Table, picture func(catalog.Entry) huedex.Source,
	set func(iter.Seq2[huedex.Vector, error]) (int, error),
) (int, error) {
	var lines []int32
	count, err := set(func(yield func(huedex.Vector, error) bool) {
		err := r.Each(table, func(entry catalog.Entry, values []float32) bool {
			lines = append(lines, int32(entry.Line))
			return yield(huedex.Vector{Picture: picture(entry), Values: values}, nil)
		})
		if err != nil {
			yield(huedex.Vector{}, store.Mark(store.ErrInvalid, err))
		}
	})
	if wrong, ok := errors.AsType[*huedex.ChangeError](err); ok {
		err = fmt.Errorf("row %d of %s (line %d of the table): %w; nothing was changed",
			wrong.Index+1, r.name, lines[wrong.Index], err)
	}
	return count, err
}

// WriteHeader starts a file of float32 rows. The library writes only arrays that are in memory.
func WriteHeader(w io.Writer, rows, dimensions int) error {
	const length = 118 // With the 10 bytes before it, a multiple of 64.
	shape := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", rows, dimensions)
	_, err := fmt.Fprintf(w, "%s\x01\x00%c\x00%-*s\n", npy.Magic, length, length-1, shape)
	return err
}
