package pgstore

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/store"
)

// copyWriter writes COPY's binary format. The driver's own writer boxes every
// value, which would take longer than the server does to store it.
type copyWriter struct {
	// out keeps its first error for the final flush.
	out    *bufio.Writer
	fields int
}

// copyInto sends what is queued, and then the rows that write makes, as it makes them.
func (t *tx) copyInto(table, fields string, write func(*copyWriter) error) error {
	if err := t.send(); err != nil {
		return err
	}
	reader, writer := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		w := &copyWriter{bufio.NewWriterSize(writer, 60<<10), strings.Count(fields, ",") + 1}
		// The signature, no flags, and no extension of the header.
		w.put([]byte("PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"))
		err := write(w)
		w.number(-1, 2)
		writer.CloseWithError(cmp.Or(err, w.out.Flush()))
	}()
	statement := "COPY huedex." + table + " (" + fields + ") FROM STDIN (FORMAT binary)"
	_, err := t.conn.PgConn().CopyFrom(t.ctx, reader, statement)
	reader.Close()
	<-written
	return err
}

func (w *copyWriter) put(data []byte) { _, _ = w.out.Write(data) }

// number writes the low bytes of a value, and integer writes them as a field.
func (w *copyWriter) number(value int64, size int) {
	w.put(binary.BigEndian.AppendUint64(w.out.AvailableBuffer(), uint64(value)<<(64-8*size))[:size])
}

func (w *copyWriter) row() { w.number(int64(w.fields), 2) }

func (w *copyWriter) integer(value int64, size int) {
	w.number(int64(size), 4)
	w.number(value, size)
}

func (w *copyWriter) int64(value int64) { w.integer(value, 8) }

func (w *copyWriter) boolean(value bool) {
	if value {
		w.integer(1, 1)
	} else {
		w.integer(0, 1)
	}
}

// bytes writes NULL for nil.
func (w *copyWriter) bytes(data []byte) {
	if data == nil {
		w.number(-1, 4)
		return
	}
	w.number(int64(len(data)), 4)
	w.put(data)
}

func (w *copyWriter) text(text string) {
	w.number(int64(len(text)), 4)
	_, _ = w.out.WriteString(text)
}

func (w *copyWriter) jsonb(text []byte) {
	if text != nil {
		const version = 1
		text = append([]byte{version}, text...)
	}
	w.bytes(text)
}

const placeFields = "place, dir_place, folder, key, dir"

// place writes the placeFields.
func (w *copyWriter) place(folder store.FolderID, key string) {
	dir, _ := store.SplitKey(key)
	for _, place := range [][16]byte{placeOf(folder, key), placeOf(folder, dir)} {
		w.number(int64(len(place)), 4)
		w.put(append(w.out.AvailableBuffer(), place[:]...))
	}
	w.int64(int64(folder))
	w.text(key)
	w.text(dir)
}

// appendHalfvec writes a vector, padded to a length, in pgvector's binary form:
// the length, two unused bytes, and the values.
func appendHalfvec(dst []byte, vector []float32, length int) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(length)<<16)
	values := len(dst)
	dst = append(dst, make([]byte, 2*length)...)
	for i, value := range vector {
		binary.BigEndian.PutUint16(dst[values+2*i:], half(value))
	}
	return dst
}

// half rounds a number in [-1, 1] to IEEE 754's 16 bits, with 0 for what would be subnormal.
func half(value float32) uint16 {
	const rebias, dropped = (127 - 15) << 23, 23 - 10
	bits := math.Float32bits(value)
	magnitude := bits &^ (1 << 31)
	if magnitude < rebias+1<<23 {
		return 0
	}
	return uint16(bits>>31<<15 | (magnitude-rebias+1<<(dropped-1))>>dropped)
}

func halfvecText(vector []float32, length int) string {
	values := make([]string, length)
	for i := range values {
		values[i] = "0"
		if i < len(vector) {
			values[i] = strconv.FormatFloat(float64(vector[i]), 'g', 5, 32)
		}
	}
	return "[" + strings.Join(values, ",") + "]"
}
